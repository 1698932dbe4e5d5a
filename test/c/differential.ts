// Builds C without directives by our compiler and by Clang, to compare what the programs print.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, runProgram } from "../support/cli.ts";
import { llvm } from "../support/llvm.ts";

function succeed({ status, stdout, stderr }: ReturnType<typeof runProgram>) {
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Compiles a file in the folder, and gives the name of the object. */
export const compilers = {
  ours(cwd: string, name: string, level = "-O0") {
    const module = succeed(acclower([name], { cwd }));
    const input = succeed(llvm("mlir-translate", ["--mlir-to-llvmir"], { input: module }));
    succeed(llvm("clang", ["-w", level, "-c", "-x", "ir", "-", "-o", `${name}.ours.o`], { cwd, input }));
    return `${name}.ours.o`;
  },
  clang(cwd: string, name: string) {
    succeed(llvm("clang", ["-w", "-c", name, "-o", `${name}.clang.o`], { cwd }));
    return `${name}.clang.o`;
  },
};

export function linkAndRun(cwd: string, objects: string[]) {
  succeed(llvm("clang", [...objects, "-lm", "-lstdc++", "-o", "program"], { cwd }));
  return succeed(runProgram(join(cwd, "program"), []));
}
