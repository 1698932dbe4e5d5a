// For tests that need LLVM 22. Without it they are skipped, and the run says so.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { findTool, requireTool } from "../../src/toolchain/find.ts";
import { runProgram, type RunOptions } from "./cli.ts";

const tools = ["clang", "flang", "mlir-opt", "mlir-translate", "fir-opt", "FileCheck"];

export const hasLlvm = tools.every((name) => findTool(name) !== undefined);

/** Use it as `test`. */
export const llvmTest = test.skipIf(!hasLlvm);

/** Whether Clang's libraries for its sanitizers and for coverage are installed, which its own package does not bring. */
function findClangRuntime() {
  const { stdout } = llvm("clang", ["--rtlib=compiler-rt", "-print-libgcc-file-name"]);
  return existsSync(stdout.trim().replace("libclang_rt.builtins", "libclang_rt.asan"));
}

export const hasClangRuntime = hasLlvm && findClangRuntime();

/** Use it as `test`, for a program that is built with `-fsanitize=address` or its like, or with `--coverage`. */
export const clangRuntimeTest = test.skipIf(!hasClangRuntime);

export function llvm(tool: string, args: string[], options?: RunOptions) {
  return runProgram(requireTool(tool), args, options);
}

/** Fails the test unless the tool accepts the module. Returns the module as the tool prints it. */
export function verifyWith(tool: "mlir-opt" | "fir-opt", module: string, args: string[] = []) {
  const { status, stdout, stderr } = llvm(tool, args, { input: module });
  expect(status, stderr).toBe(0);
  return stdout;
}
