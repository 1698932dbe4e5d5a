/**
 * Maps what a compute construct reaches through the members of its variables, where no clause does. Each path through
 * pointers becomes an `acc.attach` of the variable, whose bounds are the steps. runtime/abi.h says what a step is.
 *
 *                                                  %m = acc.attach varPtr(%s) bounds(<the step to s.p>)
 *     acc.parallel dataOperands(%s) {        ->    acc.parallel dataOperands(%s, %m) {
 *       ... s.p[i] ...                               ... s.p[i] ...
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import { hostOf, type Move } from "../../hosts/index.ts";
import { IntegerAttr, unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Block, Operation, Value } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import { remembered } from "../../source/maps.ts";
import { routesFrom, type Place } from "../analysis/routes.ts";
import { onlyRead, variableName } from "../analysis/variables.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { entriesOf, visibleDefault } from "../analysis/visible-clauses.ts";
import { stepBits } from "../lowering/abi.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";

/** This attribute marks an `acc.attach` whose bounds are the steps of a path, from first to last. */
export const PATH = "acc.path";
/** This attribute on the bounds of a path holds the step's bits. */
export const STEP = "acc.step";

interface Step {
  readonly bits: number;
  readonly lower: Term;
  readonly extent: Term;
  readonly stride: number;
}

export const implicitMembers = definePass("acc-implicit-members", {
  summary:
    "Copies the allocatable components that a compute construct uses, and attaches the pointer members that it follows.",
  description: `It runs after \`acc-implicit-data\`, and gives the runtime each path through pointers and descriptors as the bounds of an
\`acc.attach\`. The runtime skips a member that is attached already, or that device code has changed.`,
  run(module) {
    const symbols = symbolsOf(module);
    const bodyOf = (name: string): Block | undefined => symbols.get(name)?.regions[0]?.blocks[0];
    for (const construct of computeConstructs(module)) {
      const writer = new PathWriter(construct, visibleDefault(construct) !== "present");
      for (const entry of rootsOf(construct)) {
        const uses = entry.result.uses.filter(({ owner }) => owner !== construct && construct.contains(owner));
        const { var: variable, varType } = entry.fields;
        const isPointer = hostOf(variable.type)?.category(variable, varType) === "pointer";
        const start = routesFrom(entry.result, uses, bodyOf);
        for (const end of endsOf(start, isPointer)) writer.add(entry, end);
        for (const end of measuredFrom(start))
          if (end.depth > 1 || !isPointer) writer.add(entry, end, distanceToAnchor(end));
      }
    }
  },
});

/** Returns the construct's clauses whose device copies hold the host's pointers. */
function rootsOf({ fields }: ComputeOp): EntryOp[] {
  const others = new Set<unknown>([acc.entryOps.deviceptr, acc.entryOps.nocreate, acc.entryOps.attach]);
  const mapped = entriesOf(fields.dataClauseOperands).filter(({ definition }) => !others.has(definition));
  return [...mapped, ...entriesOf(fields.firstprivateOperands).filter(({ fields }) => fields.implicit)];
}

const followsPointer = ({ move }: Place): boolean => move?.kind === "pointer" || move?.kind === "descriptor";

/** Returns the places in the same block of memory, which are reached without following a pointer. */
function within(start: Place): Place[] {
  const places = [start];
  for (const place of places) places.push(...[...place.next.values()].filter((next) => !followsPointer(next)));
  return places;
}

/** Whether code uses a member of a structure that starts at this place. */
function isStructure({ next }: Place): boolean {
  return [...next.values()].some((part) => part.move?.kind === "part" && (part.move.size === 0 || isStructure(part)));
}

/**
 * Returns the end of each route: the target of its last pointer, or the structure that a subscript selects there. The
 * variable itself needs no attaching, but if it is a pointer, a clause may name only a member of its target.
 */
