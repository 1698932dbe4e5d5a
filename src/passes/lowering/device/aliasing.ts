/** Tells LLVM which of a kernel's arrays cannot overlap. It cannot see that for itself, once they come from one block of arguments. */
import * as acc from "../../../dialects/acc/index.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { isRestrict } from "../../../hosts/llvm/memory.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { accessesWithin, isUnaliased, trace, variableOf } from "../../analysis/accesses.ts";
import { addressedSymbol, type Identity } from "../../analysis/variables.ts";

/** LLVM looks through them all for each question that it asks. */
const MOST_FACTS = 256;

export function stateSeparateStorage(region: OpOf<typeof acc.ComputeRegionOp>): void {
  const { launchArgs, inputArgs } = region.fields;
  const accesses = accessesWithin(region);
  const arrays = inputArgs.flatMap((input, position) => {
    const parameter = region.body.arguments[launchArgs.length + position];
    const variable = accesses.has(parameter) ? unaliasedVariable(input) : undefined;
    const written = accesses.get(parameter)?.some(({ kind }) => kind === "write");
    return variable === undefined ? [] : { parameter, variable, written };
  });
  const pairs = arrays.flatMap((left, position) =>
    arrays
      .slice(0, position)
      .flatMap((right) => ((left.written || right.written) && left.variable !== right.variable ? [[left, right]] : [])),
  );
  const builder = Builder.atStart(region.body, region.location);
  const origins = new Map<Value, Value>();
  const originOf = ({ parameter }: { parameter: Value }): Value => {
    if (!origins.has(parameter)) origins.set(parameter, memoryOf(parameter)!.originOf(builder, parameter));
    return origins.get(parameter)!;
  };
  for (const pair of pairs.slice(0, MOST_FACTS)) {
    const bundle = {
      op_bundle_operands: pair.map(originOf),
      op_bundle_sizes: [2],
      op_bundle_tags: ["separate_storage"],
    };
    builder.create(llvm.AssumeOp, { cond: boolConstant(builder, true), ...bundle });
  }
}

/** The variable that an input is the data of, if the language keeps its data apart from that of every other such variable. */
function unaliasedVariable(input: Value): Identity | undefined {
  const mapping = input.definingOp;
  const data = acc.isEntryOp(mapping) ? mapping.fields.var : input;
  const memory = memoryOf(data);
  if (!memory || memory.mayBeAbsent?.(data)) return undefined;
  const promised = isUnaliased(data);
  if (promised !== undefined) return promised ? variableOf(data) : undefined;
  const source = trace(data).root.definingOp;
  if (source?.has("alloca") || addressedSymbol(source) !== undefined) return variableOf(data);
  const pointer = source?.definition.roles.reads ? source.operands[0] : undefined;
  return pointer && isRestrict(pointer) ? variableOf(pointer) : undefined;
}
