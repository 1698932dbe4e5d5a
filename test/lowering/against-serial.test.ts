// Each program in `serial` must print, on every CPU device, what GCC's build without OpenACC prints.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, runProgram } from "../support/cli.ts";
import { hasLlvm } from "../support/llvm.ts";
import { hasProgram } from "../support/tools.ts";

const folder = join(import.meta.dirname, "serial");

const hasTools = hasLlvm && ["g++", "gfortran"].every(hasProgram);

test.skipIf(!hasTools).for(readdirSync(folder))("%s prints what a serial build does", (name) => {
  const cwd = folderWith();
  const source = join(folder, name);
  const built = runProgram(name.endsWith(".f90") ? "gfortran" : "g++", ["-w", source, "-o", "serial"], { cwd });
  expect(built).toMatchObject({ status: 0 });
  const { stdout } = runProgram(join(cwd, "serial"), []);
  expect(stdout).not.toBe("");
  for (const device of ["host", "multicore", "emulator"]) {
    expect(acclower(["run", "-w", "--device", device, source], { cwd }), device).toMatchObject({ status: 0, stdout });
  }
});
