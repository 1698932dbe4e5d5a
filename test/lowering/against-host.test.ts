// Generated compute constructs give the same results on a device as in their host versions.
// ACCLOWER_SEED chooses other constructs, and ACCLOWER_DEVICE another device.
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";
import { Kernels, Parallel } from "./constructs.ts";
import { c, fortran } from "./languages.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 1);
const device = process.env.ACCLOWER_DEVICE ?? "emulator";

llvmTest.for([c, fortran])("generated constructs in $file", (language) => {
  const generators = [new Kernels(language, seed), new Parallel(language, seed)];
  const cases = generators.flatMap((generator) => Array.from({ length: 10 }, () => generator.construct()));
  const cwd = folderWith({ [language.file]: language.program(cases) });
  const { status, stdout, stderr } = acclower(["run", "-w", "-O1", "--device", device, language.file], { cwd });
  const wrong = [...stdout.matchAll(/^\d+$/gm)].map(([position]) => cases[Number(position)]);
  expect({ status, stdout }, `${stderr}${wrong.join("\n\n")}`).toEqual({ status: 0, stdout: "done\n" });
});
