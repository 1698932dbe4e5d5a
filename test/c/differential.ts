// Builds C without directives by our compiler and by Clang, to compare what the programs print.
import { join } from "node:path";
import { expect } from "vitest";
import type { CpuTargetName } from "../../src/source/cpu-targets.ts";
import { acclower, runProgram } from "../support/cli.ts";
import { llvm } from "../support/llvm.ts";
import { runOn } from "../support/targets.ts";

function succeed({ status, stdout, stderr }: ReturnType<typeof runProgram>) {
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Each compiles a file in the folder, and gives the name of the object. */
export function compilersFor(target: CpuTargetName) {
  const flags = ["-w", `--target=${target}`];
  return {
    ours(cwd: string, name: string, level = "-O0") {
      const module = succeed(acclower([`--target=${target}`, name], { cwd }));
      const input = succeed(llvm("mlir-translate", ["--mlir-to-llvmir"], { input: module }));
      succeed(llvm("clang", [...flags, level, "-c", "-x", "ir", "-", "-o", `${name}.ours.o`], { cwd, input }));
      return `${name}.ours.o`;
    },
    clang(cwd: string, name: string) {
      succeed(llvm("clang", [...flags, "-c", name, "-o", `${name}.clang.o`], { cwd }));
      return `${name}.clang.o`;
    },
  };
}

export function linkAndRun(target: CpuTargetName, cwd: string, objects: string[]) {
  const flags = [`--target=${target}`, "-fuse-ld=lld"];
  succeed(llvm("clang", [...flags, ...objects, "-lm", "-lstdc++", "-o", "program"], { cwd }));
  return succeed(runOn(target, join(cwd, "program")));
}
