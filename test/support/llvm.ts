// For tests that need LLVM 22. Without it they are skipped, and the run says so.
import { expect, test } from "vitest";
import { findTool, requireTool } from "../../src/toolchain/find.ts";
import { runProgram, type RunOptions } from "./cli.ts";

const tools = ["clang", "flang", "mlir-opt", "mlir-translate", "fir-opt", "FileCheck"];

export const hasLlvm = tools.every((name) => findTool(name) !== undefined);

/** Use it as `test`. */
export const llvmTest = test.skipIf(!hasLlvm);

export function llvm(tool: string, args: string[], options?: RunOptions) {
  return runProgram(requireTool(tool), args, options);
}

/** Fails the test unless the tool accepts the module. Returns the module as the tool prints it. */
export function verifyWith(tool: "mlir-opt" | "fir-opt", module: string, args: string[] = []) {
  const { status, stdout, stderr } = llvm(tool, args, { input: module });
  expect(status, stderr).toBe(0);
  return stdout;
}
