/**
 * Stops a kernel that has permanently changed one of the host's allocatables or pointers, since it has only a copy of
 * the descriptor.
 *
 *                                   %before = <the address in %a>
 *     <code that stores %a>   ->    <code that stores %a>
 *                                   scf.if <the address in %a> != %before { error stop }
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { trace } from "../../analysis/accesses.ts";
import { addressedSymbol, variableName } from "../../analysis/variables.ts";
import { requireMemory } from "../../host-access.ts";
import { definePass } from "../../pass.ts";
import { exitsOf } from "../../rewrite.ts";
import { deviceRoutines } from "../dimensions.ts";
import { mayChange } from "./host-values.ts";
import { Stops } from "./stops.ts";

export const checkAllocations = definePass("acc-check-allocations", {
  summary:
    "Makes a kernel stop the program if it ends with other memory in an allocatable of the host's than it was given.",
  description: `The host would not see the change. Nor would later kernels see a pointer's new target, where the pointer stays on
the device. Run it after \`acc-compute-lowering\`.`,
  options: { "shared-memory": { summary: "routines use the host's own global variables", initial: false } },
  run(module, { options, diagnostics }) {
    const stops = new Stops(module);
    for (const region of module.collect(acc.ComputeRegionOp)) {
      const { inputArgs, launchArgs } = region.fields;
      inputArgs.forEach((input, at) => {
        const variable = region.body.arguments[launchArgs.length + at];
        const entry = sharingEntry(input);
        if (!entry || !mayChange(variable)) return;
        const name = variableName(input);
        if (requireMemory(input).isAllocatable?.(input))
          check(stops, region, variable, `has allocated or deallocated '${name}', which it shares with the host`);
        // If there are several threads, each has its own copy of the pointer, and can use it only for itself.
        else if (launchArgs.length === 0 && isMeantToLast(entry, variable))
          check(stops, region, variable, `has given '${name}' another target, which nothing after it would see`);
      });
    }
    if (!options["shared-memory"]) for (const routine of deviceRoutines(module)) checkGlobals(routine, diagnostics);
  },
});

function sharingEntry(input: Value): acc.EntryOp | undefined {
  const entry = input.definingOp;
  if (!acc.isEntryOp(entry) || entry.definition === acc.entryOps.firstprivate_map || !fir.isBoxAddress(input.type))
    return undefined;
  return entry.fields.recipe === undefined && !requireMemory(input).mayBeAbsent?.(entry.fields.var) ? entry : undefined;
}

/**
 * Whether a pointer's new target is meant to outlast the kernel: the pointer stays on the device, or the kernel sets it
 * and never reads it.
 */
function isMeantToLast(entry: acc.EntryOp, parameter: Value): boolean {
  const isOfDataDirective = (user: Operation): boolean =>
    acc.isEntryOp(user) &&
    !user.result.users.some((each) => each.is(acc.KernelEnvironmentOp) || each.is(acc.ComputeRegionOp));
  return (
    entry.definition === acc.entryOps.present ||
    entry.fields.var.users.some(isOfDataDirective) ||
    parameter.uses.every(({ owner, field }) => field === owner.definition.roles.writes)
  );
}

/**
 * Refuses a routine that sets a global pointer. It would set the device's descriptor, whereas kernels read the host's.
 */
function checkGlobals(routine: Operation, diagnostics: Diagnostics): void {
  for (const store of routine.collect(fir.StoreOp)) {
    const { memref } = store.fields;
    const { root, whole } = trace(memref);
    const isPointer = fir.isBoxAddress(memref.type) && !requireMemory(memref).isAllocatable?.(memref);
    if (isPointer && whole && addressedSymbol(root.definingOp) !== undefined)
      diagnostics.unsupported(
        spanOf(store),
        `in a routine, giving the global pointer '${variableName(memref)}' a target`,
      );
  }
}

function check(stops: Stops, region: Operation, variable: Value, change: string): void {
  const dataOf = (builder: Builder): Value => fir.addressBits(builder, fir.load(builder, variable));
  const given = dataOf(Builder.atStart(region.body, region.location));
  for (const exit of exitsOf(region.regions[0])) {
    const builder = Builder.before(exit);
    stops.when(builder, new Integers(builder).compare("ne", dataOf(builder), given), `a compute construct ${change}`);
  }
}
