/**
 * The routes that code takes from a variable through the pointers and descriptors in its data, as in `fleet[k].salt[i]`.
 * They are followed into the procedures that it calls, and through local variables. A route may be missed, and one that
 * is found need not be taken.
 */
import { memoryOf, type Move } from "../../hosts/index.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { calledSymbol, isVariable } from "./variables.ts";

/** A place that code reaches. Equal routes from one variable come to the same object. */
export class Place {
  readonly next = new Map<unknown, Place>();
  /** Whether code may read or write here, and whether it may write. */
  used = false;
  written = false;
  readonly depth: number;

  constructor(
    readonly move?: Move,
    readonly previous?: Place,
  ) {
    this.depth = previous ? previous.depth + 1 : 0;
  }

  after(moves: readonly Move[]): Place {
    return moves.reduce<Place>((place, move) => place.afterOne(move), this);
  }

  private afterOne(move: Move): Place {
    const key = move.kind === "element" && move.index ? move.index : JSON.stringify(move);
    const place = this.next.get(key) ?? new Place(move, this);
    this.next.set(key, place);
    return place;
  }
}

/** Where a value is kept in local memory, as an offset from the address at hand. That address may be kept too. */
interface Cell {
  readonly offset: number;
  readonly holds: Cell | undefined;
}

interface Copy {
  /** Of the place in the copy, if that is constant. */
  readonly offset: number | undefined;
  /** The offsets that were given other values before anything read them. */
  readonly replaced: readonly number[];
}

/** A value that is the address of a place, or else of local memory which holds that. It may be an integer for a while. */
interface Finding {
  readonly value: Value;
  readonly place: Place;
  readonly cell?: Cell;
  /** Set if the place's data has been copied to a local variable, and this leads into that. */
  readonly copy?: Copy;
  /** The calls that it has been followed into, outermost first. */
  readonly calls: readonly Operation[];
}

/** These bound the work for code that walks a list or a tree. */
const LONGEST_ROUTE = 32;
const MOST_FINDINGS_FOR_A_VALUE = 64;

type BodyOf = (callee: string) => Block | undefined;

/** Gives the variable's own place, from which the others hang. */
export function routesFrom(variable: Value, uses: readonly Use[], bodyOf: BodyOf): Place {
  const root = new Place();
  const tracer = new Tracer(bodyOf);
  const place = root.after(memoryOf(variable)?.movesInto?.(variable) ?? []);
  for (const use of uses) tracer.follow(use, { value: variable, place, calls: [] });
  tracer.finish();
  return root;
}

class Tracer {
  private readonly pending: Finding[] = [];
  private readonly seen = new Map<Value, Finding[]>();

  constructor(private readonly bodyOf: BodyOf) {}

  finish(): void {
    for (const finding of this.pending) for (const use of finding.value.uses) this.follow(use, finding);
  }

  follow(use: Use, finding: Finding): void {
    const { owner, field } = use;
    const { roles } = owner.definition;
    const { value, cell, calls } = finding;
    if (isVariable(value) && (field === roles.viewOf || field === roles.partOf)) return this.derive(owner, finding);
    if (field === roles.reads) return this.read(owner, finding);
    if (field === roles.stored) {
      if (!this.keep(operandIn(owner, "writes"), { ...finding, cell: { offset: 0, holds: cell } })) escape(finding);
      return;
    }
    const callee = calledSymbol(owner);
    const parameter = callee === undefined ? undefined : this.bodyOf(callee)?.arguments[owner.uses.indexOf(use)];
    if (parameter) return this.add({ ...finding, value: parameter, calls: [...calls, owner] });
    const isReturned = owner.has("terminator") && owner.successors.length === 0 && owner.parent?.has("function");
    const [result] = (isReturned && calls.at(-1)?.results) || [];
    if (result) return this.add({ ...finding, value: result, calls: calls.slice(0, -1) });
    if (!owner.has("pure") && !(cell && field === roles.writes)) escape(finding);
  }

  private derive(op: Operation, finding: Finding): void {
    const { value, place, cell, copy } = finding;
    const moves = movesOf(op, value);
    const offset = moves && constantOffset(moves);
    const inCopy = copy?.offset === undefined || offset === undefined ? undefined : copy.offset + offset;
    for (const result of op.results.filter(isVariable)) {
      if (!cell && moves)
        this.add({ ...finding, value: result, place: place.after(moves), copy: copy && { ...copy, offset: inCopy } });
      if (cell && offset !== undefined)
        this.add({ ...finding, value: result, cell: { ...cell, offset: cell.offset - offset } });
    }
    if (!cell && !moves) escape(finding);
  }