function endsOf(start: Place, isPointer: boolean): Place[] {
  const places = within(start);
  // Attaching a descriptor would hide the construct's changes to it from the host. An allocatable component's
  // descriptor cannot change.
  const isKept = ({ move, previous, depth }: Place): boolean =>
    move?.kind !== "descriptor" || (move.owns && depth > 1) || !previous?.written;
  const targets = places.flatMap(({ next }) =>
    [...next.values()].filter((each) => followsPointer(each) && isKept(each)),
  );
  const further = targets.flatMap((target) => endsOf(target, isPointer));
  if (further.length > 0 || !places.some(({ used }) => used)) return further;
  const selected = [...start.next.values()].filter(({ move }) => move?.kind === "element");
  const structures = start.move?.kind === "pointer" ? [start, ...selected].filter(isStructure) : [];
  const isMember = start.depth > 1 || (start.move?.kind === "pointer" && !isPointer);
  return structures.length === 0 && isMember ? [start] : structures;
}

/**
 * Returns the targets of pointers that are subtracted or compared. Those must be all device addresses or all host
 * addresses.
 */
function measuredFrom(start: Place): Place[] {
  const places = [start];
  for (const place of places) places.push(...place.next.values());
  return places.filter(({ measures }) => measures.size > 0);
}

/**
 * Returns the distance in bytes back to the first pointer in the same structure that this one is compared with, as a
 * vector's end is compared with its start. The distance is zero if there is none.
 */
function distanceToAnchor({ previous: holder, measures }: Place): number {
  const offsetOf = ({ move }: Place): number => (move?.kind === "part" ? move.offset : Infinity);
  const isPaired = ({ next }: Place): boolean =>
    [...next.values()].some((target) => [...target.measures].some((op) => measures.has(op)));
  if (holder?.move?.kind !== "part") return 0;
  return offsetOf(holder) - Math.min(...[...(holder.previous?.next.values() ?? [])].filter(isPaired).map(offsetOf));
}

/** Returns the size of the part of a pointer's target that code accesses without a subscript. */
function accessedSize(place: Place, offset = 0): number {
  const reaches = [...place.next.values()].map((next) => {
    if (next.move?.kind !== "part") return followsPointer(next) ? offset + POINTER_SIZE : 0;
    const start = offset + next.move.offset;
    return Math.max(start + next.move.size, accessedSize(next, start));
  });
  return Math.max(0, ...reaches);
}

const POINTER_SIZE = 8;

class PathWriter {
  private readonly builder: Builder;
  private readonly math: Integers;
  private readonly cloner = new Cloner();
  private readonly written = new Map<EntryOp, Set<string>>();
  private readonly numbers = new Map<Term, number>();

  constructor(
    private readonly construct: ComputeOp,
    private readonly mayCopy: boolean,
  ) {
    this.builder = Builder.before(construct);
    this.math = new Integers(this.builder);
  }

  add(root: EntryOp, end: Place, anchor = 0): void {
    const route: Place[] = [];
    for (let place: Place | undefined = end; place?.move; place = place.previous) route.unshift(place);
    const steps = this.stepsOf(route);
    if (anchor > 0) steps.splice(-1, 1, { bits: stepBits.beside, lower: -anchor, extent: 1, stride: 0 });
    if (!this.isNew(root, steps)) return;
    const components = route.flatMap(({ move }) => (move?.kind === "part" ? (move.component ?? []) : []));
    addPath(this.construct, root, [variableName(root.result), ...components].join("%"), steps);
  }

  private isNew(root: EntryOp, steps: readonly Step[]): boolean {
    const numberOf = (term: Term): number => remembered(this.numbers, term, () => this.numbers.size);
    const key = steps.map(({ bits, lower, extent, stride }) => [bits, numberOf(lower), extent, stride]).join();
    const written = remembered(this.written, root, () => new Set());
    if (written.has(key)) return false;
    written.add(key);
    return true;
  }

