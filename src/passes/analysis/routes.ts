/**
 * The routes that code takes from a variable through the pointers and descriptors in its data, as in `fleet[k].salt[i]`.
 * They are followed into the procedures that it calls, and through local variables. A route may be missed, and one that
 * is found need not be taken.
 */
import { memoryOf, type Move } from "../../hosts/index.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { calledSymbol, isDescriptorAddress, isVariable } from "./variables.ts";

/** A place that code reaches. Equal routes from one variable come to the same object. */
export class Place {
  readonly next = new Map<unknown, Place>();
  /** Whether code may read or write here, and whether it may write. */
  used = false;
  written = false;
  /** For a place that a pointer or a descriptor leads to: the ops that load that. */
  readonly loads = new Set<Operation>();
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
}

/** These bound the work for code that walks a list or a tree. */
const LONGEST_ROUTE = 32;
const MOST_FINDINGS_FOR_A_VALUE = 16;

type BodyOf = (callee: string) => Block | undefined;

/** Gives the variable's own place, from which the others hang. */
export function routesFrom(variable: Value, uses: readonly Use[], bodyOf: BodyOf): Place {
  const root = new Place();
  const tracer = new Tracer(bodyOf);
  const place = root.after(memoryOf(variable)?.movesInto?.(variable) ?? []);
  for (const use of uses) tracer.follow(use, { value: variable, place });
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
    const { place, cell } = finding;
    if (field === roles.viewOf || field === roles.partOf) return this.derive(owner, finding);
    if (field === roles.stored) return this.keep(operandIn(owner, "writes"), place, { offset: 0, holds: cell });
    if (field === roles.reads) return this.read(owner, finding);
    const callee = calledSymbol(owner);
    const parameter = callee === undefined ? undefined : this.bodyOf(callee)?.arguments[owner.uses.indexOf(use)];
    if (parameter) return this.add({ value: parameter, place, cell });
    if (!owner.has("pure") && !cell) place.used = place.written = true;
  }

  private derive(op: Operation, { value, place, cell }: Finding): void {
    const moves = movesOf(op, value);
    const offset = moves && constantOffset(moves);
    for (const result of op.results.filter(isVariable)) {
      if (!cell && moves) this.add({ value: result, place: place.after(moves) });
      if (cell && offset !== undefined)
        this.add({ value: result, place, cell: { ...cell, offset: cell.offset - offset } });
    }
    if (!cell && !moves) place.used = place.written = true;
  }

  private read(op: Operation, { value, place, cell }: Finding): void {
    const target = operandIn(op, "writes");
    if (!cell) place.used = true;
    if (target === value && !cell) place.written = true;
    // A copy of a structure has the same pointers.
    if (target) return this.keep(target, place, cell);
    if (!loadedAddress(op) || !isVariable(op.result)) return;
    if (cell) return cell.offset === 0 ? this.add({ value: op.result, place, cell: cell.holds }) : undefined;
    const move = memoryOf(op.result)?.moveThrough?.(op.result);
    if (!move) return;
    const next = place.after([move]);
    next.loads.add(op);
    this.add({ value: op.result, place: next });
  }

  /** Goes on from the local variable that an address is in. Without a cell, a copy of the place's data starts there. */
  private keep(address: Value | undefined, place: Place, cell: Cell | undefined): void {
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
      this.add({ value: op.result, place, cell: cell && { ...cell, offset: cell.offset + offset } });
    } else if (cell && !cell.holds && !(address && isDescriptorAddress(address))) {
      place.used = place.written = true;
    }
  }

  private add(finding: Finding): void {
    const known = this.seen.get(finding.value) ?? [];
    const isSame = ({ place, cell }: Finding): boolean => place === finding.place && isSameCell(cell, finding.cell);
    if (finding.place.depth > LONGEST_ROUTE || known.length >= MOST_FINDINGS_FOR_A_VALUE || known.some(isSame)) return;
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