  private read(op: Operation, finding: Finding): void {
    const { value, place, cell, copy, calls } = finding;
    const target = operandIn(op, "writes");
    if (!cell) place.used = true;
    if (target === value && !cell) return escape(finding);
    if (target) return this.copy(op, target, finding);
    if (!loadedAddress(op)) return;
    if (cell) return cell.offset === 0 ? this.add({ ...finding, value: op.result, cell: cell.holds }) : undefined;
    const isReplaced = copy?.offset !== undefined && copy.replaced.includes(copy.offset);
    const move = isReplaced ? undefined : memoryOf(value)?.moveThrough?.(op.result);
    if (move) this.add({ value: op.result, place: place.after([move]), calls });
  }

  /** A copy of a structure has the same pointers. */
  private copy(op: Operation, target: Value, finding: Finding): void {
    const { cell, copy } = finding;
    const local = localAt(target);
    if (cell && !this.keep(target, finding)) escape(finding);
    if (cell || local?.offset !== 0) return;
    const replaced = [...(copy?.offset === 0 ? copy.replaced : []), ...storedAfter(op, local.variable)];
    this.add({ ...finding, value: local.variable, copy: { offset: 0, replaced } });
  }

  /** Goes on from the local variable that an address is in, and says whether there is one. */
  private keep(address: Value | undefined, finding: Finding): boolean {
    const { cell } = finding;
    const local = localAt(address);
    if (local && cell)
      this.add({ ...finding, value: local.variable, cell: { ...cell, offset: cell.offset + local.offset } });
    return local !== undefined;
  }

  private add(finding: Finding): void {
    const known = this.seen.get(finding.value) ?? [];
    const isSame = ({ place, cell, copy, calls }: Finding): boolean =>
      place === finding.place &&
      copy?.replaced.join() === finding.copy?.replaced.join() &&
      calls.at(-1) === finding.calls.at(-1) &&
      isSameCell(cell, finding.cell);
    if (known.some(isSame)) return;
    if (finding.place.depth > LONGEST_ROUTE || known.length >= MOST_FINDINGS_FOR_A_VALUE) {
      return escape(finding);
    }
    this.seen.set(finding.value, [...known, finding]);
    this.pending.push(finding);
  }
}

/** Notes that code may do anything with a place. */
function escape({ value, place, copy }: Finding): void {
  if (!isVariable(value)) return;
  place.used = true;
  place.written ||= !copy;
}

/** The local variable that an address is at a constant offset in. */
function localAt(address: Value | undefined): { variable: Value; offset: number } | undefined {
  let offset = 0;
  let op = address?.definingOp;
  while (op && !op.has("alloca")) {
    const whole = operandIn(op, "viewOf") ?? operandIn(op, "partOf");
    const moves = whole && movesOf(op, whole);
    const further = moves && constantOffset(moves);
    op = further === undefined ? undefined : whole?.definingOp;
    offset += further ?? 0;
  }
  return op && { variable: op.result, offset };
}

/** The offsets in a local variable that the ops after one store to, up to any that might read it. */
function storedAfter(first: Operation, variable: Value): number[] {
  const offsets: number[] = [];
  for (let op = first.next; op; op = op.next) {
    const [read, written] = [operandIn(op, "reads"), operandIn(op, "writes")].map(localAt);
    if (op.regions.length > 0 || op.definition.roles.callee || read?.variable === variable) break;
    if (written?.variable === variable) offsets.push(written.offset);
  }
  return offsets;
}

function isSameCell(a: Cell | undefined, b: Cell | undefined): boolean {
  return a && b ? a.offset === b.offset && isSameCell(a.holds, b.holds) : a === b;
}

function movesOf(op: Operation, operand: Value): readonly Move[] | undefined {
  return op.definition.roles.partOf ? memoryOf(operand)?.movesOf?.(op) : [];
}

function constantOffset(moves: readonly Move[]): number | undefined {
  const offsets = moves.flatMap((move) => (move.kind === "part" ? move.offset : []));
  return offsets.length === moves.length ? offsets.reduce((sum, offset) => sum + offset, 0) : undefined;
}
