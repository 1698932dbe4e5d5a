/** The state of the function being emitted: where code goes, where variables are, and what a jump must leave. */
import * as cir from "../../dialects/cir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { Prologue } from "../../ir/prologue.ts";
import type { AccEmitter } from "../../openacc/emit/index.ts";
import { InputError } from "../../source/diagnostic.ts";
import type { Span } from "../../source/text.ts";
import type { Expr, HeldExpr } from "../model/expressions.ts";
import { alignOf } from "../model/layout.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import { isReference, type Type } from "../model/types.ts";
import type { NamedScalar } from "./acc/captures.ts";
import type { Scope } from "./jumps.ts";
import { variableAlignment, type UnitEmitter } from "./unit.ts";

/** A variable, or the path of a member or element that a clause has named. */
export type BindingKey = Variable | string;

export function unsupported({ span }: { span: Span }, what: string): never {
  throw new InputError("unsupported", span, `${what} is not supported`);
}

export class FunctionEmitter {
  /** The start of the function or acc region in hand, where its variables are allocated. */
  frame: Prologue;
  readonly outermostFrame: Prologue;
  /** Whether an exception may leave the code in hand. */
  unwinds: boolean;
  exceptionSlots: readonly Value[] | undefined;
  /** Innermost last. */
  readonly scopes: Scope[] = [];
  readonly held = new Map<HeldExpr, Value>();
  /** What was found before the compute construct in hand: the value of `this`, and the addresses of other things. */
  captured = new Map<BindingKey, Value>();
  /** The scalars that the `data` constructs around the code in hand have captured. */
  named: readonly NamedScalar[] = [];
  /** What stands for a variable or a path in the acc region at hand, where each mention needs code of its own. */
  substitutes: ReadonlyMap<BindingKey, () => Value> = new Map();
  /** In a member function. `load` gives its value from the function's start. */
  ownThis: { readonly variable: Variable; readonly address: Value; load(): Value } | undefined;
  /** Where an indirect result is built. */
  resultAddress: Value | undefined;
  /** The outermost op, in the full expression in hand, that makes the code being emitted conditional. */
  conditional: Operation | undefined;
  /** Whether any member or element has been bound. */
  bindsPaths = false;
  acc: AccEmitter<Expr> | undefined;
  private readonly bindings = new Map<BindingKey, Value>();
  /** What each name that the innermost acc region has bound meant outside it. */
  private shadowed: Map<BindingKey, Value | undefined> | undefined;

  constructor(
    readonly unit: UnitEmitter,
    readonly builder: Builder,
    readonly symbol?: FunctionSymbol,
  ) {
    this.outermostFrame = new Prologue(builder.block);
    this.frame = this.outermostFrame;
    this.unwinds = symbol !== undefined && unit.unwindsIn(symbol);
  }

  /** The builder, with a node's location. */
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

  /** Makes a name mean another object, until the acc region in hand ends. */
  rebind(key: BindingKey, address: Value): void {
    this.substitutes = this.substitutesWithout(key);
    if (this.captured.has(key)) (this.captured = new Map(this.captured)).delete(key);
    this.bind(key, typeof key !== "string" && isReference(key.type) ? this.spill(address, key.name) : address);
  }

  /** Has `emit` give the address at each mention, until the acc region in hand ends. Within it, the name means what it did. */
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

  /** Stack memory that lasts as long as the frame. */
  allocate(allocaType: IrType, name: string, alignment?: number, init = false, frame = this.frame): Value {
    const { builder } = this;
    return frame.extend(builder, () => builder.value(cir.AllocaOp, { allocaType, name, init, alignment }));
  }

  /** The address of a new variable that holds a value. */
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

  /** Has the variables that `emit` declares allocated at the start of the builder's block. */
  inFrame(emit: () => void): void {
    const { frame } = this;
    this.frame = new Prologue(this.builder.block);
    emit();
    this.frame = frame;
  }

  /** Call this after a terminator. What follows can be reached only through a label. */
  startUnreachable(): void {
    this.builder.moveTo(this.builder.block.region!.append());
  }

  /** Ends the region being built with `terminate`, unless its end cannot be reached. */
  close(terminate: () => void): void {
    const { block } = this.builder;
    const { blocks } = block.region!;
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
