/**
 * Finds the routes that code takes from a variable through the pointers and descriptors in its data, as in
 * `fleet[k].salt[i]`.
 *
 * A worklist follows each address forwards through its uses, into callees and through local variables, and builds a
 * tree of the places that are reached. The result is an estimate, not a proof: a route may be missed, and one that is
 * found need not be taken at run time.
 */
import * as llvm from "../../dialects/llvm/index.ts";
import { memoryOf, type Move } from "../../hosts/index.ts";
import { arithmeticOf, loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { onlyInspects } from "./accesses.ts";
import { calledSymbol, isVariable } from "./variables.ts";

/** A node in the tree of places that code reaches. Equal routes from one variable lead to the same node. */
export class Place {
  readonly next = new Map<unknown, Place>();
  /** Whether code may read or write here, and whether it may write. */
  used = false;
  written = false;
  /** The ops that may subtract the address of a pointer's target from another address, or compare the two. */
  readonly measures = new Set<Operation>();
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

/**
 * The position of a value in local memory, as an offset from the address being traced. `holds` is a further level of
 * indirection.
 */
interface Cell {
  readonly offset: number;
  readonly holds: Cell | undefined;
}

interface Copy {
  /** The offset of the place within the copy, if that is constant. */
  readonly offset: number | undefined;
  /** The offsets in the copy that were overwritten before anything read them. */
  readonly replaced: readonly number[];
}

/**
 * A value that is the address of a place, or the address of local memory that holds that address. It may be cast to an
 * integer on the way.
 */
interface Finding {
  readonly value: Value;
  readonly place: Place;
  readonly cell?: Cell;
  /** This is set if the place's data has been copied to a local variable, and the value points into the copy. */
  readonly copy?: Copy;
  /**
   * If the value is an array of registers that passes an argument, this is the position of the address in the array.
   */
  readonly register?: bigint;
  /** How the address entered the current function. It is undefined in the function where the search began. */
  readonly entry?: Entry;
}

/**
 * A summary of what a function does with one finding about a parameter. Every call that passes the same finding reuses
 * it.
 */
interface Entry {
  readonly callers: { readonly call: Operation; readonly entry: Entry | undefined }[];
  /** The findings that the function returns, or stores through a parameter. */
  readonly exits: { readonly finding: Finding; readonly parameter?: number }[];
}

/** These bound the work for code that walks a list or a tree. */
const LONGEST_ROUTE = 32;
const MOST_FINDINGS_FOR_A_VALUE = 64;

type BodyOf = (callee: string) => Block | undefined;

/** Traces these uses of a variable, and returns the root of the tree of places. */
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
    const { value, cell } = finding;
    if (!cell) for (const op of comparisonsBy(owner)) measure(finding.place, op);
    if (isVariable(value) && (field === roles.viewOf || field === roles.partOf)) return this.derive(owner, finding);
    if (field === roles.reads) return this.read(owner, finding);
    if (field === roles.stored) {
      if (!this.followStore(operandIn(owner, "writes"), { ...finding, cell: { offset: 0, holds: cell } }))
        escape(finding);
      return;
    }
    const callee = calledSymbol(owner);
    const parameter = callee === undefined ? undefined : this.bodyOf(callee)?.arguments[owner.uses.indexOf(use)];
    if (parameter) return this.enter(parameter, owner, finding);
    const isReturned = owner.has("terminator") && owner.successors.length === 0 && owner.parent?.has("function");
    if (isReturned && finding.entry) return this.leave(finding.entry, { finding });
    if (packsRegisters(owner)) return this.repack(owner, finding);
    if (forwardsOperand(owner, value)) return this.add({ ...finding, value: owner.result });
    if (!owner.has("pure") && !(cell && field === roles.writes)) escape(finding);
  }

  private repack(op: Operation, finding: Finding): void {
    const { value, register } = finding;
    if (op.is(llvm.InsertValueOp)) {
      const position = op.fields.value === value ? op.fields.position[0] : register;
      this.add({ ...finding, value: op.result, register: position });
    } else if (op.is(llvm.ExtractValueOp) && op.fields.position[0] === register) {
      this.add({ ...finding, value: op.result, register: undefined });
    }
  }

  private enter(parameter: Value, call: Operation, finding: Finding): void {
    const known = this.seen.get(parameter)?.find((other) => isSameFinding(other, finding))?.entry;
    const entry = known ?? { callers: [], exits: [] };
    const caller = { call, entry: finding.entry };
    entry.callers.push(caller);
    if (!known) this.add({ ...finding, value: parameter, entry });
    for (const exit of [...entry.exits]) this.resume(caller, exit);
  }

  private leave(entry: Entry, exit: Entry["exits"][number]): void {
    if (entry.exits.some((other) => other.parameter === exit.parameter && isSameFinding(other.finding, exit.finding)))
      return;
    if (entry.exits.length >= MOST_FINDINGS_FOR_A_VALUE) return escape(exit.finding);
    entry.exits.push(exit);
    for (const caller of [...entry.callers]) this.resume(caller, exit);
  }

  private resume({ call, entry }: Entry["callers"][number], { finding, parameter }: Entry["exits"][number]): void {
    const [result] = call.results;
    if (parameter === undefined) return result && this.add({ ...finding, value: result, entry });
    if (!this.followStore(call.operands[parameter], { ...finding, entry })) escape(finding);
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
    const { value, place, cell, copy, entry } = finding;
    const target = operandIn(op, "writes");
    if (!cell) place.used = true;
    if (target === value && !cell) return escape(finding);
    if (target) return this.copy(op, target, finding);
    if (!loadedAddress(op)) return;
    if (cell) return cell.offset === 0 ? this.add({ ...finding, value: op.result, cell: cell.holds }) : undefined;
    const isReplaced = copy?.offset !== undefined && copy.replaced.includes(copy.offset);
    const move = isReplaced ? undefined : memoryOf(value)?.moveThrough?.(op.result);
    if (move) this.add({ value: op.result, place: place.after([move]), entry });
  }

  /** Follows a copy of a structure, which holds the same pointers as the original. */
  private copy(op: Operation, target: Value, finding: Finding): void {
    const { cell, copy } = finding;
    const local = localAt(target);
    if (cell && !this.followStore(target, finding)) escape(finding);
    if (cell || local?.offset !== 0) return;
    const replaced = [...(copy?.offset === 0 ? copy.replaced : []), ...storedAfter(op, local.variable)];
    this.add({ ...finding, value: local.variable, copy: { offset: 0, replaced } });
  }

  /**
   * Continues from the local variable that an address points into, in this function or in a caller. Returns false if
   * there can be none.
   */
  private followStore(address: Value | undefined, finding: Finding): boolean {
    const { cell, entry } = finding;
    const start = startOf(address);
    if (!start || !cell) return false;
    const moved = { ...finding, cell: { ...cell, offset: cell.offset + start.offset } };
    if (start.variable.definingOp?.has("alloca")) this.add({ ...moved, value: start.variable });
    else {
      const parameter = parameterNumber(start.variable);
      if (!entry || parameter === undefined) return false;
      this.leave(entry, { finding: moved, parameter });
    }
    return true;
  }

  private add(finding: Finding): void {
    const known = this.seen.get(finding.value) ?? [];
    if (known.some((other) => other.entry === finding.entry && isSameFinding(other, finding))) return;
    if (finding.place.depth > LONGEST_ROUTE || known.length >= MOST_FINDINGS_FOR_A_VALUE) {
      return escape(finding);
    }
    this.seen.set(finding.value, [...known, finding]);
    this.pending.push(finding);
  }
}

