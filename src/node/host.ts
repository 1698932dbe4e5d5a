/** The machine that we run on, as a target. */
import { cpuTargets, unstatedTarget, type Host } from "../source/cpu-targets.ts";

const sameProcessor = Object.values(cpuTargets).find(({ nodeArchitecture }) => nodeArchitecture === process.arch);

/** On another system, such as macOS, the default is Linux for the same processor, which is what its containers run. */
export const host: Host = {
  target: (sameProcessor ?? unstatedTarget).name,
  isTarget: sameProcessor !== undefined && process.platform === "linux",
};
