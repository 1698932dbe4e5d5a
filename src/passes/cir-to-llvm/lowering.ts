/**
 * The walk that drives the conversion. It empties each block and hands its ops, in order, to their rules, which append
 * to the block being built. Values keep their CIR types until the end, since rules need their operands' signs and targets.
 */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { asVarType } from "../../hosts/flat-storage.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fields, OpDefinition } from "../../ir/definition.ts";
import { Type } from "../../ir/entity.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import { Block, type Operation, type Region, type Value } from "../../ir/operation.ts";
import { Prologue } from "../../ir/prologue.ts";
import { i1 } from "../../ir/types.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { Convention } from "./convention.ts";
import { Labels } from "./labels.ts";

type Lower<F> = (op: Operation<F>, lowering: Lowering) => void;
export type Rule = readonly [definition: unknown, lower: Lower<Fields>];
export type Rules = ReadonlyMap<unknown, Lower<Fields>>;

export function rule<F>(definition: OpDefinition<F, unknown>, lower: Lower<NoInfer<F>>): Rule {
  return [definition, (op, lowering) => lower(op.cast(definition), lowering)];
}

/** Converts the type of an SSA value. An array or a record becomes the address of a copy that nothing else writes. */
export function valueType(type: Type): Type {
  if (type === cir.bool) return i1;
  return cir.isAggregate(type) ? llvm.ptr : cir.memoryType(type);
}

/** The blocks that the terminators of CIR's regions branch to. */
export interface Exits {
  readonly yield?: Block;
  readonly break?: Block;
  readonly continue?: Block;
  /** The body of the loop whose test this is. */
  readonly repeat?: Block;
  readonly addCase?: (op: Operation, block: Block) => void;
}

/** The start of a function or acc region, where its stack memory is reserved. */
interface Frame {
  readonly prologue: Prologue;
  one?: Value;
}

/** The part of a function's state that `cir.return` needs. */
export interface FunctionContext {
  readonly name: string;
  emitReturn(value: Value | undefined): void;
}

/** The assumptions and transformations that the options allow LLVM. */
export interface Liberties {
  readonly strictAliasing: boolean;
  readonly contraction: boolean;
  readonly noSignedWrap: boolean;
}

export class Lowering {
  readonly builder: Builder;
  readonly symbols: Map<string, Operation>;
  readonly labels = new Labels();
  /** The symbols that must be kept even if nothing names them. */
  readonly retained: string[] = [];
  readonly structors = { ctors: new Map<string, number>(), dtors: new Map<string, number>() };
  /** The CIR type of each function, which outlives its conversion. */
  readonly prototypes = new Map<string, cir.Prototype>();
  /** The functions that are aliases. MLIR can call an alias only through its address. */
  readonly aliases = new Set<string>();
  segmentCount = 0;
  exits: Exits = {};
  function: FunctionContext | undefined;
  /** The op after the one being lowered. It is still CIR. */
  upcoming: Operation | undefined;
  private frame: Frame;
  private readonly replacements = new Map<Value, Value>();
  private readonly atEnd: (() => void)[] = [];

  constructor(
    readonly module: Operation,
    private readonly rules: Rules,
    readonly diagnostics: Diagnostics,
    readonly liberties: Liberties,
    readonly convention: Convention,
  ) {
    this.builder = new Builder(module.body);
    this.frame = { prologue: new Prologue(module.body) };
    this.symbols = symbolsOf(module);
    for (const [name, symbol] of this.symbols) {
      const prototype = cir.prototypeOf(symbol);
      if (prototype) this.prototypes.set(name, prototype);
      if (symbol.is(cir.FuncOp) && symbol.fields.aliasee !== undefined) this.aliases.add(name);
    }
  }

  lowerModule(): void {
    this.lowerOps(this.module.body);
    for (const finish of this.atEnd) finish();
    this.labels.finish(this.diagnostics);
    for (const [value, first] of this.replacements) {
      let replacement = first;
      for (let next = this.replacements.get(first); next; next = this.replacements.get(next)) replacement = next;
      while (value.firstUse) value.firstUse.set(replacement);
    }
    this.module.walk((op) => {
      if (op.resultCount === 1) op.result.type = valueType(op.result.type);
      else if (op.resultCount > 1) for (const result of op.results) result.type = valueType(result.type);
      if (op.regions.length === 0) return;
      for (const region of op.regions) {
        for (const block of region.blocks) for (const value of block.arguments) value.type = valueType(value.type);
      }
    });
  }

  /** Lowers a region that stays a region. `prologue` runs first, in its entry block. */
  lowerRegion(region: Region, ownsFrame: boolean, prologue?: () => void): void {
    const [entry, ...rest] = region.blocks;
    if (!entry) return;
    const { exits, frame } = this;
    this.exits = {};
    if (ownsFrame) this.frame = { prologue: new Prologue(entry) };
    region.blocks = [entry];
    this.builder.within(entry, () => {
      this.lowerOps(entry, prologue);
      this.lowerBlocks(rest);
    });
    this.exits = exits;
    this.frame = frame;
  }