/** Whether an op inserts into, or extracts from, an array of registers that passes a structure. */
function packsRegisters(op: Operation): boolean {
  return (op.is(llvm.InsertValueOp) || op.is(llvm.ExtractValueOp)) && op.fields.container.type.is(llvm.ArrayType);
}

/** Whether an op's result may be or hold an operand: it chooses among addresses, or packs or unpacks a structure in registers. */
function forwardsOperand(op: Operation, operand: Value): boolean {
  if (!op.has("pure") || op.resultCount !== 1 || onlyInspects(op)) return false;
  const isStructure = ({ type }: Value): boolean => type.is(llvm.StructType);
  return isStructure(operand) || isStructure(op.result) || (isVariable(operand) && operand.type === op.result.type);
}

/** Returns the ops that subtract or compare an address that this op uses. A comparison with null does not count. */
function comparisonsBy(op: Operation): Operation[] {
  const isAddress = (operand: Value): boolean => {
    const source = operand.definingOp;
    return isVariable(operand)
      ? source?.operands.length !== 0
      : source?.operands.length === 1 && source.has("pure") && isVariable(source.operands[0]);
  };
  const isMeasure = (one: Operation): boolean =>
    (onlyInspects(one) || arithmeticOf(one)?.operator === "sub") &&
    one.operands.length === 2 &&
    one.operands.every(isAddress);
  const asNumber = op.has("pure") ? op.results.filter((result) => !isVariable(result)) : [];
  return [op, ...asNumber.flatMap(({ uses }) => uses.map(({ owner }) => owner))].filter(isMeasure);
}

