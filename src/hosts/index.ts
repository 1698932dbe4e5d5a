/** Finds the host of a variable, for the passes. A front end knows its own, and so loads no other. */
import type { Type } from "../ir/entity.ts";
import { cirHost } from "./cir.ts";
import { firHost } from "./fir/index.ts";
import type { Host } from "./host.ts";
import { llvmHost } from "./llvm.ts";
import { memrefHost } from "./memref.ts";

export const hosts: readonly Host[] = [cirHost, firHost, llvmHost, memrefHost];

export function hostOf(type: Type): Host | undefined {
  return hosts.find((host) => host.owns(type));
}
