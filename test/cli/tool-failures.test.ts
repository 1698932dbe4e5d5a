// If one of LLVM's tools refuses what we made, that is our bug. A user's own fault gets status 1, at its line if we can tell.
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { requireTool } from "../../src/toolchain/find.ts";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const sources = {
  "a.c": "void f(int *a) {\n#pragma acc serial copy(a[0 : 1])\n  *a = 1;\n}\n",
  "a.f90": "end\n",
};

/** LLVM's programs, but for one that runs a script. */
function llvmWith(tool: string, script: string) {
  const real = dirname(requireTool(tool));
  const folder = folderWith({ [tool]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, tool), 0o755);
  for (const name of readdirSync(real)) if (name !== tool) symlinkSync(join(real, name), join(folder, name));
  return folder;
}

llvmTest.for([
  ["llvm-link", "echo 'error: no such op'; exit 1", "a.c", 70, "llvm-link refused"],
  ["opt", "kill -SEGV $$", "a.c", 70, "opt crashed on"],
  ["llc", "kill -ABRT $$", "a.c", 70, "llc crashed on"],
  ["flang", "exit 1", "a.f90", 70, "flang refused"],
  ["opt", "kill -KILL $$", "a.c", 1, "opt failed with status 137"],
  ["opt", "echo 'No space left on device'; exit 1", "a.c", 1, "opt failed with status 1"],
] as const)("%s that does %s", ([tool, script, file, expected, message]) => {
  const env = { ACCLOWER_LLVM: llvmWith(tool, script) };
  const { status, stderr } = acclower(["build", "-c", "--device", "nvidia", file], { cwd: folderWith(sources), env });
  expect([status, stderr]).toEqual([expected, expect.stringContaining(message)]);
  expect(stderr.includes("a bug in acclower")).toBe(expected === 70);
});

llvmTest.for([
  ['void f(void) { __asm__("no_such %eax"); }', ["-c"]],
  ['void f(int x) { __asm__("" ::"i"(x)); }', ["-c"]],
  ["int g(void);\nint main(void) { return g(); }", []],
  ["int x;", ["-c", "-march=no-such"]],
] as const)("%s with %s is the user's fault", ([text, flags]) => {
  const { status, stderr } = acclower(["build", ...flags, "a.c"], { cwd: folderWith({ "a.c": `${text}\n` }) });
  expect([status, stderr]).toEqual([1, expect.stringContaining("[toolchain]")]);
});

const onDevice = (statement: string) => `\n#pragma acc serial\n{ ${statement} }\n`;

llvmTest.for([
  ["a.c", 'int g(void);\nint f(void) __attribute__((alias("g")));', "undeclared"],
  ["a.c", 'int f(void) __attribute__((alias("g")));\nint g(void) __attribute__((alias("f")));', "undeclared"],
  ["a.c", 'int x __asm__("llvm.x") = 1;', "redeclared"],
  ["a.c", `int __acc_launch;\nvoid f(void) {${onDevice("")}}`, "redeclared"],
  ["a.c", "void f(int n) { __builtin_va_list list; __builtin_va_start(list, n); }", "type"],
  ["a.c", `void f(int n) {${onDevice("goto *(n ? &&a : &&b); a: n++; b:;")}}`, "unsupported"],
  ["a.c", `void f(_Atomic __int128 *p) {${onDevice("*p += 1;")}}`, "unsupported"],
  ["a.c", `void *ring = &ring;\n#pragma acc declare copyin(ring)`, "unsupported"],
  ["a.f90", 'subroutine s() bind(c, name="main")\nend\nprogram p\nend', "redeclared"],
  [
    "a.f90",
    "module m\ninteger, bind(c) :: free\ncontains\nsubroutine s\nreal, allocatable :: x(:)\nx = [1]\nend\nend",
    "redeclared",
  ],
])("in %s, %s gets an error at its line", ([file, text, rule]) => {
  const cwd = folderWith({ [file]: `${text}\n` });
  const { status, stderr } = acclower(["build", "-c", "--device", "nvidia", file], { cwd });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(new RegExp(`^${file}:\\d+:\\d+: error: .*\\[${rule}\\]`)),
  ]);
});

llvmTest.for([
  ["a.c", `int é;\n#pragma acc declare create(é)\n#pragma acc routine seq\nvoid thé(void) { é++; }`],
  [
    "a.f90",
    "interface\nsubroutine printf() bind(c)\nend\nend interface\ncall printf\n!$acc serial\nprint *, 1\n!$acc end serial\nend",
  ],
])("in %s, %s builds for a GPU", ([file, text]) => {
  const cwd = folderWith({ [file]: `${text}\n` });
  expect(acclower(["build", "-c", "--device", "nvidia", file], { cwd })).toMatchObject({ status: 0, stderr: "" });
});
