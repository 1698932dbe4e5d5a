/** Finds CUDA's files, and chooses the GPUs to generate machine code for. */
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { gpuTarget } from "../../passes/lowering/targets.ts";
import type { Tools } from "../tool.ts";

/** Finds a file of the CUDA toolkit. */
export function findInCuda(path: string): string | undefined {
  const { CUDA_HOME, CUDA_PATH, PATH = "" } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) =>
    existsSync(join(folder, "nvcc")) ? join(folder, "..") : [],
  );
  const roots = CUDA_HOME ? [CUDA_HOME] : [CUDA_PATH ?? [], onPath, "/usr/local/cuda", "/usr/lib/cuda"].flat();
  return roots.map((root) => resolve(root, path)).find((file) => existsSync(file));
}

export function archNumber(arch: string): number {
  return Number.parseInt(arch.slice("sm_".length));
}

/** The GPUs that most clusters have. Their code also runs on later GPUs of the same major version. */
const USUAL_ARCHS = ["sm_80", "sm_90"];

/**
 * Returns the architectures to assemble for. `oldest` is the PTX's architecture, and is the only one if the user chose
 * it. Otherwise they are this machine's GPUs, or else the usual ones.
 */
export async function machineArchs(tools: Tools, oldest: string): Promise<string[]> {
  if (oldest !== gpuTarget.oldestArch) return [oldest];
  const query = existsSync("/dev/nvidiactl") ? findInCuda("bin/__nvcc_device_query") : undefined;
  const answer = query ? await tools.output(query, []).catch(() => "") : "";
  const numbers = /^[\d,\s]+$/.test(answer) ? answer.match(/\d+/g) : null;
  const found = (numbers ?? []).map((number) => `sm_${number}`);
  return found.length > 0 ? [...new Set(found)] : USUAL_ARCHS;
}
