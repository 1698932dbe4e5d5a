import { expect } from "vitest";
import { runProgram } from "./support/cli.ts";
import { llvmTest } from "./support/llvm.ts";

llvmTest("mutated fixtures neither crash nor hang, and what compiles verifies", () => {
  const { status, stdout } = runProgram(process.execPath, ["bench/mutate.js", "--count", "500"]);
  expect(status, stdout).toBe(0);
});
