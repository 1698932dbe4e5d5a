/** The state of the function being emitted: where code goes, where variables are, and what a jump must leave. */
import * as cir from "../../dialects/cir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { Prologue } from "../../ir/prologue.ts";
import type { AccEmitter } from "../../openacc/emit/index.ts";
import { InputError } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { Span } from "../../source/text.ts";
import type { Expr, HeldExpr } from "../model/expressions.ts";
import { alignOf } from "../model/layout.ts";
import type { Stmt } from "../model/statements.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import { isReference, type Type } from "../model/types.ts";
import type { NamedScalar } from "./acc/captures.ts";
import type { Place } from "./access.ts";
import type { Rest } from "./blocks.ts";
import type { Scope } from "./jumps.ts";
import { variableAlignment, type UnitEmitter } from "./unit.ts";

/** A variable, or the path of a member or element that a clause has named. */
export type BindingKey = Variable | string;

export function unsupported({ span }: { span: Span }, what: string): never {
  throw new InputError("unsupported", span, `${what} is not supported`);
}

/**
 * The functions that dispatch on the kind of a node. They import the files that emit each kind, so those files recurse
 * through these, and no import leads back.
 */
export interface EntryPoints {
  value(f: FunctionEmitter, expr: Expr): Value;
  effects(f: FunctionEmitter, expr: Expr): void;
  place(f: FunctionEmitter, expr: Expr): Place;
  statement(f: FunctionEmitter, statement: Stmt, rest: Rest): void;
}

export class FunctionEmitter {
  /** The start of the current function or acc region, where its variables are allocated. */
  frame: Prologue;
  readonly outermostFrame: Prologue;
  /** Whether an exception may leave the code being emitted. */
  unwinds: boolean;
  exceptionSlots: readonly Value[] | undefined;
  /** The open scopes, with the innermost last. */
  readonly scopes: Scope[] = [];
  readonly held = new Map<HeldExpr, Value>();
  /**
   * The values that were computed before the current compute construct: that of `this`, and the addresses of other
   * things.
   */
  captured = new Map<BindingKey, Value>();
  /** The scalars that the enclosing `data` constructs have captured. */
  named: readonly NamedScalar[] = [];
  /** The variables and paths whose addresses the current acc region computes again at each mention. */
  substitutes: ReadonlyMap<BindingKey, () => Value> = new Map();
  /** The `this` parameter of a member function. `load` returns its value as loaded at the function's start. */
  ownThis: { readonly variable: Variable; readonly address: Value; load(): Value } | undefined;
  /** The address at which an indirect result is built. */
  resultAddress: Value | undefined;
  /** The outermost op in the current full expression that makes the code being emitted conditional. */
  conditional: Operation | undefined;
  /** Whether any member or element has been bound. */
  bindsPaths = false;
  acc: AccEmitter<Expr> | undefined;
  private readonly bindings = new Map<BindingKey, Value>();
  /** The outer binding of each name that the innermost acc region has bound. */
  private shadowed: Map<BindingKey, Value | undefined> | undefined;

  constructor(
    readonly unit: UnitEmitter,
    readonly builder: Builder,
    private readonly entryPoints: EntryPoints,
    readonly symbol?: FunctionSymbol,
  ) {
    this.outermostFrame = new Prologue(builder.block);
    this.frame = this.outermostFrame;
    this.unwinds = symbol !== undefined && unit.unwindsIn(symbol);
  }

  /** The function being emitted. Only the operands of a directive at file scope are emitted without one. */
  get function(): FunctionSymbol {
    return known(this.symbol, "the function being emitted");
  }

  value(expr: Expr): Value {
    return this.entryPoints.value(this, expr);
  }

  effects(expr: Expr): void {
    this.entryPoints.effects(this, expr);
  }

  place(expr: Expr): Place {
    return this.entryPoints.place(this, expr);
  }

  statement(statement: Stmt, rest: Rest): void {
    this.entryPoints.statement(this, statement, rest);
  }

  /** Gives the builder a node's location, and returns the builder. */
  at({ span }: { readonly span: Span }): Builder {
    this.builder.location = span;
    return this.builder;
  }

  type(type: Type): IrType {
    return this.unit.types.of(type);
  }

