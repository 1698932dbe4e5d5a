// Builds for `--device nvidia`, and runs the GPU's code on the CPU, behind the stand-in driver of test/gpu/stand-in.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, root, runProgram } from "./cli.ts";

/** `setup.ts` builds it there. */
const folder = join(root, "build/stand-in");

export const standIn = { CUDA_HOME: folder, LD_LIBRARY_PATH: folder };
export const standInDriver = join(folder, "libcuda.so.1");

/** Builds a program of the files, and gives a function that runs it. */
export function buildForGpu(files: Record<string, string>, flags: string[] = []) {
  const cwd = folderWith(files);
  const args = ["build", "--device", "nvidia", ...Object.keys(files), ...flags, "-o", "program"];
  const { status, stderr } = acclower(args, { cwd, env: standIn });
  expect(status, stderr).toBe(0);
  return (env: Record<string, string> = {}, args: string[] = []) =>
    runProgram(join(cwd, "program"), args, { cwd, env: { ...standIn, ...env } });
}
