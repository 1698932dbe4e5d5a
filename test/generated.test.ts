// Generated programs print on every device what a serial build by GCC prints.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, runProgram } from "./support/cli.ts";
import { standIn } from "./support/gpu.ts";
import { hasLlvm } from "./support/llvm.ts";
import { hasProgram } from "./support/tools.ts";

const gccTest = test.skipIf(!hasLlvm || !["gcc", "g++", "gfortran"].every(hasProgram));

const generate = (args: string[], env = {}) =>
  runProgram(process.execPath, ["bench/generate.js", ...args], { timeout: 280_000, env });

gccTest("a sample of generated programs is valid, and agrees with GCC", { timeout: 300_000 }, () => {
  const { status, stdout } = generate(["--seed", "12", "--count", "72", "--sanitize"]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: "72 of 72 programs agree\n" });
});

gccTest("a sample agrees with GCC when it is built for a GPU", { timeout: 300_000 }, () => {
  const { status, stdout } = generate(["--seed", "100", "--count", "30", "--device", "nvidia"], standIn);
  expect({ status, stdout }).toEqual({ status: 0, stdout: "30 of 30 programs agree\n" });
});

gccTest("a program that gives another output is reported and kept", () => {
  // In place of the compiler, this builds a program that prints the wrong thing.
  const compiler = `require("node:fs").writeFileSync("program", "#!/bin/sh\\necho wrong\\n", { mode: 0o755 });`;
  const folder = folderWith({ "compiler.cjs": compiler });
  const options = ["--compiler", join(folder, "compiler.cjs"), "--keep", folder];
  const { status, stdout } = generate(["--seeds", "3", "--device", "host", ...options]);
  expect(status).toBe(1);
  expect(stdout).toBe("   1  c, host: wrong output\n      3\n0 of 1 programs agree\n");
  expect(readdirSync(join(folder, "3")).sort()).toEqual(["main.c", "result.txt", "routines.c"]);
});
