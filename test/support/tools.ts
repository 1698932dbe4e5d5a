// For tests that need a program besides Node and LLVM. Without it they are skipped, and the run says so.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "vitest";

export const hasProgram = (name: string) =>
  process.env.PATH!.split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Use its result as `test`. */
export const testWith = (...programs: string[]) => test.skipIf(!programs.every(hasProgram));
