// What we print for C can be read back, by us and by LLVM 22.
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, root } from "../support/cli.ts";
import { llvmTest, verifyWith } from "../support/llvm.ts";

const folder = join(root, "test/programs/c");
const names = ["aggregates.c", "control-flow.c", "private-copies.c", "scalars.c"];

function output(args: string[], input?: string) {
  const { status, stdout, stderr } = acclower(args, { cwd: folder, input });
  expect(status, stderr).toBe(0);
  return stdout.trimEnd();
}

/** The aliases and the ops of the module, each whole. CIR has Clang's order, so they are sorted and labels lose their numbers. */
function symbolsIn(text: string) {
  return text
    .replace(/<id = \d+>/g, "")
    .split(/\n(?=[#!}m]| {2}[a-z])/)
    .sort();
}

test.each(names)("the CIR of %s verifies, reads back, and converts as it does in memory", (name) => {
  const cir = output(["--emit", "cir", "--no-mlir-print-debuginfo", name]);
  const located = output(["--emit", "cir", name]);
  expect(output(["opt", "--mlir-print-debuginfo", "-"], located)).toBe(located);
  expect(output(["opt", "-"], output(["opt", "--mlir-print-op-generic", "-"], cir))).toBe(cir);
  const converted = output(["opt", "--acc-count-loops", "--cir-to-llvm", "-"], cir);
  expect(symbolsIn(converted)).toEqual(symbolsIn(output([name])));
});

llvmTest.each(names)("the LLVM dialect of %s means the same to mlir-opt after a trip through us", (name) => {
  const theirs = verifyWith("mlir-opt", output([name]));
  const generic = verifyWith("mlir-opt", theirs, ["--mlir-print-op-generic"]);
  expect(verifyWith("mlir-opt", output(["opt", "-"], generic))).toBe(theirs);
  expect(verifyWith("mlir-opt", output(["opt", "--mlir-print-op-generic", "-"], theirs))).toBe(theirs);
});
