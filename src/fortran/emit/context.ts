/** The state of emission: `ModuleContext` for the whole module, and `Context` for one function or initializer. */
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import { firHost } from "../../hosts/fir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { InitialOf, OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { createModule } from "../../ir/module.ts";
import type { Block, Operation, Value } from "../../ir/operation.ts";
import { Prologue } from "../../ir/prologue.ts";
import { i1, index, type Signature } from "../../ir/types.ts";
import { AccModule } from "../../openacc/emit/index.ts";
import type { Budget } from "../../source/budget.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import { InputError, type Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { SourceOptions } from "../../source/options.ts";
import type { Span } from "../../source/text.ts";
import type { Expr, Procedure, Scope, StorageBlock, Variable } from "../model/index.ts";
import type { Elements, Evaluator } from "./elements.ts";
import { Types } from "./types.ts";

export type FunctionOp = ReturnType<typeof func.declareFunction>;
export type GlobalOp = OpOf<typeof fir.GlobalOp>;
type GlobalFields = Omit<InitialOf<typeof fir.GlobalOp>, "sym_name" | "symref">;

/**
 * The two functions through which the emission of expressions recurses. They are passed, not imported, since they
 * depend on nearly every module that needs them. `evaluate.ts` supplies them.
 */
export interface EntryPoints {
  expression(cx: Context, expr: Expr): Value;
  elements(cx: Context, expr: Expr, scalar: Evaluator): Elements;
}

export class ModuleContext {
  /** Whether the file's code may run under another rounding mode than the default. */
  changesRounding = false;
  readonly module = createModule();
  /** This builder appends to the module. */
  readonly builder = new Builder(this.module.body);
  readonly types = new Types();
  readonly symbols = new Map<string, Operation>();
  /** The names of the globals that hold literals, by their contents. */
  readonly literals = new Map<string, string>();
  /** The procedures mentioned so far that have `routine` directives. */
  readonly routines = new Set<Procedure>();
  readonly acc: AccModule;

  constructor(
    readonly diagnostics: Diagnostics,
    readonly options: SourceOptions,
    readonly target: CpuTarget,
    /** Whether a procedure may run on a device. */
    readonly isRoutine: (procedure: Procedure) => boolean,
    readonly budget: Budget,
    readonly entryPoints: EntryPoints,
  ) {
    this.acc = new AccModule(this.module, firHost, diagnostics);
  }

  /** Returns the function of that name, and declares it with this signature if there is none yet. */
  function(name: string, signature: Signature): FunctionOp {
    const known = this.symbols.get(name);
    if (known?.is(func.FuncOp)) return known;
    const op = func.declareFunction(this.builder, name, signature);
    this.symbols.set(name, op.untyped);
    return op;
  }

  /** The global of that name, if there is one. A function of that name is left for `checkLinkNames` to report. */
  knownGlobal(name: string): GlobalOp | undefined {
    const known = this.symbols.get(name);
    return known?.is(fir.GlobalOp) ? known : undefined;
  }

  /** Adds a global. `initial` emits its value; with neither that nor `initVal`, it is defined elsewhere. */
  global(name: string, fields: GlobalFields, initial?: (cx: Context) => Value): GlobalOp {
    const op = this.builder.create(fir.GlobalOp, { sym_name: name, symref: name, ...fields });
    this.symbols.set(name, op.untyped);
    if (initial) {
      const cx = new Context(this, op.regions[0].append(), this.builder.location);
      cx.builder.create(fir.HasValueOp, { resval: initial(cx) });
    }
    return op;
  }
}

/** The entry block of a function or of an OpenACC region. Constants and fixed-size variables go at its start. */
export class Frame {
  readonly constants = new Map<Type, Map<bigint | number | string, Value>>();
  readonly reusable = new Map<Value | string, Operation[]>();
  readonly ofConstants: Prologue;
  readonly hoisted: Prologue;

  constructor(readonly block: Block) {
    this.ofConstants = new Prologue(block);
    this.hoisted = new Prologue(block, this.ofConstants);
  }
}

/** A map whose changes can be undone. */
class Bindings<K> {
  private readonly map = new Map<K, Value | undefined>();
  private readonly undo: [K, Value | undefined][] = [];

  get mark(): number {
    return this.undo.length;
  }

  get(key: K): Value | undefined {
    return this.undo.length === 0 ? undefined : this.map.get(key);
  }

  set(key: K, value: Value | undefined): void {
    this.undo.push([key, this.map.get(key)]);
    this.map.set(key, value);
  }

  /** Hides all that is bound, until `restore`. */
  hide(): void {
    for (const [key] of this.undo.slice()) if (this.map.get(key)) this.set(key, undefined);
  }

  restore(mark: number): void {
    if (this.undo.length <= mark) return;
    for (let at = this.undo.length - 1; at >= mark; at--) this.map.set(...this.undo[at]);
    this.undo.length = mark;
  }
}

