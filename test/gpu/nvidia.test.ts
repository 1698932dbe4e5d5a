// What can be checked of `--device nvidia` from its PTX and its errors. The other files here run it.
import { existsSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { expect } from "vitest";
import { findInCuda } from "../../src/toolchain/gpu/cuda.ts";
import { acclower, folderWith, root, runProgram } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const ptxas = findInCuda("bin/ptxas");

/** Builds a file, has `ptxas` assemble its device code if that is installed, and gives the PTX. */
function ptxOf(folder: string, file: string, flags: string[] = []) {
  const { status, stderr } = acclower(["build", "--device", "nvidia", "-O0", "-c", "--save-temps", ...flags, file], {
    cwd: folder,
  });
  expect(status, stderr).toBe(0);
  const path = join(folder, `${basename(file, extname(file))}.gpu.ptx`);
  if (ptxas) {
    const assembled = runProgram(ptxas, ["-arch=sm_90", "-O0", "-c", path, "-o", `${path}.o`]);
    expect(assembled.status, assembled.stderr).toBe(0);
  }
  return readFileSync(path, "latin1");
}

llvmTest("every level of parallelism becomes PTX with shuffles, barriers and shared memory", () => {
  const source = readFileSync(join(root, "test/programs/c/levels.c"), "utf8").replaceAll("fminf(", "__builtin_fminf(");
  const ptx = ptxOf(folderWith({ "levels.c": source }), "levels.c");
  for (const part of ["shfl.sync.bfly", "bar.sync", "bar.warp.sync", ".shared .align 16", "atom."])
    expect(ptx).toContain(part);
  expect(ptx.match(/^\.visible \.entry /gm)).toHaveLength(13);
});

llvmTest("Fortran's kernels are whole: no call is left, to the Fortran runtime or to a routine", () => {
  const ptx = ptxOf(folderWith(), join(root, "bench/gpu/kernels.f90"), ["--gpu-arch", "sm_90"]);
  expect(ptx).toContain(".target sm_90");
  // Three of the six kernels have a general version too.
  expect(ptx.match(/^\.visible \.entry /gm)).toHaveLength(9);
  expect(ptx).not.toContain("call.uni");
});

const ARITHMETIC = `
  void f(int n, float *a) {
  #pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i < n; i++) a[i] = a[i] * a[i] + 3 / a[i];
  }`;

llvmTest("division is correctly rounded unless -ffast-math is given, and -ffp-contract=off fuses nothing", () => {
  const folder = folderWith({ "a.c": ARITHMETIC });
  const exact = ptxOf(folder, "a.c", ["-ffp-contract=off"]);
  expect(exact).toContain("div.rn.f32");
  expect(exact).not.toMatch(/approx|ftz|fma\./);
  const marked = folderWith({ "a.c": `#pragma STDC FP_CONTRACT OFF\n${ARITHMETIC}` });
  expect(ptxOf(marked, "a.c", [])).not.toContain("fma.");
  expect(ptxOf(folder, "a.c", ["-ffast-math"])).toContain("div.approx.f32");
});

llvmTest("routines and declared globals keep their names for other files, and local ones do not", () => {
  const folder = folderWith({
    "a.c": `
      int table[4];
      static int own[4];
      #pragma acc declare create(table, own)
      #pragma acc routine seq
      int elsewhere(int);
      #pragma acc routine seq
      int here(int i) { return table[i] + own[i] + elsewhere(i); }`,
  });
  const ptx = ptxOf(folder, "a.c");
  expect(ptx).toMatch(/\.visible \.func .*\bhere\(/);
  expect(ptx).toMatch(/\.extern \.func .*\belsewhere\b/);
  expect(ptx).toMatch(/\.visible \.global .*\btable\[16\]/);
  expect(ptx).toMatch(/\.visible \.global .*\bown_[0-9a-f]+\[16\]/);
});

llvmTest.for([
  ["a host-only function", "int rand(void);", "x = rand();", /a\.c:5:\d+: error: .*'rand'/],
  ["a wide conversion", "__int128 wide;", "x = wide * 1.5;", /a\.c:5:\d+: error: .*an integer wider than 64 bits/],
  ["long double", "", "x = x * 1.5L;", /a\.c:5:\d+: error: .*wider than 64 bits/],
] as const)("%s in device code is an error at its line", ([, declaration, statement, message]) => {
  const source = `${declaration}\nint main(void) {\n  int x = 1;\n#pragma acc serial copy(x)\n  ${statement}\n  return x;\n}\n`;
  const folder = folderWith({ "a.c": source });
  const { status, stderr } = acclower(["build", "--device", "nvidia", "a.c", "-o", "a"], { cwd: folder });
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
  expect(existsSync(join(folder, "a"))).toBe(false);
});

llvmTest.for([
  ["where (a(:, 2) > 0) a(a(:, 1), 1) = 1", 5],
  ["forall (i=1:n)\nforall (j=1:i) a(i, j) = a(j, i)\nend forall", 6],
] as const)("'%s', which Flang leaves to its runtime, is an error at its line", ([statement, line]) => {
  const source = `subroutine s(a, n)\ninteger a(n, n)\n!$acc serial\na(1, 1) = 2\n${statement}\n!$acc end serial\nend\n`;
  const cwd = folderWith({ "é a.f90": source });
  const { status, stderr } = acclower(["build", "--device", "nvidia", "-c", "é a.f90"], { cwd });
  expect(stderr).toMatch(new RegExp(`^é a\\.f90:${line}:1: error: this needs Fortran's runtime library`));
  expect(status).toBe(1);
});

llvmTest("with no GPU to be seen, the program says so; told to use the host, it runs", () => {
  const folder = folderWith({
    "a.c": `${ARITHMETIC} int main(void) { float a[1] = {3}; f(1, a); return a[0] != 10; }`,
  });
  expect(acclower(["build", "--device", "nvidia", "a.c", "-o", "a"], { cwd: folder }).status).toBe(0);
  const { status, stderr } = runProgram(join(folder, "a"), [], { env: { CUDA_VISIBLE_DEVICES: "" } });
  expect(stderr).toContain("needs an NVIDIA GPU");
  expect(status).toBe(1);
  expect(runProgram(join(folder, "a"), [], { env: { ACC_DEVICE_TYPE: "host" } }).status).toBe(0);
});

llvmTest("what Flang would leave to its runtime, such as assigning a record that holds an array, is inline", () => {
  expect(ptxOf(folderWith(), join(root, "test/programs/fortran/device-calls.f90"))).not.toMatch(/\.extern .*_Fortran/);
});

llvmTest("no store is narrower than its register, which the assembler would convert as a number", () => {
  const ptx = ptxOf(folderWith(), join(root, "test/programs/c/float-bits.c"));
  expect(ptx).toMatch(/cvt\.u16\.u64 low, %rd\d+; st\.global\.b8/);
  expect(ptx).not.toMatch(/\bst\S*\.b(?:8|16|32)\s.*, %rd\d+;|\bst\S*\.b(?:8|16)\s.*, %r\d+;/);
});

llvmTest("a component's descriptor and a record are moved in words, not bytes", () => {
  const types = "type point\nreal(8) x(3)\nend type\ntype cloud\ntype(point), allocatable :: all(:)\nend type\n";
  const source = `subroutine s(a, b)\n${types}type(cloud) a, b\n!$acc parallel loop\ndo i = 1, 99\na%all(i) = b%all(i)\nend do\nend\n`;
  expect(ptxOf(folderWith({ "a.f90": source }), "a.f90")).not.toMatch(/\b(?:ld|st)\S*\.b8/);
});

llvmTest("an assumed-rank array is an error at its line", () => {
  const cwd = folderWith({ "a.f90": "subroutine s(x, n)\n!$acc routine seq\nreal x(..)\nn = rank(x)\nend\n" });
  const { stderr } = acclower(["build", "--device", "nvidia", "-c", "a.f90"], { cwd });
  expect(stderr).toMatch(/^a\.f90:\d+:\d+: error: on an NVIDIA GPU, an assumed-rank array/);
});
