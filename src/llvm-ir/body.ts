/** The text of one function's blocks. MLIR's block arguments become `phi` instructions here. */
import * as arith from "../dialects/arith.ts";
import * as llvm from "../dialects/llvm/index.ts";
import * as scf from "../dialects/scf.ts";
import { placeOf } from "../ir/location.ts";
import { UnrealizedCastOp } from "../ir/module.ts";
import type { Block, Operation, Value } from "../ir/operation.ts";
import { tagLabel } from "./constants.ts";
import type { Context } from "./context.ts";
import type { Subprogram } from "./variables.ts";

/** A basic block of the LLVM function. */
export interface Label {
  readonly name: string;
  readonly parameters: readonly Value[];
  /** The entries of each parameter's `phi`, one for each incoming edge. */
  readonly incoming: string[][];
  text: string;
}

export class Body {
  private readonly names = new Map<Value, string>();
  private readonly labels = new Map<Block, Label>();
  private readonly written: Label[] = [];
  private count = 0;
  /** The debug location that follows each instruction of the current op. */
  private place = "";

  constructor(
    readonly context: Context,
    private readonly subprogram: Subprogram | undefined,
  ) {}

  /** The block that instructions are added to. */
  private get current(): Label {
    return this.written[this.written.length - 1];
  }

  newName(): string {
    return `%v${this.count++}`;
  }

  /** Returns a value's name, which is chosen at its first mention, since a use may come before the definition. */
  name(value: Value): string {
    let name = this.names.get(value);
    if (name === undefined) {
      const op = value.definingOp;
      const same = op && this.equalTo(op, value);
      name = same ? this.name(same) : ((op && this.context.constants.of(op)) ?? this.newName());
      this.names.set(value, name);
    }
    return name;
  }

  type(value: Value): string {
    return this.context.types.of(value.type);
  }

  readonly typed = (value: Value): string => `${this.type(value)} ${this.name(value)}`;

  /** Returns the value that a result equals, if the result needs no instruction of its own. */
  equalTo(op: Operation, result: Value): Value | undefined {
    if (op.is(arith.IndexCastOp) || op.is(arith.IndexCastUIOp) || op.is(UnrealizedCastOp)) {
      const [value] = op.operands;
      return this.type(value) === this.type(result) ? value : undefined;
    }
    if (op.regions.length === 0) return undefined;
    const position = op.results.indexOf(result);
    if (op.is(scf.ForOp)) return op.body.arguments[position + 1];
    if (op.is(scf.WhileOp)) return op.body.lastOp.operands[position + 1];
    return isStraight(op) ? op.body.lastOp.operands[position] : undefined;
  }

  moveTo(op: Operation): void {
    if (this.subprogram) this.place = this.subprogram.location(placeOf(op.location));
  }

  /** Tells a debugger of a value that has just been defined, if it stands for a variable. */
  declare(value: Value): void {
    this.subprogram?.declare(this, value);
  }

  addRecord(record: string): void {
    this.current.text += `    ${record}\n`;
  }

  add(instruction: string, result?: string): void {
    this.current.text += result ? `  ${result} = ${instruction}${this.place}\n` : `  ${instruction}${this.place}\n`;
  }

  newLabel(parameters: readonly Value[] = [], name = `b${this.count++}`): Label {
    return { name, parameters, incoming: parameters.map(() => []), text: "" };
  }

  labelOf(block: Block): Label {
    let label = this.labels.get(block);
    if (!label) {
      let op = block.first;
      while (op && !op.is(llvm.BlockTagOp)) op = op.next;
      label = this.newLabel(block.arguments, op?.is(llvm.BlockTagOp) ? tagLabel(op.fields.tag) : undefined);
      this.labels.set(block, label);
    }
    return label;
  }

  enter(label: Label): void {
    this.written.push(label);
  }

  /** Records an edge from the current block, and returns its text as an operand of the terminator. */
  edge(label: Label, given: readonly string[] = []): string {
    given.forEach((name, at) => label.incoming[at].push(`[ ${name}, %${this.current.name} ]`));
    return `label %${label.name}`;
  }

  branch(label: Label, given: readonly Value[] = []): void {
    const names = given.map((value) => this.name(value));
    this.add(`br ${this.edge(label, names)}`);
  }

  toString(): string {
    let text = "";
    for (const { name, parameters, incoming, text: instructions } of this.written) {
      text += `${name}:\n`;
      parameters.forEach((parameter, at) => {
        // A block that nothing reaches has no edges to choose among.
        const choices = incoming[at].length > 0 ? ` ${incoming[at].join(", ")}` : "";
        text += `  ${this.name(parameter)} = phi ${this.type(parameter)}${choices}\n`;
      });
      text += instructions;
    }
    return text;
  }
}

/** Whether an op only runs one block once, and so needs no basic block of its own. */
export function isStraight(op: Operation): boolean {
  return op.is(scf.ExecuteRegionOp) && op.regions[0].blocks.length === 1 && op.body.lastOp.is(scf.YieldOp);
}
