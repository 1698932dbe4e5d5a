// `acclower test` on files with `RUN:` lines.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { acclower, folderWith, read } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { llvmTest } from "../support/llvm.ts";

const [example] = blocksOf("docs/golden-tests.md", "mlir", "Tests written for lit");
const MODULE = "func.func @f() {\n  return\n}\n";
const run = (files: Record<string, string>, ...flags: string[]) =>
  acclower(["test", ".", ...flags], { cwd: folderWith(files) });
const script = (...lines: string[]) => lines.map((line) => `// ${line}\n`).join("");

test("the page's example passes under any extension and name, and leaves no file", () => {
  const cwd = folderWith({ "a b.mlir": example, "c;d.fir": example, "e.cir": example.replaceAll("\n", "\r\n") });
  expect(acclower(["test", "--update", "."], { cwd })).toMatchObject({ status: 0, stdout: "3 passed\n" });
  expect(acclower(["test", "-j2", "."], { cwd })).toMatchObject({ status: 0, stdout: "3 passed\n" });
  expect(readdirSync(cwd)).toHaveLength(3);
});

test("a mismatch shows the directive, its variables and the input", () => {
  const { status, stdout } = run({ "a.mlir": example.replace("num_gangs", "num_workers") });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^FAIL a.mlir: line 1 fails\nRUN: mlir-opt .*\n.*a.mlir:3: error: this is not found\n/);
  expect(stdout).toMatch(/with ONE = 'c1_i32'\n<stdin>:3: note: the search starts here\n.*\n +4 \| +acc.parallel/);
});

test.for([
  [["RUN: mlir-opt %s -mlir-print-op-generic \\", "RUN: | mlir-opt | FileCheck %s", "CHECK: func.func @f"], "1 passed"],
  [["RUN: mlir-opt %s > %t && mlir-opt < %t -o %t.2; diff %t %t.2"], "1 passed"],
  [["RUN: echo 'x | y' > %t", "RUN: echo z >> %t && cat %t | count 2"], "1 passed"],
  [["RUN: echo { | not mlir-opt 2>&1 | FileCheck %s", "CHECK: <stdin>:1:{{.*}}error"], "1 passed"],
  [["RUN: false || true"], "1 passed"],
  [["RUN: false", "XFAIL: *"], "1 passed"],
  [["RUN: true", "END.", "RUN: false"], "1 passed"],
  [["RUN: true", "XFAIL: *"], "'XFAIL:' says that it fails"],
  [["RUN: not mlir-opt %s"], "line 1 fails"],
  [["RUN: false | true"], "line 1 fails"],
  [["RUN: cat missing"], "cannot read"],
  [["RUN: mlir-opt %s | FileCheck %s"], "no directive has the prefix 'CHECK'"],
  [["RUN: llc %s", "RUN: false"], "line 2 fails"],
  [["RUN: acclower opt %s --no-such-pass"], "line 1 fails"],
  [["RUN: mlir-opt %s -no-such-pass"], /^SKIP a.mlir: 1 of 1 .*\nline 1: .*no-such-pass.*\n0 passed, 1 skipped\n$/],
  [["RUN: llc %s -o %t", "RUN: cat %t", "RUN: true"], "2 of 3 'RUN:' lines cannot be run"],
  [["RUN: echo $(date)"], "needs a shell"],
  [["RUN: rm -rf %S"], "is outside the test's temporary folder"],
  [["RUN: echo > %s"], "is outside the test's temporary folder"],
  [["RUN: mlir-opt %mlir_flags %s"], "'%mlir_flags' has no value here"],
  [["RUN: false", "REQUIRES: amdgpu-registered-target"], "SKIP a.mlir: it requires amdgpu"],
] as const)("%j", ([lines, expected]) => {
  const { status, stdout } = run({ "a.mlir": script(...lines) + MODULE });
  expect(stdout).toMatch(expected);
  expect(status).toBe(Number(stdout.includes("FAIL ")));
});

test("the front ends stand in, and a module's file serves the next line", () => {
  const files = {
    "a.c": `${script("RUN: %clang_cc1 -fopenacc -triple x86_64-linux-gnu -fclangir -emit-cir %s -o - | FileCheck %s")}
      void f(void) { // CHECK: cir.func {{.*}}@f
      #pragma acc wait // CHECK-NEXT: acc.wait
      }`,
    "b.c": `${script("RUN: %clang_cc1 -fopenacc -verify %s")}void f(void) {
      #pragma acc serial num_gangs(2) // expected-error {{[clause-not-allowed]}}
      ; }`,
    "c.f90": `! RUN: split-file %s %t && cd %t
      ! RUN: bbc -fopenacc -emit-hlfir m.f90 -o /dev/null
      ! RUN: %flang_fc1 -fopenacc -emit-hlfir p.f90 -o - | FileCheck %s
      ! CHECK: arith.constant 41\n!--- m.f90\nmodule m\ninteger, parameter :: k = 41\nend\n!--- p.f90\nuse m\ni = k\nend\n`,
  };
  expect(run(files)).toMatchObject({ status: 0, stdout: "3 passed\n" });
});

test("a golden file beside it still counts, and a skip is in the JUnit report", () => {
  expect(run({ "a.mlir": example, "a.mlir.golden": "other\n" }).stdout).toContain("differs from a.mlir.golden");
  const cwd = folderWith({ "a.mlir": script("RUN: llc %s") });
  acclower(["test", ".", "--junit", "report.xml"], { cwd });
  expect(read(cwd, "report.xml")).toMatch(/<skipped message="1 of 1 .*nothing stands for 'llc'/);
});

llvmTest("a program's output goes down the pipe", () => {
  const source = "! RUN: acclower run %s | FileCheck %s\n! CHECK: 42\nprint *, 6 * 7\nend\n";
  expect(run({ "a.f90": source })).toMatchObject({ status: 0, stdout: "1 passed\n" });
});
