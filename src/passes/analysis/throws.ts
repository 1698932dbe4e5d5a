/** Finds where C++ code starts to throw an exception, and the code that runs only after that. */
import { successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region } from "../../ir/operation.ts";
import { libraryFunction } from "../../openacc/library.ts";
import { referencedSymbol } from "./variables.ts";

export interface Throws {
  /** The calls that begin a `throw`, or that are the library's way to throw. */
  readonly starts: Operation[];
  /** The ops that follow one of those in its block, and the blocks that only those lead to. */
  readonly laterOps: Operation[];
  readonly laterBlocks: Block[];
}

function startsThrow(op: Operation): boolean {
  const name = op.definition.roles.callee === undefined ? undefined : referencedSymbol(op);
  return name !== undefined && name.startsWith("_") && libraryFunction(name)?.throws === "always";
}

function addThrowsOf({ blocks }: Region, { starts, laterOps, laterBlocks }: Throws): void {
  const reached = new Set(blocks.slice(0, 1));
  for (const block of reached) {
    const { ops } = block;
    const at = ops.findIndex(startsThrow);
    if (at < 0) for (const next of successorsOf(block)) reached.add(next);
    else {
      starts.push(ops[at]);
      laterOps.push(...ops.slice(at + 1));
    }
  }
  laterBlocks.push(...blocks.filter((block) => !reached.has(block)));
}

export function throwsIn(code: Operation): Throws {
  const regions = new Set<Region>();
  code.walk((op) => {
    if (op.block?.region && startsThrow(op)) regions.add(op.block.region);
  });
  const throws: Throws = { starts: [], laterOps: [], laterBlocks: [] };
  for (const region of regions) addThrowsOf(region, throws);
  return throws;
}
