// Passes of one's own, and MLIR as the input of a build.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, root } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { llvmTest } from "../support/llvm.ts";

const [plugin] = blocksOf("docs/opt.md", "js", "Running your own pass");
const MODULE = "func.func @f() { acc.parallel { acc.yield } return }";
const sources = {
  "gangs.c": `#include <stdio.h>
    int main(void) { int count = 0;
    #pragma acc parallel reduction(+ : count)
    count += 1;
    printf("%d\\n", count); }`,
  "gangs.f90": "k = 0\n!$acc parallel reduction(+:k)\nk = k + 1\n!$acc end parallel\nprint '(i0)', k\nend\n",
};

const withBody = (body: string) =>
  `import { acc, Builder, Cloner, definePass } from "acclower";
  export default [definePass("mine", { summary: "", run(module) { const [op] = module.collect(acc.ParallelOp); ${body} } })];`;
const runMine = (cwd: string) => acclower(["opt", "--load-pass-plugin=p.mjs", "--mine"], { cwd, input: MODULE });

llvmTest.for(Object.keys(sources))("the page's commands change what %s prints", (name) => {
  const cwd = folderWith({ ...sources, "gangs.mjs": plugin });
  const lines = blocksOf("docs/opt.md", "sh", "Running your own pass")[0].trim().split("\n");
  const outputs = lines.map((line) => acclower(line.replace("gangs.c", name).split(" ").slice(1), { cwd }));
  expect(outputs.map(({ stdout, stderr }) => stdout + stderr)).toEqual(["3\n", "", "", "5\n"]);
});

llvmTest.for(["c/sections.c", "c/private-copies.c"])("%s runs from its CIR and from its MLIR", (name) => {
  const cwd = folderWith();
  for (const form of ["cir", "mlir"]) {
    acclower(["compile", join(root, "test/programs", name), "--emit", form, "-o", `a.${form}`], { cwd });
    expect(acclower(["run", `a.${form}`, "-lm"], { cwd })).toMatchObject({ status: 0, stdout: "PASS\n" });
  }
});

llvmTest.for([
  [MODULE, /^a.mlir:1:1: error: building 'func.func'/],
  ["llvm.func @f() { llvm.return %0 }", /^a.mlir:1:\d+: error: /],
] as const)("a build of %j is a located error", ([text, message]) => {
  const { status, stderr } = acclower(["build", "-c", "a.mlir"], { cwd: folderWith({ "a.mlir": text }) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test("an edit to a plugin counts at once", () => {
  const cwd = folderWith({ "p.mjs": withBody("Builder.after(op).insert(new Cloner().op(op));") });
  expect(runMine(cwd).stdout.match(/acc\.parallel/g)).toHaveLength(2);
  writeFileSync(join(cwd, "p.mjs"), withBody("op.erase(); console.log(acc.CopyinOp.name);"));
  expect(runMine(cwd).stdout).toMatch(/^acc.copyin\nmodule \{\n +func.func @f\(\) \{\n +return/);
});

test.for([
  [withBody("op.set({ numGang: [] });"), 1, /has no field 'numGang'; did you mean 'numGangs'.*p\.mjs:2:/],
  [withBody("Builder.before(op).create(acc.WaitOp, { queue: 1 });"), 1, /'acc.wait' has no field 'queue'/],
  [withBody("op.body.terminator.erase();"), 1, /\[invalid-ir\]/],
  ["export const x = 1;", 2, /the plugin 'p.mjs' exports no pass/],
  ["export {", 2, /cannot load the plugin 'p.mjs'/],
] as const)("a wrong plugin is named: %#", ([text, status, message]) => {
  expect(runMine(folderWith({ "p.mjs": text }))).toMatchObject({ status, stderr: expect.stringMatching(message) });
});

test("tests can use a plugin's passes", () => {
  const cwd = folderWith({
    "gangs.mjs": plugin,
    "a.mlir": `// RUN: mlir-opt %s -set-gangs | FileCheck %s\n// CHECK: num_gangs\n${MODULE}`,
    "b.mlir": `// RUN: mlir-opt %s --load-pass-plugin=%S/gangs.mjs -set-gangs | FileCheck %s\n// CHECK: num_gangs\n${MODULE}`,
  });
  expect(acclower(["test", "."], { cwd }).stdout).toContain("1 passed, 1 skipped");
  for (const jobs of ["-j1", "-j2"])
    expect(acclower(["test", ".", jobs, "--load-pass-plugin", "gangs.mjs"], { cwd }).stdout).toBe("2 passed\n");
});
