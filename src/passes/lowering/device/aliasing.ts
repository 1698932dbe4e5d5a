/** Tells LLVM which of a kernel's arrays cannot overlap. It cannot see that for itself, once they come from one block of arguments. */
import * as acc from "../../../dialects/acc/index.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf, type Memory } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { Interned } from "../../../source/maps.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { overlapping, type Origin, type Origins } from "../../analysis/origins.ts";

/** LLVM looks through them all for each question that it asks. */
const MOST_FACTS = 256;

interface Argument {
  readonly parameter: Value;
  readonly memory: Memory;
  readonly origin: Origin;
  readonly isWritten: boolean;
}

export function stateSeparateStorage(region: OpOf<typeof acc.ComputeRegionOp>, origins: Origins): void {
  const { launchArgs, inputArgs } = region.fields;
  const accesses = accessesWithin(region);
  const arrays = inputArgs.flatMap((input, position): Argument[] => {
    const parameter = region.body.arguments[launchArgs.length + position];
    const memory = memoryOf(parameter);
    const mapping = input.definingOp;
    const own = accesses.get(parameter);
    if (!memory || !own || memory.mayBeAbsent?.(acc.isEntryOp(mapping) ? mapping.fields.var : input)) return [];
    // The descriptor of a Fortran pointer is a variable of its own, but the fact would be about its target.
    if (own.some(({ address }) => origins.of(address).family !== parameter)) return [];
    return [{ parameter, memory, origin: origins.of(input), isWritten: own.some(({ kind }) => kind === "write") }];
  });
  const builder = Builder.atStart(region.body, region.location);
  const starts = new Interned(({ parameter, memory }: Argument) => memory.originOf(builder, parameter));
  for (const pair of separatePairs(arrays)) {
    const bundle = {
      op_bundle_operands: pair.map((argument) => starts.of(argument)),
      op_bundle_sizes: [2],
      op_bundle_tags: ["separate_storage"],
    };
    builder.create(llvm.AssumeOp, { cond: boolConstant(builder, true), ...bundle });
  }
}

function separatePairs(arrays: readonly Argument[]): Argument[][] {
  const pairs: Argument[][] = [];
  for (const [position, left] of arrays.slice(0, MOST_FACTS).entries()) {
    for (const right of arrays.slice(0, position)) {
      const mayOverlap =
        left.origin.family === right.origin.family || overlapping[left.origin.reach].includes(right.origin.reach);
      if (!mayOverlap && (left.isWritten || right.isWritten)) pairs.push([left, right]);
    }
  }
  return pairs.slice(0, MOST_FACTS);
}
