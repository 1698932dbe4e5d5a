/** Stops a kernel that has allocated or freed one of the host's allocatables, since it has only a copy of the descriptor. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { variableName } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { exitsOf } from "../../rewrite.ts";
import { mayChange } from "./host-values.ts";
import { Stops } from "./stops.ts";

export const checkAllocations = definePass("acc-check-allocations", {
  summary:
    "Makes a kernel stop the program if it ends with other memory in an allocatable of the host's than it was given.",
  description: "The host would not see the change. Run it after `acc-compute-lowering`.",
  run(module) {
    const stops = new Stops(module);
    for (const region of module.collect(acc.ComputeRegionOp)) {
      const { inputArgs, launchArgs } = region.fields;
      inputArgs.forEach((input, at) => {
        const variable = region.body.arguments[launchArgs.length + at];
        if (isShared(input) && mayChange(variable)) check(stops, region, variable, variableName(input));
      });
    }
  },
});

function isShared(input: Value): boolean {
  const entry = input.definingOp;
  if (!acc.isEntryOp(entry) || entry.definition === acc.entryOps.firstprivate_map) return false;
  const memory = memoryOf(input);
  return (
    entry.fields.recipe === undefined &&
    memory?.isAllocatable?.(input) === true &&
    !memory.mayBeAbsent?.(entry.fields.var)
  );
}

function check(stops: Stops, region: Operation, variable: Value, name: string): void {
  const dataOf = (builder: Builder): Value => fir.addressBits(builder, fir.load(builder, variable));
  const given = dataOf(Builder.atStart(region.body, region.location));
  for (const exit of exitsOf(region.regions[0])) {
    const builder = Builder.before(exit);
    stops.when(
      builder,
      new Integers(builder).compare("ne", dataOf(builder), given),
      `a compute construct has allocated or deallocated '${name}', which it shares with the host`,
    );
  }
}
