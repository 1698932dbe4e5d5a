/**
 * Finds the dialect of a variable that lowering handles. A data op's variable and an address that code accesses always
 * have a type of some host dialect, so these functions throw where `hostOf` and `memoryOf` would return undefined.
 */
import type { Host } from "../hosts/host.ts";
import { hostOf, memoryOf, type Memory } from "../hosts/index.ts";
import type { Builder } from "../ir/builder.ts";
import type { Value } from "../ir/operation.ts";
import { known } from "../source/invariant.ts";

export function requireHost(variable: Value): Host {
  return known(hostOf(variable.type), "the dialect of a variable's type");
}

export function requireMemory(variable: Value): Memory {
  return known(memoryOf(variable), "the dialect of a variable's type");
}

/** Emits the conversion of any host dialect's address to an `!llvm.ptr`. */
export function rawPointer(builder: Builder, address: Value): Value {
  return requireMemory(address).toPointer(builder, address);
}
