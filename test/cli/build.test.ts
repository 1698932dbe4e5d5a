import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const main = `#include <stdio.h>
#include "my scale.h"
int total(int n, int *a);
int main(int argc, char **argv) {
  int a[] = {1, 2, 3};
  printf("%d %s\\n", SCALE * total(3, a), argv[argc - 1]);
  return argc - 1;
}
`;
const total = `integer(4) function total(n, a) bind(c)
  integer, value :: n
  integer :: a(n), s
  s = 0
  !$acc parallel loop reduction(+:s) copyin(a)
  do i = 1, n
    s = s + a(i)
  end do
  total = s
end
`;
const files = { "main.c": main, "total.f90": total, "my scale.h": "#define SCALE 7" };

llvmTest("run passes on arguments and the status, and leaves nothing behind", () => {
  const [cwd, TMPDIR] = [folderWith(files), folderWith()];
  const result = acclower(["run", "-O0", "main.c", "total.f90", "--", "-o", "$(x y)"], { cwd, env: { TMPDIR } });
  expect(result).toEqual({ status: 2, stdout: "42 $(x y)\n", stderr: "" });
  expect([readdirSync(cwd).length, readdirSync(TMPDIR)]).toEqual([3, []]);
});

llvmTest("a failed build leaves the old program, and names the cause", () => {
  const cwd = folderWith({ ...files, program: "old" });
  const { status, stderr } = acclower(["build", "main.c", "-o", "program"], { cwd });
  expect([status, readFileSync(join(cwd, "program"), "utf8")]).toEqual([1, "old"]);
  expect(stderr).toMatch(/undefined (?:symbol|reference).*total/);
});

llvmTest("what is made is the same from run to run, and --save-temps keeps each stage", () => {
  const cwd = folderWith(files);
  const made = () => {
    const { stderr } = acclower(["build", "-c", "-g", "-v", "--save-temps", "main.c", "total.f90"], { cwd });
    expect(stderr).toContain("main.raw.ll");
    const text = acclower(["--emit", "llvm", "--device", "host", "main.c", "total.f90"], { cwd }).stdout;
    expect(text).toMatch(/define .*@main[^]*define .*@total/);
    return [text, ...["main.o", "total.o"].map((name) => readFileSync(join(cwd, name), "latin1"))];
  };
  expect(made()).toEqual(made());
  expect(["main.mlir", "main.raw.ll", "total.mlir"].filter((name) => !existsSync(join(cwd, name)))).toEqual([]);
});

llvmTest("the flags of Makefiles written for NVIDIA's compilers are understood", () => {
  const cwd = folderWith({
    "a.f": `#define N 4\nmodule m\nreal a(N)\nend\nuse m\n!$acc kernels\na = 1\n!$acc end kernels\nend\n`,
  });
  const flags = "-fast -acc -ta=tesla:cc70 -Minfo=accel -Mpreprocess -Mfree -Minline -module mods".split(" ");
  const { status, stderr } = acclower(["build", "-c", ...flags, "a.f"], { cwd });
  expect([status, existsSync(join(cwd, "mods/m.mod"))]).toEqual([0, true]);
  expect(stderr).toMatch(/builds for the emulator of a GPU[^]*remark: implicit copy\(a\)/);
});

test("a missing tool gives the install command", () => {
  const cwd = folderWith(files);
  const { status, stderr } = acclower(["build", "-c", "main.c"], { cwd, env: { ACCLOWER_LLVM: cwd } });
  expect([status, existsSync(join(cwd, "main.o"))]).toEqual([1, false]);
  expect(stderr).toContain("apt-get install clang-22");
});

test("a flag that would change the program is refused, not ignored", () => {
  expect(acclower(["build", "-fshort-wchar", "main.c"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("-fshort-wchar"),
  });
});
