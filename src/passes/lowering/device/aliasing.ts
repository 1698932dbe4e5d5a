/** Tells LLVM which of a kernel's arrays cannot overlap. It cannot see that for itself, once they come from one block of arguments. */
import * as acc from "../../../dialects/acc/index.ts";
import { boolConstant } from "../../../dialects/arith.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { isPointerLike } from "../../../ir/types.ts";
import { append, Interned } from "../../../source/maps.ts";
import { isDefinedWithin, makesStorage, trace } from "../../analysis/accesses.ts";
import { definedCallee } from "../../analysis/callees.ts";
import type { Effect, Effects, PlacedEffect } from "../../analysis/effects.ts";
import { inputFor, overlapping } from "../../analysis/origins.ts";
import { isDescriptorAddress, onlyRead } from "../../analysis/variables.ts";
import type { Kernel } from "./host-values.ts";

/** LLVM looks through them all for each question that it asks. */
const MOST_FACTS = 256;

/** The names of the Fortran components that lead to an address, outermost first. C's members may be overrun, and give none. */
function componentsOf(address: Value): string[] {
  const steps = trace(address).chain.flatMap(({ definingOp: op }) => op?.definition.meaning.steps?.(op) ?? []);
  return steps
    .flatMap((step) => (step.kind === "member" && typeof step.member === "string" ? step.member : []))
    .reverse();
}

/** Whether an address is found through a descriptor in an array's element, and so lies outside the array. */
function leavesElement(address: Value, elements: ReadonlyMap<Operation, Value>): boolean {
  const { chain } = trace(address);
  const end = chain.findLastIndex(({ definingOp }) => definingOp && elements.has(definingOp));
  return chain.slice(0, end).some(({ definingOp }) => loadedAddress(definingOp));
}

/** The memory that a kernel reaches through one of its parameters, by one of each kind of its effects there. */
interface Reached {
  readonly effects: readonly PlacedEffect[];
  readonly isWritten: boolean;
}

export interface Knowledge {
  /** The new parameter through which each of some ops' results will be reached. */
  readonly standIns?: ReadonlyMap<Operation, Value>;
  /** Parameters that lead to different memory, if either is written. They are stand-ins, or of different families. */
  readonly apart?: readonly Value[];
}

/** What is known of a kernel's memory. It is worked out at once, so the kernel's code may change afterwards. */
export class Separation {
  /** One of each kind, less those on the kernel's own variables. */
  private readonly writes: readonly Effect[];
  private readonly reached = new Map<Value, Reached>();
  private readonly components = new Interned((effect: PlacedEffect) => componentsOf(effect.address));
  private readonly onlyReadParameters = new Set<Value>();
  /** For an effect, the one of the parameters that are apart through which it is made. */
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
      origin !== undefined && makesStorage(origin.root.definingOp) && isDefinedWithin(origin.root, kernel);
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

  /** Whether two effects may be on the same bytes. */
  mayMeet(first: Effect, second: Effect, byType = true): boolean {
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
    const isSafe = (read: Effect): boolean => !this.writes.some((write) => this.mayMeet(read, write));
    return this.onlyReadParameters.has(parameter) && reached.effects.every(isSafe);
  }

  /** Puts the facts about these parameters at the kernel's start. */
  state(parameters: readonly Value[] = this.kernel.body.arguments): void {
    const builder = Builder.atStart(this.kernel.body, this.kernel.location);
    const starts = new Interned((parameter: Value) => memoryOf(parameter)!.originOf(builder, parameter));
    for (const pair of this.separatePairs(parameters.filter((each) => this.isArray(each)))) {
      const bundle = {
        op_bundle_operands: pair.map((parameter) => starts.of(parameter)),
        op_bundle_sizes: [2],
        op_bundle_tags: ["separate_storage"],
      };
      builder.create(llvm.AssumeOp, { cond: boolConstant(builder, true), ...bundle });
    }
  }

  /** How many facts `state` has to tell. */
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
        const [first, second] = [this.reached.get(left)!, this.reached.get(right)!];
        const mayMeet = (effect: Effect): boolean => second.effects.some((other) => this.mayMeet(effect, other, false));
        if ((first.isWritten || second.isWritten) && !first.effects.some(mayMeet)) pairs.push([left, right]);
      }
    }
    return pairs.slice(0, MOST_FACTS);
  }

  /** Keeps one of the effects that `mayMeet` cannot tell apart. */
  private distinct<E extends Effect>(effects: readonly E[]): E[] {
    const ids = new Map<unknown, number>();
    const idOf = (part: unknown): number => ids.get(part) ?? ids.set(part, ids.size).size - 1;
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
