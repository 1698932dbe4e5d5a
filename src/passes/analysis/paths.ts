/** Computes access paths: the members and elements that an access selects from its base, outermost first. */
import * as acc from "../../dialects/acc/index.ts";
import { memoryOf } from "../../hosts/index.ts";
import { loadedAddress, VIEW, type Step } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { trace } from "./accesses.ts";
import type { PlacedEffect } from "./effects.ts";
import type { LoopValues } from "./loop-values.ts";
import { isLoadedPointer } from "./origins.ts";
import type { Subscript } from "./subscripts.ts";
import { shapeOf } from "./variables.ts";

export interface Part {
  /**
   * Two parts of the same memory can be compared only if their layouts are equal. The layout is undefined if it varies
   * between iterations.
   */
  readonly layout: string | undefined;
  readonly member?: number | string;
  /** An undefined subscript may select any elements. */
  readonly subscripts?: readonly (Subscript | undefined)[];
}

export interface Path {
  /** The variable or the pointer that the path starts from. */
  readonly base: Value;
  readonly parts: readonly Part[];
}

interface Link {
  readonly step: Step;
  /** The address that results from the step. */
  readonly result: Value;
}

/** The greatest number of times that a pointer is followed to the value that the same iteration stored in it. */
const MOST_POINTERS = 8;

export function pathOf({ op, address }: PlacedEffect, values: LoopValues): Path {
  const chain = chainFrom(address, values);
  const links = chain.slice(0, -1).reverse().flatMap(linksTo);
  const own = op.definition.roles.partOf ? [] : (op.definition.meaning.steps?.(op) ?? []);
  for (const step of own) links.push({ step, result: address });
  const confining = memoryOf(address)?.confiningSteps;
  const count = confining
    ? confining(
        links.map(({ step }) => step),
        op,
      )
    : links.length;
  return { base: chain[chain.length - 1], parts: partsOf(links.slice(0, count), values) };
}

/**
 * Returns the address and each value that it derives from, back to a variable or to a pointer that this iteration did
 * not assign.
 */
function chainFrom(address: Value, values: LoopValues): Value[] {
  const chain: Value[] = [];
  let next: Value | undefined = address;
  for (let count = 0; next; count++) {
    const whole: readonly Value[] = trace(next).chain;
    const pointer = whole.findIndex(isLoadedPointer);
    chain.push(...(pointer < 0 ? whole : whole.slice(0, pointer + 1)));
    const load: Operation | undefined = chain[chain.length - 1].definingOp;
    next = load && pointer < 0 && count < MOST_POINTERS ? values.storedValueOf(load) : undefined;
  }
  return chain;
}

function linksTo(result: Value): Link[] {
  const op = result.definingOp;
  // A device copy, a loaded descriptor and a reloaded pointer have the same layout as their source.
  if (!op || acc.isEntryOp(op) || loadedAddress(op)) return [];
  return (op.definition.meaning.steps?.(op) ?? [VIEW]).map((step) => ({ step, result }));
}

function partsOf(links: readonly Link[], values: LoopValues): Part[] {
  const parts: Part[] = [];
  for (const { step, result } of links) {
    const last = parts.at(-1);
    if (step.kind === "member") {
      parts.push({ layout: `member of ${step.record.id}`, member: step.member });
    } else if (step.kind === "element") {
      parts.push({
        layout: `rank ${step.subscripts.length}`,
        subscripts: step.subscripts.map((each) => each && [each]),
      });
    } else if (step.kind === "offset") {
      const layout = `units of ${step.unit.id}`;
      const before = last?.layout === layout ? (parts.pop()?.subscripts?.[0] ?? []) : [];
      parts.push({ layout, subscripts: [[...before, step.count]] });
    } else if (step.kind === "sequence" && last?.subscripts) {
      // A sequence starts at one element and may include all that follow, so the subscripts say nothing more.
      return parts.slice(0, -1);
    } else {
      parts.push({ layout: viewLayout(result, values) });
    }
  }
  return parts;
}

/**
 * Returns a key that is equal for views made by the same kind of op with equal operands, apart from the viewed memory.
 */
function viewLayout(view: Value, values: LoopValues): string | undefined {
  const op = view.definingOp;
  if (!op) return undefined;
  const { viewOf, partOf } = op.definition.roles;
  const others = op.uses.filter(({ field }) => field !== viewOf && field !== partOf);
  const numbers = others.map(({ value }) => values.numberOf(value));
  if (!numbers.every(({ isInvariant }) => isInvariant)) return undefined;
  return `${shapeOf(op)}#${op.results.indexOf(view)}(${numbers.map(({ id }) => id).join()})`;
}
