/**
 * Tells LLVM which of a kernel's arrays cannot overlap. LLVM cannot see that for itself, since they all come from one
 * argument block.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { isPointerLike } from "../../../ir/types.ts";
import { append, Interned, remembered } from "../../../source/maps.ts";
import { isDefinedWithin, createsStorage, trace } from "../../analysis/accesses.ts";
import { definedCallee } from "../../analysis/callees.ts";
import type { Effect, Effects, PlacedEffect } from "../../analysis/effects.ts";
import { inputFor, overlapping } from "../../analysis/origins.ts";
import { isDescriptorAddress, onlyRead } from "../../analysis/variables.ts";
import { requireMemory } from "../../host-access.ts";
import type { Kernel } from "./host-values.ts";

/** The number of assumptions is limited, since LLVM searches all of them for each alias query. */
const MOST_FACTS = 256;

/**
 * Returns the names of the Fortran components that lead to an address, outermost first. C's members give none, since
 * code may overrun them.
 */
function componentsOf(address: Value): string[] {
  const steps = trace(address).chain.flatMap(({ definingOp: op }) => op?.definition.meaning.steps?.(op) ?? []);
  return steps
    .flatMap((step) => (step.kind === "member" && typeof step.member === "string" ? step.member : []))
    .reverse();
}

/** Whether an address is reached through a descriptor in an array's element, and so lies outside the array. */
function leavesElement(address: Value, elements: ReadonlyMap<Operation, Value>): boolean {
  const { chain } = trace(address);
  const end = chain.findLastIndex(({ definingOp }) => definingOp && elements.has(definingOp));
  return chain.slice(0, end).some(({ definingOp }) => loadedAddress(definingOp));
}

/** The memory that a kernel reaches through one parameter, with one effect of each distinct kind. */
interface Reached {
  readonly effects: readonly PlacedEffect[];
  readonly isWritten: boolean;
}

export interface Knowledge {
  /** Maps some ops to the new parameter through which their results will be reached. */
  readonly standIns?: ReadonlyMap<Operation, Value>;
  /**
   * Parameters that point to different memory if either is written. They are stand-ins, or belong to different
   * families.
   */
  readonly apart?: readonly Value[];
}

/** The aliasing facts of a kernel. The constructor computes them all, so the kernel's code may change afterwards. */
export class Separation {
  /** One write of each distinct kind, without those to the kernel's own variables. */
  private readonly writes: readonly Effect[];
  private readonly reached = new Map<Value, Reached>();
  private readonly components = new Interned((effect: PlacedEffect) => componentsOf(effect.address));
  private readonly onlyReadParameters = new Set<Value>();
  /** Maps an effect to the parameter in `apart` that it goes through, if any. */
  private readonly parts: Interned<PlacedEffect, { readonly parameter?: Value }>;

  constructor(
    private readonly kernel: Kernel,
    memory: Effects,
    { standIns = new Map(), apart = [] }: Knowledge = {},
  ) {
    const standInFor = ({ address }: PlacedEffect): Value | undefined =>
      trace(address)
        .chain.map(({ definingOp }) => definingOp && standIns.get(definingOp))
        .findLast(Boolean);
    const byFamily = new Map(standIns.size > 0 ? [] : apart.map((each) => [memory.origins.of(each).family, each]));
    this.parts = new Interned((effect) => {
      const standIn = standInFor(effect);
      const isElement = standIn && apart.includes(standIn) && !leavesElement(effect.address, standIns);
      return { parameter: isElement ? standIn : byFamily.get(effect.origin.family) };
    });
    const isOwn = ({ origin }: Effect): boolean =>
      origin !== undefined && createsStorage(origin.root.definingOp) && isDefinedWithin(origin.root, kernel);
    const effects = memory.within(kernel).filter((effect) => !isOwn(effect));
    this.writes = this.distinct(effects.filter(({ writes }) => writes));
    const groups = new Map<Value, PlacedEffect[]>();
    for (const effect of effects) {
      if (!effect.address) continue;
      const [{ root }, standIn] = [trace(effect.address), standInFor(effect)];
      if (standIn ?? inputFor(root)) append(groups, standIn ?? root, effect);
    }
    const bodyOf = (call: Operation): Operation["body"] | undefined => definedCallee(call, memory.symbols)?.body;
    const written = new Set(
      [...standIns].flatMap(([op, parameter]) => (onlyRead(op.result.uses, bodyOf) ? [] : parameter)),
    );
    for (const [parameter, own] of groups) {
      this.reached.set(parameter, { effects: this.distinct(own), isWritten: own.some(({ writes }) => writes) });
      if (!written.has(parameter) && onlyRead(parameter.uses, bodyOf)) this.onlyReadParameters.add(parameter);
    }
  }

