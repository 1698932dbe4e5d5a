// A build never uses what an earlier one made from other sources.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, shell } from "../support/cli.ts";
import { hasLlvm, llvmTest } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const sizes = (n: number) => `module sizes\n  integer, parameter :: n = ${n}\nend\n`;
const modules = {
  "sizes.f90": sizes(1),
  "grid.f90": "module grid\n  use sizes\n  real :: cells(n)\nend\n",
  "main.f90": "use grid\nprint '(i0)', size(cells)\nend\n",
};

llvmTest("a build that links brings old module files up to date, and makes no others", () => {
  const cwd = folderWith(modules);
  shell("acclower sizes.f90 -o sizes.mlir", { cwd });
  writeFileSync(join(cwd, "sizes.f90"), sizes(2));
  expect(acclower(["build", ...Object.keys(modules)], { cwd }).status).toBe(0);
  expect([read(cwd, "sizes.mod"), existsSync(join(cwd, "grid.mod"))]).toEqual([expect.stringContaining("= 2"), false]);
});

test("a module file changes with those that it uses, and is refused once it is older than they", () => {
  const cwd = folderWith(modules);
  const compile = (name: string) => acclower([name, "-o", "out.mlir"], { cwd });
  for (const name of Object.keys(modules)) expect(compile(name).status).toBe(0);
  const before = read(cwd, "grid.mod");
  writeFileSync(join(cwd, "sizes.f90"), sizes(2));
  compile("sizes.f90");
  expect(compile("main.f90").stderr).toMatch(/^main.f90:1:5: error: 'grid.mod' was made with another version of/);
  compile("grid.f90");
  expect([read(cwd, "grid.mod") === before, compile("main.f90").status]).toEqual([false, 0]);
});

test("a damaged module file is refused, but not one with other line endings", () => {
  const cwd = folderWith(modules);
  acclower(["sizes.f90", "-o", "out.mlir"], { cwd });
  const text = read(cwd, "sizes.mod");
  writeFileSync(join(cwd, "sizes.mod"), text.replace("= 1", "= 3"), "latin1");
  expect(acclower(["grid.f90"], { cwd }).stderr).toMatch(/^grid.f90:2:7: error: 'sizes.mod' is damaged/);
  writeFileSync(join(cwd, "sizes.mod"), text.replaceAll("\n", "\r\n"), "latin1");
  expect(acclower(["grid.f90"], { cwd }).status).toBe(0);
});

test.for([
  ["a.F90", "#include 'h.h'\nprint *, N, &\n#if 0\n0, &\n#endif\n N\nx = = N\nend\n", "a.f90", "7:5"],
  ["a.F", `#include "h.h"\n      print *, LONG, LONG,\n     & N\n      x = = N\n      end\n`, "a.f", "4:7"],
  ["a.c", '#include <stdio.h>\n#include "h.h"\n/*\n*/ int f(void) {\n  puts("");\n  return = N;\n}\n', "a.i", "6:10"],
])("errors in what 'build -E' makes of %s are placed in that file", ([name, text, output, place]) => {
  const cwd = folderWith({ [name]: text, "h.h": `#define N 1\n#define LONG ${"1+".repeat(30)}1\n` });
  expect(acclower(["build", "-E", name, "-o", output], { cwd }).status).toBe(0);
  expect(read(cwd, output)).toMatch(/^# 1 "h\.h"$/m);
  expect(acclower([output], { cwd }).stderr).toMatch(new RegExp(`^${name}:${place}: error`));
  expect(acclower(["build", "-E", "-P", name], { cwd }).stdout).not.toContain("#");
});

test("no macro is replaced again in Fortran that has been preprocessed", () => {
  const cwd = folderWith({ "a.F90": "#undef N\ninteger :: N\nN = 1\nend\n" });
  expect(shell("acclower build -E -DN=2 a.F90 -o a.f90; acclower -DN=2 a.f90", { cwd }).status).toBe(0);
});

testWith("cmake", "ninja").runIf(hasLlvm)("Ninja follows Fortran's headers, and modules through modules", () => {
  const cwd = folderWith({
    ...modules,
    "sizes.F90": `#include "outer.h"\n${sizes(1).replace("1", "N")}`,
    "outer.h": '#include "inner.h"\n',
    "inner.h": "#define N 1\n",
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)
project(app Fortran)
add_executable(app sizes.F90 grid.f90 main.f90)`,
  });
  const script = `FC="acclower build" cmake -G Ninja -B b >&2; ninja -C b >&2; b/app
    echo '#define N 2' > inner.h; ninja -C b >&2; b/app`;
  const { stdout, stderr } = shell(script, { cwd });
  expect(stdout, stderr).toBe("1\n2\n");
});

test("-E writes the dependency file that -MD or -MMD asks for", () => {
  const cwd = folderWith({
    "a.c": '#include <stddef.h>\n#include "a.h"\n',
    "a.h": "int n;\n",
    "b.F90": '#include "b.h"\nend\n',
    "b.h": "n = 1\n",
  });
  shell("acclower build -E -MMD a.c; acclower build -E -MMD b.F90 -o text.f90", { cwd });
  expect(read(cwd, "a.d")).toBe("a.o: a.c \\\n  a.h\n");
  expect(read(cwd, "text.d")).toBe("text.f90: b.F90 \\\n  b.h\n");
  shell("acclower build -E -MD -MF rules -MT goal a.c", { cwd });
  expect(read(cwd, "rules")).toMatch(/^goal: a\.c .*stddef\.h/s);
});