  /** Lowers one of CIR's regions into the region being built, starting in the current block. */
  inline(region: Region, exits: Exits): void {
    const { blocks } = region;
    const outer = this.exits;
    this.exits = { ...outer, ...exits };
    region.blocks = [];
    if (blocks.length > 0) this.lowerOps(blocks[0]);
    else this.jump(known(exits.yield, "the block after an empty region"));
    if (blocks.length > 1) this.lowerBlocks(blocks.slice(1));
    this.exits = outer;
  }

  private lowerBlocks(blocks: readonly Block[]): void {
    for (const block of blocks) {
      this.start(block);
      this.lowerOps(block);
    }
  }

  private lowerOps(block: Block, prologue?: () => void): void {
    let op = block.first;
    block.first = undefined;
    block.last = undefined;
    prologue?.();
    while (op) {
      const next: Operation | undefined = op.next;
      this.upcoming = next;
      op.block = undefined;
      op.previous = undefined;
      op.next = undefined;
      this.builder.location = op.location;
      const lower = this.rules.get(op.definition);
      if (lower) lower(op, this);
      else this.keep(op);
      op = next;
    }
  }

  /** Keeps an op of another dialect. */
  keep(op: Operation): void {
    const { dialect } = op.definition;
    if (dialect === "cir") this.error(op, `'${op.name}' cannot be converted`);
    for (const { name } of op.definition.properties) {
      const value = op.fields[name];
      if (!(value instanceof Type)) continue;
      const type = cir.memoryType(value);
      op.set({ [name]: name === "varType" ? asVarType(type) : type });
    }
    this.builder.insert(op);
    const ownsFrame = op.has("isolated") || (dialect === "acc" && !op.has("atomic"));
    for (const region of op.regions) this.lowerRegion(region, ownsFrame);
  }

  become<F, G, I>(op: Operation<F>, definition: OpDefinition<G, I>, fields: NoInfer<I>): void {
    op.become(definition, fields);
    this.builder.insert(op.untyped);
  }

  /** Drops an op, and gives the uses of its results to other values. */
  replace<F>(op: Operation<F>, ...values: Value[]): void {
    for (let at = 0; at < values.length; at++) this.substitute(op.results[at], values[at]);
    op.erase();
  }

  substitute(value: Value, replacement: Value): void {
    this.replacements.set(value, replacement);
  }

  /** Appends a block to the current region and moves the builder there. */
  start(block = new Block()): Block {
    this.builder.moveTo(this.builder.block.parentRegion.append(block));
    return block;
  }

  jump(dest: Block, destOperands?: readonly Value[]): void {
    this.builder.create(llvm.BrOp, { dest, destOperands });
  }

  /** Branches to a new block and moves the builder there. */
  enter(block: Block): void {
    this.jump(block);
    this.start(block);
  }

  /** Runs `make` among the fixed-size allocations of the frame. It is given the constant one. */
  reserve<T>(make: (one: Value) => T): T {
    const { frame, builder } = this;
    return frame.prologue.extend(builder, () => {
      frame.one ??= llvm.constant(builder, 1);
      return make(frame.one);
    });
  }

  /** Allocates stack memory for a value of a CIR type. */
  temporary(type: Type): Value {
    const fields = { elem_type: cir.memoryType(type), alignment: Math.max(cir.alignmentOf(type), 8) };
    return this.reserve((arraySize) => this.builder.value(llvm.AllocaOp, { arraySize, ...fields }));
  }

  copy(dst: Value, src: Value, type: Type, isVolatile = false): Operation {
    const len = llvm.constant(this.builder, cir.sizeOf(type));
    return this.builder.create(llvm.MemcpyOp, { dst, src, len, isVolatile }).untyped;
  }

  /** Calls a C function. The call is made last, once any declaration that the program has of it is converted. */
  callLibrary(name: string, result: Type, values: readonly Value[]): Value {
    const type = llvm.functionType(
      result,
      values.map((value) => valueType(value.type)),
    );
    const results = result === llvm.voidType ? [] : [result];
    const call = this.builder.create(llvm.CallOp, { callee: name, callee_operands: values }, results).untyped;
    this.atEnd.push(() => {
      const existing = this.symbols.get(name);
      const value = llvm.callLibrary(Builder.before(call), this.module, existing, [name, type], values);
      if (!existing) this.symbols.set(name, this.module.body.lastOp);
      if (value) this.substitute(call.result, value);
      call.erase();
    });
    return call.result;
  }

  error<F>(op: Operation<F>, message: string): void {
    this.diagnostics.error("invalid-ir", op.location ?? spanOf(this.module), message);
  }
}
