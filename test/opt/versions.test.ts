// What an earlier acclower printed still opens, and what is printed in main's syntax still runs.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, root } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

/** Commit 70d504e printed these files. They are never recorded again. */
const STORED = join(import.meta.dirname, "stored");

function opsIn(text: string): string[] {
  const names = text.match(/(?<![#!\w])(?:acc|cir|fir|hlfir|scf|arith|memref|gpu)\.[a-z_.]+/g) ?? [];
  return names.filter((name) => !["scf.reduce", "acc.yield"].includes(name)).sort();
}

test.for(readdirSync(STORED))("the stored %s opens whole, and survives main's syntax", (name) => {
  const opt = (input: string, ...flags: string[]) => acclower(["opt", "--split-input-file", ...flags], { input });
  const stored = read(STORED, name);
  const opened = opt(stored);
  expect(opened).toMatchObject({ status: 0, stderr: "" });
  expect(opsIn(opened.stdout)).toEqual(opsIn(stored.replace(/^\/\/.*/gm, "")));
  expect(opt(opt(stored, "--syntax=main").stdout, "--syntax=llvm22").stdout).toBe(opened.stdout);
});

const DECLARE = `#include <stdio.h>
  static int total(int n) {
    int values[8];
  #pragma acc declare create(values)
    if (n < 0) return -1;
    int sum = 0;
  #pragma acc parallel loop num_gangs(n) present(values)
    for (int i = 0; i < 8; i++) values[i] = i * n;
  #pragma acc parallel loop reduction(+ : sum) present(values)
    for (int i = 0; i < 8; i++) sum += values[i];
    return sum;
  }
  static void fill(int *out) {
  #pragma acc declare copyout(out[0:2])
  #pragma acc serial present(out[0:2])
    out[0] = out[1] = 7;
  }
  int main(void) { int two[2] = {0, 0}; fill(two); printf("%d %d %d\\n", total(-1), total(3), two[1]); }`;

llvmTest.for(["llvm22", "main"])("the CIR of local `declare`s runs in the syntax %s", (syntax) => {
  const cwd = folderWith({ "a.c": DECLARE });
  acclower(["compile", "a.c", "--emit", "cir", "--syntax", syntax, "-o", "a.cir"], { cwd });
  expect(read(cwd, "a.cir").includes("cir.cleanup.scope")).toBe(syntax === "main");
  expect(acclower(["run", "--device=emulator", "a.cir"], { cwd })).toMatchObject({ status: 0, stdout: "-1 84 7\n" });
});

llvmTest.for(["c/private-copies.c", "c/control-flow.c"])("%s runs from its CIR in main's syntax", (name) => {
  const cwd = folderWith();
  const source = join(root, "test/programs", name);
  acclower(["compile", source, "--emit", "cir", "--syntax", "main", "-o", "a.cir"], { cwd });
  expect(acclower(["run", "a.cir", "-lm"], { cwd })).toMatchObject({ status: 0, stdout: "PASS\n" });
});

llvmTest("an op of main's that has no lowering is a located error", () => {
  const text = "llvm.func @f(%kind: i32) -> i1 {\n  %0 = acc.on_device %kind : i32 -> i1\n  llvm.return %0 : i1\n}";
  const { status, stderr } = acclower(["build", "-c", "a.mlir"], { cwd: folderWith({ "a.mlir": text }) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^a.mlir:2:\d+: error: lowering 'acc.on_device'/)]);
});
