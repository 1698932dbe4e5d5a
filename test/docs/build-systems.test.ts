// The recipes for Make and CMake in docs/integration.md.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith, read, shell } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { hasLlvm } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const page = "docs/integration.md";
const grid = (cells: number) => `module grid\n  integer, parameter :: cells = ${cells}\nend\n`;
const sources = {
  "main.c": `#include <stdio.h>
#include "my scale.h"
int total(void);
int main(void) { printf("%d\\n", SCALE * total()); }
`,
  "my scale.h": "#define SCALE 2\n",
  "grid.f90": grid(4),
  "solver.f90": `integer function total() bind(c)
  use grid
  integer :: s
  s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, cells
    s = s + i
  end do
  total = s
end
`,
};

/** Builds, then again after a change to a header and to a module. */
function expectRebuilds(cwd: string, first: string, again: string, program: string) {
  const build = (script: string) => {
    const { status, stdout, stderr } = shell(script, { cwd });
    expect(status, stdout + stderr).toBe(0);
    return [shell(program, { cwd }).stdout, /solver\.f90/.test(stdout)];
  };
  expect(build(first)).toEqual(["20\n", true]);
  writeFileSync(join(cwd, "my scale.h"), "#define SCALE 3\n");
  expect(build(again)).toEqual(["30\n", false]);
  writeFileSync(join(cwd, "grid.f90"), grid(5));
  expect(build(again)).toEqual(["45\n", true]);
}

testWith("make").runIf(hasLlvm)("the Makefile", () => {
  const cwd = folderWith({ ...sources, Makefile: blocksOf(page, "make")[0] });
  expectRebuilds(cwd, `${blocksOf(page, "sh")[0]} make check`, "make", "./app");
  expect(read(cwd, "main.d")).toBe("main.o: main.c \\\n  my\\ scale.h\n\nmy\\ scale.h:\n");
});

testWith("cmake", "make", "ninja").runIf(hasLlvm).for(["Unix Makefiles", "Ninja"])("CMake with %s", (generator) => {
  const cwd = folderWith({ ...sources, "CMakeLists.txt": blocksOf(page, "cmake")[0] });
  const first = `export CMAKE_GENERATOR='${generator}'\n${blocksOf(page, "sh", "CMake")[0]}`;
  expectRebuilds(cwd, first, "cmake --build build", "build/app");
  writeFileSync(join(cwd, "grid.f90"), grid(5).replace("end", "!$acc declare copy(cells)\nend"));
  const { status, stdout, stderr } = shell("cmake --build build --target check", { cwd });
  expect([status === 0, stdout + stderr]).toEqual([false, expect.stringContaining("[declare-scope]")]);
});
