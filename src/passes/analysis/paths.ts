/** Describes where in some memory an access lies, as the members and elements that confine it, outermost first. */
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
  /** Two parts of the same memory can be compared only if this is equal. Undefined if it differs between iterations. */
  readonly layout: string | undefined;
  readonly member?: number | string;
  /** One that is undefined may select any elements. */
  readonly subscripts?: readonly (Subscript | undefined)[];
}

export interface Path {
  /** The variable or the pointer that it starts from. */
  readonly base: Value;
  readonly parts: readonly Part[];
}

interface Link {
  readonly step: Step;
  /** The address that the step gives. */
  readonly result: Value;
}

/** A pointer that is assigned and then used in one iteration is followed to its value, this many times at most. */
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

/** The address, and each value that it was made from, back to a variable or to a pointer that was not just assigned. */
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
  // A device copy, a descriptor that is loaded and a pointer that is read back are laid out as their source is.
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
      // It starts at one element and may take in the rest, so nothing more is known.
      return parts.slice(0, -1);
    } else {
      parts.push({ layout: viewLayout(result, values) });
    }
  }
  return parts;
}

/** Equal for views that ops of one kind make with equal operands, other than the memory itself. */
function viewLayout(view: Value, values: LoopValues): string | undefined {
  const op = view.definingOp;
  if (!op) return undefined;
  const { viewOf, partOf } = op.definition.roles;
  const others = op.uses.filter(({ field }) => field !== viewOf && field !== partOf);
  const numbers = others.map(({ value }) => values.numberOf(value));
  if (!numbers.every(({ isInvariant }) => isInvariant)) return undefined;
  return `${shapeOf(op)}#${op.results.indexOf(view)}(${numbers.map(({ id }) => id).join()})`;
}
