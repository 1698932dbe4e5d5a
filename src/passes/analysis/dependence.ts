/**
 * Proves that the iterations of a loop may run in any order, or finds the dependence that prevents the proof.
 *
 * Iterations are independent if none writes memory that another reads or writes. The proof has two steps.
 *
 * First, the accesses are grouped by the variable or loop-invariant pointer that they start from. Alias analysis must
 * show that no written group overlaps another group, so a conflict can only lie within one group.
 *
 * Second, the accesses of a group share a base, so their access paths can be compared part by part. Accesses that
 * select different members, or subscripts that differ by a nonzero constant, never meet, and are split into separate
 * sets. Each set that holds a write needs, for every loop level, a subscript that takes different values in different
 * iterations (`Subscripts.separate`). Two of its accesses then meet only within one iteration, whose order is kept. The
 * one exception is a set of atomic updates that commute.
 *
 * Whatever is not understood counts as a dependence. Each access is examined once for each part of its path, so the
 * time is linear in the size of the body.
 */
import * as acc from "../../dialects/acc/index.ts";
import type { Operation } from "../../ir/operation.ts";
import { append, Interned } from "../../source/maps.ts";
import { variableOf } from "./accesses.ts";
import { commutativeOperatorOf } from "./accumulation.ts";
import type { Effect, PlacedEffect } from "./effects.ts";
import { Footprint } from "./footprint.ts";
import type { LoopValues } from "./loop-values.ts";
import { isOwnMemory } from "./origins.ts";
import { pathOf, type Part } from "./paths.ts";
import { Subscripts, type Form } from "./subscripts.ts";
import type { Identity } from "./variables.ts";

export type Dependence =
  /** The op may do anything. */
  | { readonly kind: "opaque"; readonly op: Operation }
  /** Two effects, at least one of them a write, may be on the same memory under different names. */
  | { readonly kind: "overlap"; readonly first: Effect; readonly second: Effect }
  /** Another iteration may use the memory that this effect writes. */
  | { readonly kind: "shared"; readonly write: PlacedEffect };

interface Reference {
  readonly effect: PlacedEffect;
  readonly parts: readonly Part[];
}

/**
 * Returns a dependence between iterations of the loop's first `levels` levels, or undefined if they are independent.
 * `settled` holds the variables that are or will be privatized. They need no test, provided that nothing aliases them.
 */
export function findDependence(
  values: LoopValues,
  levels: number,
  settled: ReadonlySet<Identity>,
): Dependence | undefined {
  const { loop, memory } = values;
  const groups = new Map<unknown, Reference[]>();
  const members: [Effect, group: unknown][] = [];
  // A pointer to a settled variable has the variable's family, but must not join its group, or the overlap would be
  // missed.
  const ownGroups = new Interned<Identity, object>(() => ({}));
  for (const effect of values.effects) {
    if (!effect.address) {
      if (effect.writes) return { kind: "opaque", op: effect.op };
      members.push([effect, effect]);
    } else if (settled.has(variableOf(effect.address))) {
      members.push([effect, ownGroups.of(variableOf(effect.address))]);
    } else if (!memory.isLocal(effect, loop) && !memory.isConstant(effect)) {
      const { group, reference } = referenceTo(effect, values);
      append(groups, group, reference);
      members.push([effect, group]);
    }
  }
  const overlap = findOverlap(members);
  if (overlap) return overlap;
  const test = new ElementTest(values, levels);
  for (const references of groups.values()) {
    const write = test.sharedWrite(references, 0);
    if (write) return { kind: "shared", write };
  }
  return undefined;
}

function referenceTo(effect: PlacedEffect, values: LoopValues): { group: unknown; reference: Reference } {
  const { base, parts } = pathOf(effect, values);
  const { reach, family, root } = effect.origin;
  const number = values.numberOf(base);
  const isVariable = base === root && isOwnMemory(effect.origin);
  const pointer = number.isInvariant ? `pointer ${number.id}` : undefined;
  // Pointers of equal value share a group, wherever they were loaded from.
  const group = reach === "pointer" || reach === "parameter" ? (pointer ?? effect) : family;
  return { group, reference: { effect, parts: [{ layout: isVariable ? "variable" : pointer }, ...parts] } };
}

