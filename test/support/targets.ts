// For tests that build for each CPU target. One that is not this machine needs Debian's cross libraries and qemu-user.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "vitest";
import { cpuTargets, type CpuTargetName } from "../../src/source/cpu-targets.ts";
import { findTool } from "../../src/toolchain/find.ts";
import { Platform } from "../../src/toolchain/platform.ts";
import { runProgram, type RunOptions } from "./cli.ts";
import { hasLlvm } from "./llvm.ts";
import { hasProgram } from "./tools.ts";

export const targets = Object.values(cpuTargets).map(({ name }) => name);

export function canRun(name: CpuTargetName) {
  const { isCross, root, target } = new Platform({ target: name });
  const hasLibraries = ["include/stdio.h", "lib/libstdc++.so.6"].every((path) => existsSync(join(root, path)));
  return hasLlvm && (!isCross || (hasLibraries && hasProgram(`qemu-${target.architectures[0]}`)));
}

export function hasFortranRuntime(name: CpuTargetName) {
  const folder = join(dirname(findTool("flang") ?? ""), "../lib/clang/22/lib", cpuTargets[name].triple);
  return existsSync(join(folder, "libflang_rt.runtime.a"));
}

/** Declares a test for each target. */
export function targetTest(title: string, body: (target: CpuTargetName) => void) {
  for (const target of targets) test.skipIf(!canRun(target))(`${title}, on ${target}`, () => body(target));
}

export function runOn(target: CpuTargetName, program: string, options?: RunOptions) {
  const [first, ...rest] = [...new Platform({ target }).launcher(), program];
  return runProgram(first, rest, options);
}