function measure(place: Place | undefined, op: Operation): void {
  if (place?.move?.kind === "pointer") place.measures.add(op);
  else if (place?.move?.kind === "element") measure(place.previous, op);
}

/** Records that code may read and write a place in ways that cannot be followed. */
function escape({ value, place, copy }: Finding): void {
  if (!isVariable(value)) return;
  place.used = true;
  place.written ||= !copy;
}

interface Start {
  readonly variable: Value;
  readonly offset: number;
}

/** Returns the value of a local pointer variable, if one store sets it and nothing else can. */
function onlyValueIn(holder: Value | undefined): Value | undefined {
  const [store, ...others] = holder?.uses.filter(({ owner }) => loadedAddress(owner) !== holder) ?? [];
  const isSetOnce =
    holder?.definingOp?.has("alloca") && store && others.length === 0 && operandIn(store.owner, "writes") === holder;
  return isSetOnce ? operandIn(store.owner, "stored") : undefined;
}

/** Traces an address back through constant offsets to an allocation or a block argument. */
function startOf(address: Value | undefined): Start | undefined {
  const op = address?.definingOp;
  if (!op || op.has("alloca")) return address && { variable: address, offset: 0 };
  const whole = operandIn(op, "viewOf") ?? operandIn(op, "partOf");
  if (!whole) return startOf(onlyValueIn(loadedAddress(op)));
  const moves = movesOf(op, whole);
  const further = moves && constantOffset(moves);
  const start = further === undefined ? undefined : startOf(whole);
  return start && { ...start, offset: start.offset + (further ?? 0) };
}

/** Returns the local variable that an address points into, if the offset is constant. */
function localAt(address: Value | undefined): Start | undefined {
  const start = startOf(address);
  return start?.variable.definingOp?.has("alloca") ? start : undefined;
}

function parameterNumber(value: Value): number | undefined {
  const { block } = value;
  return block?.region?.owner?.has("function") && block === block.region.blocks[0]
    ? block.arguments.indexOf(value)
    : undefined;
}

/**
 * Returns the offsets in a local variable that are stored to after an op, up to the first op that might read the
 * variable.
 */
function storedAfter(first: Operation, variable: Value): number[] {
  const offsets: number[] = [];
  for (let op = first.next; op; op = op.next) {
    const [read, written] = [operandIn(op, "reads"), operandIn(op, "writes")].map(localAt);
    if (op.regions.length > 0 || op.definition.roles.callee || read?.variable === variable) break;
    if (written?.variable === variable) offsets.push(written.offset);
  }
  return offsets;
}

function isSameFinding(a: Finding, b: Finding): boolean {
  const isSameCopy = a.copy?.replaced.join() === b.copy?.replaced.join();
  return a.place === b.place && a.register === b.register && isSameCopy && isSameCell(a.cell, b.cell);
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
