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

/** A value that is the address of a place, or else of local memory which holds that. */
interface Finding {
  readonly value: Value;
  readonly place: Place;
  readonly cell?: Cell;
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
    const { place, cell, calls } = finding;
    if (field === roles.viewOf || field === roles.partOf) return this.derive(owner, finding);
    if (field === roles.reads) return this.read(owner, finding);
    if (field === roles.stored)
      return this.keep(operandIn(owner, "writes"), { ...finding, cell: { offset: 0, holds: cell } });
    const callee = calledSymbol(owner);
    const parameter = callee === undefined ? undefined : this.bodyOf(callee)?.arguments[owner.uses.indexOf(use)];
    if (parameter) return this.add({ value: parameter, place, cell, calls: [...calls, owner] });
    const isReturned = owner.has("terminator") && owner.successors.length === 0 && owner.parent?.has("function");
    const [result] = (isReturned && calls.at(-1)?.results) || [];
    if (result) return this.add({ value: result, place, cell, calls: calls.slice(0, -1) });
    if (!owner.has("pure") && !(cell && field === roles.writes)) place.used = place.written = true;
  }

  private derive(op: Operation, { value, place, cell, calls }: Finding): void {
    const moves = movesOf(op, value);
    const offset = moves && constantOffset(moves);
    for (const result of op.results.filter(isVariable)) {
      if (!cell && moves) this.add({ value: result, place: place.after(moves), calls });
      if (cell && offset !== undefined)
        this.add({ value: result, place, cell: { ...cell, offset: cell.offset - offset }, calls });
    }
    if (!cell && !moves) place.used = place.written = true;
  }

  private read(op: Operation, finding: Finding): void {
    const { value, place, cell, calls } = finding;
    const target = operandIn(op, "writes");
    if (!cell) place.used = true;
    if (target === value && !cell) place.written = true;
    // A copy of a structure has the same pointers.
    if (target) return this.keep(target, finding);
    if (!loadedAddress(op) || !isVariable(op.result)) return;
    if (cell) return cell.offset === 0 ? this.add({ value: op.result, place, cell: cell.holds, calls }) : undefined;
    const move = memoryOf(op.result)?.moveThrough?.(op.result);
    if (!move) return;
    this.add({ value: op.result, place: place.after([move]), calls });
  }

  /** Goes on from the local variable that an address is in. Without a cell, a copy of the place's data starts there. */
  private keep(address: Value | undefined, { place, cell, calls }: Finding): void {
    let offset = 0;
    let op = address?.definingOp;
    while (op && !op.has("alloca")) {
      const whole = operandIn(op, "viewOf") ?? operandIn(op, "partOf");
      const moves = whole && movesOf(op, whole);
      const further = moves && constantOffset(moves);
      op = further === undefined ? undefined : whole?.definingOp;
      offset += further ?? 0;
    }
    if (op && (cell || offset === 0)) {
      this.add({ value: op.result, place, cell: cell && { ...cell, offset: cell.offset + offset }, calls });
    } else if (cell) {
      place.used = place.written = true;
    }
  }

  private add(finding: Finding): void {
    const known = this.seen.get(finding.value) ?? [];
    const isSame = ({ place, cell, calls }: Finding): boolean =>
      place === finding.place && calls.at(-1) === finding.calls.at(-1) && isSameCell(cell, finding.cell);
    if (known.some(isSame)) return;
    if (finding.place.depth > LONGEST_ROUTE || known.length >= MOST_FINDINGS_FOR_A_VALUE) {
      finding.place.used = finding.place.written = true;
      return;
    }
    this.seen.set(finding.value, [...known, finding]);
    this.pending.push(finding);
  }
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