  /** Whether two effects may touch the same bytes. */
  mayAlias(first: Effect, second: Effect, byType = true): boolean {
    if (!first.origin || !second.origin) return (first.origin ?? second.origin)?.isPublic ?? true;
    const hasTypes = byType && first.typeClass !== undefined && second.typeClass !== undefined;
    if (hasTypes && first.typeClass !== second.typeClass) return false;
    const [one, other] = [this.parts.of(first).parameter, this.parts.of(second).parameter];
    if (one && other && one !== other) return false;
    if (first.origin.family !== second.origin.family)
      return overlapping[first.origin.reach].includes(second.origin.reach);
    const [left, right] = [this.components.of(first), this.components.of(second)];
    return first.origin.reach === "pointer" || left.every((name, at) => at >= right.length || right[at] === name);
  }

  /** Whether a parameter is a plain address, and nothing writes what the kernel reads through it. */
  isUnwritten(parameter: Value): boolean {
    const reached = this.reached.get(parameter);
    if (!reached || !isPointerLike(parameter.type) || isDescriptorAddress(parameter)) return false;
    const isSafe = (read: Effect): boolean => !this.writes.some((write) => this.mayAlias(read, write));
    return this.onlyReadParameters.has(parameter) && reached.effects.every(isSafe);
  }

  /** Emits `separate_storage` assumptions about these parameters at the kernel's start. */
  state(parameters: readonly Value[] = this.kernel.body.arguments): void {
    const builder = Builder.atStart(this.kernel.body, this.kernel.location);
    const starts = new Interned((parameter: Value) => requireMemory(parameter).originOf(builder, parameter));
    for (const pair of this.separatePairs(parameters.filter((each) => this.isArray(each)))) {
      const bundle = {
        op_bundle_operands: pair.map((parameter) => starts.of(parameter)),
        op_bundle_sizes: [2],
        op_bundle_tags: ["separate_storage"],
      };
      builder.create(llvm.AssumeOp, { cond: boolConstant(builder, true), ...bundle });
    }
  }

  /** Counts the assumptions that `state` would emit. */
  factCount(): number {
    return this.separatePairs(this.kernel.body.arguments.filter((each) => this.isArray(each))).length;
  }

  private isArray(parameter: Value): boolean {
    const input = inputFor(parameter);
    const memory = memoryOf(parameter);
    if (!input || !memory || !parameter.firstUse || !this.reached.has(parameter)) return false;
    const mapping = input.definingOp;
    return !memory.mayBeAbsent?.(acc.isEntryOp(mapping) ? mapping.fields.var : input);
  }

  private separatePairs(arrays: readonly Value[]): Value[][] {
    const pairs: Value[][] = [];
    for (const [position, left] of arrays.slice(0, MOST_FACTS).entries()) {
      for (const right of arrays.slice(0, position)) {
        const [first, second] = [this.reached.get(left), this.reached.get(right)];
        if (!first || !second) continue;
        const mayAlias = (effect: Effect): boolean =>
          second.effects.some((other) => this.mayAlias(effect, other, false));
        if ((first.isWritten || second.isWritten) && !first.effects.some(mayAlias)) pairs.push([left, right]);
      }
    }
    return pairs.slice(0, MOST_FACTS);
  }

  /** Keeps one effect from each set that `mayAlias` cannot tell apart. */
  private distinct<E extends Effect>(effects: readonly E[]): E[] {
    const ids = new Map<unknown, number>();
    const idOf = (part: unknown): number => remembered(ids, part, () => ids.size);
    const keyOf = (effect: Effect): string => {
      if (!effect.origin) return "";
      const { family, reach } = effect.origin;
      return [
        idOf(reach === "pointer" ? reach : family),
        idOf(this.parts.of(effect).parameter),
        idOf(effect.typeClass),
        ...this.components.of(effect),
      ].join();
    };
    return [...new Map(effects.map((effect) => [keyOf(effect), effect])).values()];
  }
}