  private stepsOf(route: readonly Place[]): Step[] {
    const steps: Step[] = [];
    // An allocatable is copied if only component names lead to it. A pointer may point anywhere, so its target is never
    // copied.
    let isNamed = this.mayCopy;
    route.forEach((place, at) => {
      const { move } = place;
      const last = steps.at(-1);
      const writes = followsPointer(place) && within(place).some(({ written }) => written) ? stepBits.writes : 0;
      if (move?.kind === "descriptor") {
        const copies = isNamed && move.owns && at > 0 && within(place).some(({ used }) => used) ? stepBits.copies : 0;
        isNamed &&= move.rank === 0 && (move.owns || at === 0);
        steps.push({ bits: stepBits.descriptor + writes + copies, lower: 0, extent: move.rank, stride: move.size });
      } else if (move?.kind === "pointer") {
        const stride = at === route.length - 1 && !isStructure(place) ? 0 : accessedSize(place);
        const moves = place.previous?.written ? stepBits.moves : 0;
        steps.push({ bits: stepBits.pointer + writes + moves, lower: 0, extent: 1, stride });
      } else if (move?.kind === "element") {
        isNamed = false;
        const selects = last !== undefined && route[at - 1].move?.kind === "pointer";
        if (selects) steps.pop();
        steps.push({ bits: selects ? last.bits : 0, ...this.elementsOf(move) });
      } else if (move && move.offset !== 0) {
        steps.push({ bits: 0, lower: move.offset, extent: 1, stride: 0 });
      }
    });
    return steps;
  }

  private elementsOf({ index, count = 0, stride }: Extract<Move, { kind: "element" }>): Omit<Step, "bits"> {
    if (!index || !this.isKnownToHost(index)) return { lower: 0, extent: count, stride };
    return { lower: this.math.multiply(this.onHost(index), stride), extent: 1, stride };
  }

  /** Returns the implicit clause of the scalar that an op loads, if the construct does not change that scalar. */
  private scalarLoadedBy(op: Operation): EntryOp | undefined {
    const entry = loadedAddress(op)?.definingOp;
    if (!acc.isEntryOp(entry) || !entry.fields.implicit || this.construct.contains(entry)) return undefined;
    const { var: variable, varType } = entry.fields;
    const uses = entry.result.uses.filter(({ owner }) => owner !== this.construct && !acc.isExitOp(owner));
    return hostOf(variable.type)?.category(variable, varType) === "scalar" && onlyRead(uses) ? entry : undefined;
  }

  /**
   * Whether the host can compute a value before the construct. All operands but the first must be constants, so that no
   * division can trap.
   */
  private isKnownToHost(value: Value): boolean {
    const op = value.definingOp;
    if (value.constant !== undefined) return true;
    if (!op || !this.construct.contains(op)) return false;
    if (this.scalarLoadedBy(op)) return true;
    const [first, ...others] = op.operands;
    const isSimple = op.has("pure") && op.regions.length === 0 && others.every(({ constant }) => constant);
    return isSimple && first !== undefined && this.isKnownToHost(first);
  }

  private onHost(value: Value): Value {
    const op = value.definingOp;
    if (!op || this.cloner.values.has(value)) return this.cloner.lookup(value);
    const scalar = this.scalarLoadedBy(op);
    if (scalar) this.cloner.values.set(scalar.result, scalar.fields.var);
    else for (const operand of op.operands) this.onHost(operand);
    this.builder.insert(this.cloner.op(op));
    return this.cloner.lookup(value);
  }
}

/** Adds a path to a construct. The steps start from the variable of `root`. */
export function addPath(construct: ComputeOp, root: EntryOp, name: string, steps: readonly Step[]): void {
  const builder = Builder.before(construct);
  const math = new Integers(builder);
  const bounds = steps.map(({ bits, lower, extent, stride }) => {
    const fields = { lowerbound: math.of(lower), extent: math.of(extent), stride: math.of(stride) };
    const op = builder.create(acc.BoundsOp, { ...fields, strideInBytes: true });
    if (bits !== 0) op.setAttribute(STEP, IntegerAttr.get({ value: BigInt(bits), type: i64 }));
    return op.result;
  });
  const { var: variable, varType } = root.fields;
  const shared = { name, implicit: true, dataClause: "acc_attach" } as const;
  const entry = builder.create(acc.entryOps.attach, { ...shared, var: variable, varType, bounds });
  entry.setAttribute(PATH, unit);
  appendOperands(construct, "dataClauseOperands", [entry.result]);
  Builder.after(construct).create(acc.exitOps.detach, { ...shared, accVar: entry.result });
}
