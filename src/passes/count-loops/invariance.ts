/** Decides whether the bounds of a loop nest can be computed once, before the nest starts. */
import { loadedAddress } from "../../ir/meaning.ts";
import type { Operation } from "../../ir/operation.ts";
import { isDefinedWithin, trace, variableOf } from "../analysis/accesses.ts";
import type { Effect, Effects } from "../analysis/effects.ts";
import { Footprint } from "../analysis/footprint.ts";
import { usesFromOutside } from "../analysis/variables.ts";
import type { Header } from "./header.ts";

/** Returns the header ops that the nest runs repeatedly, and that run only once when the nest is counted. */
export function hoistedOps(nest: readonly Header[]): Operation[] {
  return nest.flatMap(({ setup, repeated }, level) => (level === 0 ? repeated : [...setup, ...repeated]));
}

/**
 * Whether computing the bounds once gives the same iterations. That needs bounds without side effects, and a body that
 * changes neither the counters nor anything that the bounds read, even through an alias. A directive that calls the
 * iterations independent promises that the trip count is known beforehand. With that promise, only a direct assignment
 * to a counter, or to a variable in a bound, prevents counting.
 */
export function canBeCounted(nest: readonly Header[], isPromised: boolean, memory: Effects): boolean {
  const [{ loop, scope }] = nest;
  const hoisted = hoistedOps(nest);
  const inHeaders = new Set<Operation>(hoisted);
  const isHoisted = (op: Operation | undefined): boolean =>
    op !== undefined && (inHeaders.has(op) || op.closest((outer) => inHeaders.has(outer)) !== undefined);
  const counters = new Set(nest.map(({ variable }) => variable));
  if (counters.size < nest.length) return false;
  const inputs = hoisted.flatMap((op) => [...op.operands, ...usesFromOutside(op).keys()]);
  if (inputs.some((value) => isDefinedWithin(value, loop) && !isHoisted(value.definingOp))) return false;

  const steppers = new Set<Operation | undefined>(
    nest.flatMap((each) => [each.start, each.loop.regions[2].blocks[0].last?.previous]),
  );
  const counts = (op: Operation): boolean =>
    !(isPromised && (loadedAddress(op) ?? op.definition.roles.callee)) && !isHoisted(op) && !steppers.has(op);
  const inBody = memory.within(loop, counts);
  const inBounds = hoisted
    .flatMap((op) => memory.throughout(op))
    .filter((effect) => !isTemporary(effect, scope, isHoisted));
  const isAssignment = ({ op, address, writes }: Effect): boolean =>
    writes && address !== undefined && op.definition.roles.callee === undefined && trace(address).whole;
  const assigned = new Set(
    inBody.flatMap((effect) => (effect.address && isAssignment(effect) ? variableOf(effect.address) : [])),
  );
  const isNamedBy = (effect: Effect, variables: ReadonlySet<unknown>): boolean =>
    effect.address !== undefined && variables.has(variableOf(effect.address));
  if ([...counters].some((counter) => assigned.has(counter))) return false;
  if (inBounds.some((effect) => isAssignment(effect) || isNamedBy(effect, assigned) || isNamedBy(effect, counters)))
    return false;
  if (isPromised) return true;

  // The counter becomes private, so the body may not even read it through an alias.
  const steps = nest.map(({ start }) => memory.at(start, start.fields.addr, true));
  const unnamed = Footprint.of(
    [...inBody, ...inBounds].filter((effect) => effect.writes || !isNamedBy(effect, counters)),
  );
  const changes = Footprint.ofWrites(inBody);
  const isSteady = (effect: Effect): boolean =>
    !effect.writes && ((effect.address !== undefined && memory.isConstant(effect)) || !changes.overlap(effect));
  return inBounds.every(isSteady) && !steps.some((step) => unnamed.overlap(step));
}

/** Whether an effect is on a variable that only the headers use, such as one that a reference is bound to. */
function isTemporary({ address }: Effect, scope: Operation, isHoisted: (op: Operation) => boolean): boolean {
  const root = address && trace(address).root;
  return root?.definingOp?.has("alloca") === true && isDefinedWithin(root, scope) && root.users.every(isHoisted);
}