export class Context {
  readonly math: fir.Arithmetic;
  readonly types: Types;
  readonly root: Frame;
  frame: Frame;
  /** Whether the code may run on a device, which has no Fortran runtime. */
  device = false;
  /** Whether arithmetic must follow the rounding mode, and raise its flags in order. */
  followsEnvironment = false;
  /** The frame of the compute construct that the code is in. */
  computeFrame: Frame | undefined = undefined;
  /**
   * In `kernels`, this visits the one-based indices of an array in an `acc.loop`, whose iterations may run in parallel.
   */
  spread:
    ((extents: readonly Value[], independent: boolean, body: (indices: readonly Value[]) => void) => void) | undefined =
    undefined;
  /** Counts the ops so far that take stack memory of a size that is not constant. */
  stackGrowth = 0;
  /** Whether integer arithmetic may be taken not to overflow, as in a subscript. */
  noWrap = false;
  /** Whether the code is in a `where`, whose mask must not apply to the arguments of transformational functions. */
  masked = false;
  /** The procedure's own variables, and the globals that it has used so far. */
  readonly variables = new Map<Variable, Value>();
  /** What constructs and clauses temporarily make a name mean. That may be a value and not a variable. */
  readonly bindings = new Bindings<Variable>();
  /** The Cray pointees that are bound to their memory for the current compute construct. */
  readonly foundPointees = new Set<Variable>();
  /** The values of loop variables, which save loading them. */
  readonly counters = new Bindings<Variable>();
  /** Expressions that must not be evaluated again. */
  readonly evaluated = new Bindings<Expr>();
  /**
   * The components that clauses such as `use_device` have redirected to other memory. One with a guard is redirected
   * only if that is true.
   */
  members: { readonly designator: Expr; readonly entity: Value; readonly guard?: Value }[] = [];
  /** What must be emitted when the enclosing statements end, outermost first. A branch out of one emits it again. */
  readonly cleanups: (() => void)[] = [];
  /** The addresses of the host's variables, which an internal procedure takes as its last argument. */
  hostLink: Value | undefined = undefined;
  /** The procedure's scope. */
  scope: Scope | undefined = undefined;
  /** The addresses of the common blocks and equivalences that it has used so far. */
  readonly storage = new Map<StorageBlock, Value>();

  constructor(
    readonly unit: ModuleContext,
    entry: Block,
    location: Span | undefined,
    readonly builder = new Builder(entry, undefined, location),
  ) {
    this.math = new fir.Arithmetic(this.builder);
    this.types = unit.types;
    this.root = new Frame(entry);
    this.frame = this.root;
  }

  /** The span of the current statement. */
  get span(): Span {
    return known(this.builder.location, "the location of a statement");
  }

  /** Abandons the current statement with an error. */
  unsupported(what: string, span = this.span): never {
    throw new InputError("unsupported", span, `${what} is not supported`);
  }

  integer(value: number | bigint, type: Type): Value {
    const key = typeof value === "bigint" && BigInt.asIntN(32, value) === value ? Number(value) : value;
    return this.pool(type).get(key) ?? this.addConstant(type, key, arith.integerConstant, value);
  }

  index(value: number | bigint): Value {
    return this.integer(value, index);
  }

  bool(value: boolean): Value {
    return this.integer(Number(value), i1);
  }

  /** Returns a real constant. A string is a literal as MLIR writes it. */
  real(value: number | string, type: Type): Value {
    const key = Object.is(value, -0) ? "-0" : value;
    return this.pool(type).get(key) ?? this.addConstant(type, key, arith.floatConstant, value);
  }

  /**
   * Returns the op that was built for the same subject and position, if it still dominates this place, or else builds
   * one.
   */
  reuse(subject: Value | string, position: number, build: () => Operation): Operation {
    let made = this.frame.reusable.get(subject);
    if (!made) {
      made = [];
      this.frame.reusable.set(subject, made);
    }
    const home = this.builder.anchor ? undefined : made[position]?.block;
    for (let block: Block | undefined = this.builder.block; home && block; block = block.region?.owner?.block) {
      if (block === home) return made[position];
    }
    made[position] = build();
    return made[position];
  }

  /** Allocates stack memory of a fixed size, at the start of the frame. */
  alloca(type: Type): Value {
    return this.hoist(this.frame, () => this.builder.value(fir.AllocaOp, { in_type: type }));
  }

  /** Emits code at the start of a frame, after what was hoisted before. */
  hoist<T>(frame: Frame, emit: () => T): T {
    const current = this.frame;
    this.frame = frame;
    const result = frame.hoisted.extend(this.builder, emit);
    this.frame = current;
    return result;
  }

  /** Arranges for `cleanup` to be emitted when the innermost `scoped` ends. There is one around each statement. */
  defer(cleanup: () => void): void {
    this.cleanups.push(cleanup);
  }

  /** Runs `emit`, then emits the clean-ups that it deferred and undoes its bindings. */
  scoped<T>(emit: () => T): T {
    const depth = this.cleanups.length;
    const result = this.withBindings(emit);
    if (this.cleanups.length > depth) {
      if (!this.builder.block.terminator) this.emitCleanups(depth);
      this.cleanups.length = depth;
    }
    return result;
  }

  /** Runs `emit`, then undoes its bindings. Its clean-ups are left to the statement. */
  withBindings<T>(emit: () => T): T {
    const { bindings, counters, evaluated } = this;
    const bound = bindings.mark;
    const counted = counters.mark;
    const known = evaluated.mark;
    const result = emit();
    bindings.restore(bound);
    counters.restore(counted);
    evaluated.restore(known);
    return result;
  }

  /** Emits, innermost first, the clean-ups from `depth` up to `end`. They stay deferred. */
  emitCleanups(depth: number, end = this.cleanups.length): void {
    for (let at = end - 1; at >= depth; at--) this.cleanups[at]();
  }

  private pool(type: Type): Map<bigint | number | string, Value> {
    let pool = this.frame.constants.get(type);
    if (!pool) {
      pool = new Map();
      this.frame.constants.set(type, pool);
    }
    return pool;
  }

  private addConstant<T>(
    type: Type,
    key: bigint | number | string,
    create: (builder: Builder, value: T, type: Type) => Value,
    value: T,
  ): Value {
    const constant = this.frame.ofConstants.extend(this.builder, () => create(this.builder, value, type));
    this.pool(type).set(key, constant);
    return constant;
  }
}