function findOverlap(members: readonly (readonly [Effect, unknown])[]): Dependence | undefined {
  const all = new Footprint();
  for (const [effect, group] of members) all.add(effect, group);
  for (const [first, group] of members) {
    const second = first.writes ? all.overlap(first, group) : undefined;
    if (second) return { kind: "overlap", first, second };
  }
  return undefined;
}

/** Atomic updates that all apply one commutative operator, and whose results nothing reads, may come in any order. */
function commute(references: readonly Reference[], values: LoopValues): boolean {
  const operatorOf = ({ effect: { op } }: Reference): string | undefined =>
    op.is(acc.AtomicUpdateOp) ? commutativeOperatorOf(op, values) : undefined;
  const first = operatorOf(references[0]);
  return first !== undefined && references.every((reference) => operatorOf(reference) === first);
}

/** Drops each read whose type class no write has, such as a read of an array's descriptor. */
function withoutOtherTypes(references: readonly Reference[]): readonly Reference[] {
  const written = new Set(references.flatMap(({ effect }) => (effect.writes ? [effect.typeClass] : [])));
  if (written.has(undefined)) return references;
  return references.filter(({ effect: { typeClass } }) => typeClass === undefined || written.has(typeClass));
}

class ElementTest {
  private readonly subscripts: Subscripts;

  constructor(
    private readonly values: LoopValues,
    private readonly levels: number,
  ) {
    this.subscripts = new Subscripts(values);
  }

  /**
   * Finds a write that may conflict with an access in another iteration. The references agree in their first `depth`
   * parts.
   */
  sharedWrite(all: readonly Reference[], depth: number): PlacedEffect | undefined {
    const references = withoutOtherTypes(all);
    const write = references.find(({ effect }) => effect.writes)?.effect;
    if (!write || this.areSeparated(references, depth)) return undefined;
    const layout = references[0].parts.at(depth)?.layout;
    if (layout === undefined || references.some(({ parts }) => parts.at(depth)?.layout !== layout)) {
      return commute(references, this.values) ? undefined : write;
    }
    const offsets = this.dimensionsOf(references, depth).map((forms) => this.subscripts.offsetsOf(forms));
    const sets = new Map<string, Reference[]>();
    references.forEach((reference, at) => {
      append(sets, [reference.parts[depth].member, ...offsets.map((each) => each?.[at])].join(), reference);
    });
    for (const set of sets.values()) {
      const found = this.sharedWrite(set, depth + 1);
      if (found) return found;
    }
    return undefined;
  }

  /**
   * Whether the subscripts in the first `depth` parts prove that the references can only meet within one iteration.
   * Once two iterations are known to agree at one level, the same subscript may separate another, as it does for `j` in
   * `a[i * n + j]`.
   */
  private areSeparated(references: readonly Reference[], depth: number): boolean {
    const dimensions = Array.from({ length: depth }, (_, each) => this.dimensionsOf(references, each)).flat();
    const separated = new Set<number>();
    const separates = (level: number): boolean =>
      !separated.has(level) && dimensions.some((forms) => this.subscripts.separate(forms, level, separated));
    const levels = Array.from({ length: this.levels }, (_, level) => level);
    for (let level = levels.find(separates); level !== undefined; level = levels.find(separates)) separated.add(level);
    return separated.size === this.levels;
  }

  /**
   * Returns the references' subscripts for each dimension of a part, omitting dimensions where one is not a polynomial.
   */
  private dimensionsOf(references: readonly Reference[], depth: number): Form[][] {
    const subscripts = references[0].parts[depth].subscripts ?? [];
    return subscripts
      .map((_, dimension) => this.formsOf(references, depth, dimension))
      .filter((forms) => forms !== undefined);
  }

  private formsOf(references: readonly Reference[], depth: number, dimension: number): Form[] | undefined {
    const forms = references.map(({ parts }) => {
      const subscript = parts[depth].subscripts?.[dimension];
      return subscript && this.subscripts.formOfSum(subscript);
    });
    return forms.every((form) => form !== undefined) ? forms : undefined;
  }
}
