/**
 * Most ops differ from an earlier one only in the names of their values. So an op's text is kept as a template, with a hole for
 * each operand, and found again by all that it was made from: the op's kind, its properties and the types of its values.
 */
import { Attribute, Type } from "../entity.ts";
import { Block, Value, type Operation } from "../operation.ts";
import type { AsciiBuffer } from "./ascii-buffer.ts";

/** While a template is made, an operand's name is this byte and its position. Literals escape it. */
const HOLE = 1;
const MOST_OPERANDS = 127;
const END_OF_LIST = Symbol();

/** The ops whose descriptions start in one way. */
class Branch {
  /** Each piece of text is a start and an end in the stock, and between two pieces stands an operand's position. */
  template: number[] | undefined = undefined;
  isSeen = false;
  private lastKey: unknown = undefined;
  private last: Branch | undefined = undefined;
  private others: Map<unknown, Branch> | undefined = undefined;

  next(key: unknown): Branch {
    if (this.last !== undefined) {
      if (key === this.lastKey) return this.last;
      this.others ??= new Map([[this.lastKey, this.last]]);
    }
    let branch = this.others?.get(key);
    if (branch === undefined) {
      branch = new Branch();
      this.others?.set(key, branch);
    }
    this.lastKey = key;
    this.last = branch;
    return branch;
  }
}

/** Returns undefined for an object that is not interned, since it cannot be a key. */
function follow(branch: Branch, field: unknown): Branch | undefined {
  if (typeof field !== "object") return Object.is(field, -0) ? undefined : branch.next(field);
  if (field instanceof Value) return branch.next(field.type);
  if (field instanceof Type || field instanceof Attribute) return branch.next(field);
  if (field instanceof Block) return branch.next(field.printedName);
  if (!Array.isArray(field) || field.length > MOST_OPERANDS) return undefined;
  let inner: Branch | undefined = branch.next(field.length);
  for (let at = 0; inner && at < field.length; at++) inner = follow(inner, field[at]);
  return inner?.next(END_OF_LIST);
}

export class Templates {
  private readonly byDefinition: Branch[] = [];
  private readonly operands: Value[] = [];

  /** `writeInFull` writes an op from its name on, with its dialect unless `isShort`. */
  constructor(
    private readonly out: AsciiBuffer,
    private readonly writeInFull: (op: Operation, isShort: boolean) => void,
  ) {}

  write(op: Operation, isShort: boolean): void {
    const branch = op.regions.length === 0 && op.attributes === undefined ? this.find(op, isShort) : undefined;
    if (branch?.isSeen) branch.template ??= this.record(op, isShort);
    if (branch) branch.isSeen = true;
    if (branch?.template) this.fill(branch.template, op);
    else this.writeInFull(op, isShort);
  }

  private find(op: Operation, isShort: boolean): Branch | undefined {
    const { fields, definition } = op;
    const root = 2 * definition.id + Number(isShort);
    this.byDefinition[root] ??= new Branch();
    let branch: Branch | undefined = this.byDefinition[root];
    for (const name in fields) {
      const field = fields[name];
      if (field === undefined) continue;
      branch = follow(branch.next(name), field);
      if (branch === undefined) return undefined;
    }
    branch = branch.next(END_OF_LIST);
    return op.resultCount === 1 ? branch.next(op.result.type) : follow(branch, op.results);
  }

  /**
   * Records an op's template. Returns undefined if one value is two of the operands, whose holes could not be told
   * apart, or if the text is indented.
   */
  private record(op: Operation, isShort: boolean): number[] | undefined {
    const { out } = this;
    const { operands } = op;
    if (operands.length > MOST_OPERANDS || new Set(operands).size < operands.length) return undefined;
    const names = operands.map((operand) => operand.printedName);
    operands.forEach((operand, at) => {
      operand.printedName = String.fromCharCode(HOLE, at);
    });
    const start = out.length;
    this.writeInFull(op, isShort);
    operands.forEach((operand, at) => {
      operand.printedName = names[at];
    });
    const { begin, bytes } = out.moveToStock(start);
    if (bytes.includes("\n")) return undefined;
    const template = [begin];
    for (let at = bytes.indexOf(HOLE); at >= 0; at = bytes.indexOf(HOLE, at + 2))
      template.push(begin + at, bytes[at + 1], begin + at + 2);
    template.push(begin + bytes.length);
    return template;
  }

  private fill(template: readonly number[], op: Operation): void {
    const { out, operands } = this;
    let count = 0;
    for (let use = op.firstOperand; use; use = use.nextOperand) operands[count++] = use.value;
    out.addStock(template[0], template[1]);
    for (let at = 2; at < template.length; at += 3) {
      out.add(operands[template[at]].printedName || UNKNOWN_VALUE);
      out.addStock(template[at + 1], template[at + 2]);
    }
  }
}

export const UNKNOWN_VALUE = "<<UNKNOWN SSA VALUE>>";