  /** Converts a scalar whose CIR type may differ from the one wanted, as those of pointers do. */
  fit(value: Value, type: IrType): Value {
    return cir.convert(this.builder, value, type);
  }

  addressOf(key: BindingKey): Value | undefined {
    return this.bindings.get(key);
  }

  bind(key: BindingKey, address: Value): void {
    if (this.shadowed && !this.shadowed.has(key)) this.shadowed.set(key, this.bindings.get(key));
    if (typeof key === "string") this.bindsPaths = true;
    this.bindings.set(key, address);
  }

  /** Binds a name to another object until the current acc region ends. */
  rebind(key: BindingKey, address: Value): void {
    this.substitutes = this.substitutesWithout(key);
    if (this.captured.has(key)) {
      this.captured = new Map(this.captured);
      this.captured.delete(key);
    }
    this.bind(key, typeof key !== "string" && isReference(key.type) ? this.spill(address, key.name) : address);
  }

  /**
   * Calls `emit` for the address at each mention of a name, until the current acc region ends. Within `emit`, the name
   * keeps its old meaning.
   */
  substitute(key: BindingKey, emit: () => Value): void {
    this.substitutes = new Map(this.substitutes).set(key, () => {
      const { substitutes } = this;
      this.substitutes = this.substitutesWithout(key);
      const address = emit();
      this.substitutes = substitutes;
      return address;
    });
  }

  private substitutesWithout(key: BindingKey): ReadonlyMap<BindingKey, () => Value> {
    return this.substitutes.has(key)
      ? new Map([...this.substitutes].filter(([each]) => each !== key))
      : this.substitutes;
  }

  isBoundInRegion(key: BindingKey): boolean {
    return this.shadowed?.has(key) ?? false;
  }

  /** Allocates stack memory that lasts as long as the frame. */
  allocate(allocaType: IrType, name: string, alignment?: number, init = false, frame = this.frame): Value {
    const { builder } = this;
    return frame.extend(builder, () => builder.value(cir.AllocaOp, { allocaType, name, init, alignment }));
  }

  /** Stores a value in a new variable, and returns the variable's address. */
  spill(value: Value, name: string): Value {
    const addr = this.allocate(value.type, name);
    this.builder.create(cir.StoreOp, { value, addr });
    return addr;
  }

  temporary(type: Type, name = "tmp"): Value {
    return this.allocate(this.type(type), name, alignOf(type));
  }

  /** Allocates and binds a variable of fixed size. */
  declare(variable: Variable, init: boolean): Value {
    this.at(variable);
    const address = this.allocate(
      this.type(variable.type),
      variable.name,
      variableAlignment(variable, this.unit.model.target),
      init,
    );
    this.bind(variable, address);
    return address;
  }

  /** Emits into an acc region, which has its own frame and bindings. */
  inRegion(block: Block, emit: () => void): void {
    const { frame, shadowed, captured, substitutes } = this;
    this.frame = new Prologue(block);
    this.shadowed = new Map();
    emit();
    for (const [key, outer] of this.shadowed) {
      if (outer) this.bindings.set(key, outer);
      else this.bindings.delete(key);
    }
    this.frame = frame;
    this.shadowed = shadowed;
    this.captured = captured;
    this.substitutes = substitutes;
  }

  /** Runs `emit`, and allocates the variables that it declares at the start of the builder's block. */
  inFrame(emit: () => void): void {
    const { frame } = this;
    this.frame = new Prologue(this.builder.block);
    emit();
    this.frame = frame;
  }

  /** Starts a block after a terminator. The code in it can be reached only through a label. */
  startUnreachable(): void {
    this.builder.moveTo(this.builder.block.parentRegion.append());
  }

  /** Ends the region being built with `terminate`, unless its end cannot be reached. */
  close(terminate: () => void): void {
    const { block } = this.builder;
    const { blocks } = block.parentRegion;
    if (!block.first && blocks.length > 1) blocks.pop();
    else terminate();
  }

  /** Fills one of CIR's regions. It yields the value that `emit` gives, if any. */
  fill(region: Region, emit: () => Value | undefined | void): void {
    const { builder } = this;
    builder.fill(region, [], () => {
      const value = emit();
      if (value) builder.create(cir.YieldOp, { args: [value] });
      else this.close(() => builder.create(cir.YieldOp, {}));
    });
  }
}
