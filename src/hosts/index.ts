/**
 * Finds, for the passes, what adapts a dialect. Each dialect's folder has a `Host`, which front ends use too, and what only
 * lowering loads: a `Memory`, and a `KernelHost` if its functions become kernels.
 */
import type { Type } from "../ir/entity.ts";
import type { Operation, Value } from "../ir/operation.ts";
import { cirHost } from "./cir/index.ts";
import { cirMemory } from "./cir/memory.ts";
import { firHost } from "./fir/index.ts";
import { firKernels } from "./fir/kernels.ts";
import { firMemory } from "./fir/memory.ts";
import type { Host } from "./host.ts";
import type { KernelHost } from "./kernels.ts";
import { llvmHost } from "./llvm/index.ts";
import { llvmKernels } from "./llvm/kernels.ts";
import { llvmMemory } from "./llvm/memory.ts";
import type { Memory } from "./memory.ts";
import { memrefHost } from "./memref/index.ts";
import { memrefMemory } from "./memref/memory.ts";

export type * from "./kernels.ts";
export type * from "./memory.ts";

const memories = new Map<Host | undefined, Memory>([
  [cirHost, cirMemory],
  [firHost, firMemory],
  [llvmHost, llvmMemory],
  [memrefHost, memrefMemory],
]);

export const hosts: readonly Host[] = [cirHost, firHost, llvmHost, memrefHost];

export function hostOf(type: Type): Host | undefined {
  return hosts.find((host) => host.owns(type));
}

export function memoryOf({ type }: Value): Memory | undefined {
  return memories.get(hostOf(type));
}

/** Any module may hold symbols of the LLVM dialect, so that host comes last. */
const kernelHosts = [firKernels, llvmKernels];

/** The first host that declares one of the module's symbols as its own. */
export function kernelHostOf(module: Operation): KernelHost {
  const owns = ({ symbolOps }: KernelHost): boolean => {
    for (let op = module.body.first; op; op = op.next) if (symbolOps.includes(op.definition)) return true;
    return false;
  };
  return kernelHosts.find(owns) ?? llvmKernels;
}
