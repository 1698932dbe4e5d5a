/**
 * The routes that code takes from a variable through the pointers and descriptors in its data, as in `fleet[k].salt[i]`.
 * They are followed into the procedures that it calls, and through local variables. A route may be missed, and one that
 * is found need not be taken.
 */
import * as llvm from "../../dialects/llvm/index.ts";
import { memoryOf, type Move } from "../../hosts/index.ts";
import { arithmeticOf, loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { onlyInspects } from "./accesses.ts";
import { calledSymbol, isVariable } from "./variables.ts";

/** A place that code reaches. Equal routes from one variable come to the same object. */
export class Place {
  readonly next = new Map<unknown, Place>();
  /** Whether code may read or write here, and whether it may write. */
  used = false;
  written = false;
  /** For a pointer's target: the ops that may subtract its address from another, or compare the two. */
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
  /** Set if the value is an array of registers, which an argument is passed in: the position of the address in it. */
  readonly register?: bigint;
  /** How it came into the function that it is in, unless that is the one where the search began. */
  readonly entry?: Entry;
}

/** What a function does with one finding about a parameter. It is found once, and holds for every call that brings the same. */
interface Entry {
  readonly callers: { readonly call: Operation; readonly entry: Entry | undefined }[];
  /** What it returns, and what it stores where a parameter points. */
  readonly exits: { readonly finding: Finding; readonly parameter?: number }[];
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
    if (!cell) for (const op of measuresBy(owner)) measure(finding.place, op);
    if (isVariable(value) && (field === roles.viewOf || field === roles.partOf)) return this.derive(owner, finding);
    if (field === roles.reads) return this.read(owner, finding);
    if (field === roles.stored) {
      if (!this.keep(operandIn(owner, "writes"), { ...finding, cell: { offset: 0, holds: cell } })) escape(finding);
      return;
    }
    const callee = calledSymbol(owner);
    const parameter = callee === undefined ? undefined : this.bodyOf(callee)?.arguments[owner.uses.indexOf(use)];
    if (parameter) return this.enter(parameter, owner, finding);
    const isReturned = owner.has("terminator") && owner.successors.length === 0 && owner.parent?.has("function");
    if (isReturned && finding.entry) return this.leave(finding.entry, { finding });
    if (isInRegisters(owner)) return this.repack(owner, finding);
    if (passesOn(owner, value)) return this.add({ ...finding, value: owner.result });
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
    if (!this.keep(call.operands[parameter], { ...finding, entry })) escape(finding);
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

  /** A copy of a structure has the same pointers. */
  private copy(op: Operation, target: Value, finding: Finding): void {
    const { cell, copy } = finding;
    const local = localAt(target);
    if (cell && !this.keep(target, finding)) escape(finding);
    if (cell || local?.offset !== 0) return;
    const replaced = [...(copy?.offset === 0 ? copy.replaced : []), ...storedAfter(op, local.variable)];
    this.add({ ...finding, value: local.variable, copy: { offset: 0, replaced } });
  }

  /** Goes on from the local variable that an address is in, here or in a caller, and says whether there may be one. */
  private keep(address: Value | undefined, finding: Finding): boolean {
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

/** Whether an op puts a register into an array that passes a structure, or takes one out. */
function isInRegisters(op: Operation): boolean {
  return (op.is(llvm.InsertValueOp) || op.is(llvm.ExtractValueOp)) && op.fields.container.type.is(llvm.ArrayType);
}

/** Whether an op's result may be or hold an operand: it chooses among addresses, or packs or unpacks a structure in registers. */
function passesOn(op: Operation, operand: Value): boolean {
  if (!op.has("pure") || op.resultCount !== 1 || onlyInspects(op)) return false;
  const isStructure = ({ type }: Value): boolean => type.is(llvm.StructType);
  return isStructure(operand) || isStructure(op.result) || (isVariable(operand) && operand.type === op.result.type);
}

/** The ops that measure an address which this op is given. A comparison with null says nothing of where a pointer points. */
function measuresBy(op: Operation): Operation[] {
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

/** Notes that code may do anything with a place. */
function escape({ value, place, copy }: Finding): void {
  if (!isVariable(value)) return;
  place.used = true;
  place.written ||= !copy;
}

interface Start {
  readonly variable: Value;
  readonly offset: number;
}

/** What a local pointer always holds, if one store sets it and nothing else can. */
function onlyValueIn(holder: Value | undefined): Value | undefined {
  const [store, ...others] = holder?.uses.filter(({ owner }) => loadedAddress(owner) !== holder) ?? [];
  const isSetOnce =
    holder?.definingOp?.has("alloca") && store && others.length === 0 && operandIn(store.owner, "writes") === holder;
  return isSetOnce ? operandIn(store.owner, "stored") : undefined;
}

/** The value that an address is at a constant offset from, as far back as that can be told. */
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

/** The local variable that an address is at a constant offset in. */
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
