import { expect } from "vitest";
import { runProgram } from "./support/cli.ts";
import { llvmTest } from "./support/llvm.ts";

llvmTest("mutated fixtures neither crash nor hang, and what compiles verifies", () => {
  const { status, stdout } = runProgram(process.execPath, ["bench/mutate.js", "--count", "1000"]);
  expect(status, stdout).toBe(0);
  // Mutants that all stopped at the parser would prove little.
  expect(Number(/(\d+) compiled/.exec(stdout)![1])).toBeGreaterThan(30);
  expect(Number(/(\d+) were accepted/.exec(stdout)![1])).toBeGreaterThan(10);
});
