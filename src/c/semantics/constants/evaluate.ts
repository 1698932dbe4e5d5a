/** Evaluates expressions before the program runs: array lengths, case labels, static initializers. */
import { known } from "../../../source/invariant.ts";
import { unknownExpr } from "../../model/build.ts";
import type { AddressTarget, StaticPart } from "../../model/constants.ts";
import type { BinaryExpr, Expr, HeldExpr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import { negateReal } from "../../model/reals.ts";
import type { Variable } from "../../model/symbols.ts";
import { isReference, isScalar, isVariablySized, VOLATILE, type Field, type Type } from "../../model/types.ts";
import { isUnknown, walk } from "../../model/walk.ts";
import { realPart } from "../expressions/arithmetic.ts";
import { quoted, type Sema } from "../sema.ts";
import { builtinValue } from "./library.ts";
import * as memory from "./memory.ts";
import * as values from "./values.ts";
import {
  asInteger,
  asPlace,
  integer,
  isTrue,
  moved,
  newPlace,
  notConstant,
  type Cell,
  type Place,
  type Scalar,
  type Storage,
  type Value,
} from "./values.ts";

const NOTHING: Scalar = { kind: "integer", value: 0n };
const DEEPEST = 4000;

function stride(pointer: Type): number {
  return pointer.kind !== "pointer" || isVariablySized(pointer.target) ? notConstant() : sizeOf(pointer.target);
}

const bitsOf = (expr: Expr): Field["bits"] => (expr.kind === "member" ? expr.field.bits : undefined);

function negate(value: Scalar, type: Type): Scalar {
  if (value.kind === "float") return { kind: "float", value: negateReal(value.value) };
  return values.asScalar(values.arithmetic("-", NOTHING, value, realPart(type)));
}

/** The state of one evaluation. Its methods throw `NOT_CONSTANT` when they meet something that is not constant. */
export class Evaluator {
  /** The automatic variables of the call in progress. */
  locals = new Map<Variable, Place>();
  held = new Map<HeldExpr, Value>();
  /** How many statements have run. */
  steps = 0;
  /** Whether the language requires a constant here, so that the value cannot be left to run time. */
  isRequired = false;
  /** The objects that `new` has allocated and `delete` has not yet freed. */
  readonly allocated = new Set<Storage | undefined>();
  /** The cleanups that run when the open scopes and full expressions end. The innermost is last. */
  readonly cleanups: (() => unknown)[] = [];
  private depth = 0;
  private readonly objects = new Map<object, Place>();

  constructor(readonly sema: Sema) {}

  /** Evaluates a scalar or void prvalue. */
  value(expr: Expr): Value {
    // An expression that is nested too deeply for the stack is not folded.
    if (++this.depth > DEEPEST) notConstant();
    const value = this.scalar(expr);
    this.depth--;
    return value;
  }

  private scalar(expr: Expr): Value {
    switch (expr.kind) {
      case "integer":
      case "float":
        return expr.kind === "integer" ? integer(expr.value) : { kind: "float", value: expr.value };
      case "load":
        if (expr.operand.type.qualifiers & VOLATILE) notConstant();
        return memory.read(this.known(this.place(expr.operand)), expr.type, bitsOf(expr.operand));
      case "member":
        return memory.read(this.place(expr), expr.type, expr.field.bits);
      case "address":
      case "decay":
        return this.place(expr.operand);
      case "label-address":
        return this.object({ kind: "label", label: expr.label }, expr.label);
      case "offset":
        return moved(asPlace(this.value(expr.pointer)), Number(asInteger(this.value(expr.index))) * stride(expr.type));
      case "difference": {
        const bytes = values.distance(asPlace(this.value(expr.left)), asPlace(this.value(expr.right)));
        return integer(BigInt(Math.trunc(bytes / (stride(expr.left.type) || notConstant()))));
      }
      case "convert":
        if (expr.type.kind === "void") return this.discard(expr.operand);
        return values.convertValue(this.value(expr.operand), expr.operand.type, expr.type);
      case "not":
        return integer(!isTrue(this.value(expr.operand)));
      case "negate":
      case "complement": {
        const value = this.value(expr.operand);
        if (value.kind === "complex") {
          const real = expr.kind === "negate" ? negate(value.real, expr.type) : value.real;
          return { kind: "complex", real, imaginary: negate(value.imaginary, expr.type) };
        }
        return expr.kind === "negate"
          ? negate(value, expr.type)
          : values.arithmetic("^", value, integer(-1n), expr.type);
      }
      case "real":
      case "imaginary":
        return values.partsOf(this.value(expr.operand), expr.operand.type)[expr.kind === "real" ? 0 : 1];
      case "complex":
        return {
          kind: "complex",
          real: values.asScalar(this.value(expr.real)),
          imaginary: values.asScalar(this.value(expr.imaginary)),
        };
      case "binary":
        return this.chain(expr);
      case "compare":
        return values.compare(expr.operator, this.value(expr.left), this.value(expr.right));
      case "and":
      case "or":
        return isTrue(this.value(expr.left)) === (expr.kind === "or")
          ? integer(expr.kind === "or")
          : this.value(expr.right);
      case "held":
        return this.held.get(expr) ?? notConstant();
      case "builtin":
        return builtinValue(
          expr,
          expr.arguments.map((argument) => this.value(argument)),
        );
      case "full-expression":
        return this.withCleanups(() => this.value(expr.operand));
      case "assign":
      case "modify":
        return this.assign(expr).result;
      case "call":
        return this.sema.cpp?.callResult(this, expr) ?? notConstant();
      case "statements":
        if (!this.sema.cpp || this.sema.cpp.runAll(this, expr.statements)) notConstant();
        return expr.result ? this.value(expr.result) : NOTHING;
      case "initialize":
        return this.initialize(expr.target, expr.value);
      default:
        return this.value(this.reduce(expr));
    }
  }

  /** Evaluates the address of a glvalue. A prvalue is first materialized in a new object. */
  place(expr: Expr): Place {
    if (expr.kind === "member") {
      const place = moved(this.place(expr.base), expr.field.offset);
      return this.referent(place, expr.field.type);
    }
    if (expr.category === "prvalue" || expr.kind === "temporary") {
      const place = newPlace();
      this.build(expr.kind === "temporary" ? expr.value : expr, place);
      const { self, body } = (expr.kind === "temporary" && expr.cleanup) || {};
      if (self && body) this.cleanups.push(() => this.held.set(self, place) && this.discard(body));
      return place;
    }
    switch (expr.kind) {
      case "variable":
        return this.referent(this.locals.get(expr.symbol) ?? this.object(expr.symbol), expr.symbol.type);
      case "full-expression":
        return this.withCleanups(() => this.place(expr.operand));
      case "function":
        return this.object(expr.symbol);
      case "string":
        return this.object(expr);
      case "dereference":
        return asPlace(this.value(expr.operand));
      case "index":
        return asPlace(this.value({ ...expr, kind: "offset", type: expr.pointer.type }));
      case "call":
        return asPlace(this.sema.cpp?.callResult(this, expr) ?? notConstant());
      case "convert":
        return this.place(expr.operand);
      case "real":
      case "imaginary":
        return moved(this.place(expr.operand), expr.kind === "real" ? 0 : sizeOf(expr.type));
      case "assign":
      case "modify":
        return this.assign(expr).place;
      default:
        return this.place(this.reduce(expr));
    }
  }

  /** Constructs a prvalue in zeroed storage. */
  build(expr: Expr, place: Place, bits?: Field["bits"]): void {
    if (isScalar(expr.type)) return memory.write(place, expr.type, this.value(expr), bits);
    switch (expr.kind) {
      case "string":
        return memory.write(place, expr.type, { kind: "bytes", bytes: expr.bytes });
      case "aggregate":
        for (const { offset, value, bits } of expr.elements) this.build(value, moved(place, offset), bits);
        return;
      case "call":
        return this.sema.cpp ? this.sema.cpp.invoke(this, expr, place) : notConstant();
      case "full-expression":
        return this.withCleanups(() => this.build(expr.operand, place));
      case "construct":
        this.held.set(expr.self, place);
        return void this.discard(expr.body);
      case "load":
      case "member":
        return memory.copy(
          this.known(this.place(expr.kind === "load" ? expr.operand : expr)),
          place,
          memory.dataEnd(expr.type),
        );
      default:
        return this.build(this.reduce(expr), place);
    }
  }

  private initialize(target: Expr, value: Expr): Value {
    const place = this.place(target);
    if (value.kind === "aggregate") memory.clear(place, memory.dataEnd(value.type));
    this.build(value, place, bitsOf(target));
    return NOTHING;
  }

  /** Runs `work`, and then the cleanups that it has registered. */
  withCleanups<T>(work: () => T): T {
    const { length } = this.cleanups;
    const result = work();
    while (this.cleanups.length > length) this.cleanups.pop()?.();
    return result;
  }

  discard(expr: Expr): Value {
    if (expr.category === "prvalue" && (isScalar(expr.type) || expr.type.kind === "void")) return this.value(expr);
    return this.place(expr);
  }

  /** Evaluates the first step of an expression whose value is that of a subexpression, and returns the subexpression. */
  private reduce(expr: Expr): Expr {
    switch (expr.kind) {
      case "conditional":
        return isTrue(this.value(expr.condition)) ? expr.then : expr.otherwise;
      case "comma":
        this.discard(expr.left);
        return expr.right;
      case "let":
        this.held.set(expr.held, this.value(expr.value));
        return expr.body;
      case "guarded":
        return expr.body;
      default:
        return notConstant();
    }
  }

  private chain(last: BinaryExpr): Value {
    const links = [last];
    for (let { left } = last; left.kind === "binary"; left = left.left) links.push(left);
    const first = this.value(links[links.length - 1].left);
    return links.reduceRight(
      (left, { operator, right, type }) => values.arithmetic(operator, left, this.value(right), type),
      first,
    );
  }

  private assign(expr: Expr & { kind: "assign" | "modify" }): { place: Place; result: Value } {
    const { target } = expr;
    if (!isScalar(target.type)) {
      const from = this.place(expr.value);
      const place = this.place(target);
      memory.copy(from, place, memory.dataEnd(target.type));
      return { place, result: NOTHING };
    }
    const operand = this.value(expr.kind === "assign" ? expr.value : expr.operand);
    const place = this.place(target);
    const current = (): Value => memory.read(place, target.type, bitsOf(target));
    const old = expr.kind === "modify" ? current() : operand;
    if (expr.kind === "modify") this.held.set(expr.held, operand).set(expr.old, old);
    memory.write(
      place,
      target.type.unqualified,
      expr.kind === "assign" ? operand : this.value(expr.value),
      bitsOf(target),
    );
    return { place, result: expr.kind === "modify" && expr.postfix ? old : current() };
  }

  private referent(place: Place, type: Type): Place {
    return isReference(type) ? asPlace(memory.read(this.known(place), type)) : place;
  }

  /**
   * Returns the address of an object or a function that exists outside this evaluation. The address is the same each
   * time.
   */
  object(target: AddressTarget, identity: object = target): Place {
    let place = this.objects.get(identity);
    if (place) return place;
    place = { kind: "place", storage: { target, cells: undefined, writable: false }, offset: 0 };
    this.objects.set(identity, place);
    return place;
  }

  /** Fills in the content of a string or an unchanging variable, when it is first read. */
  private known(place: Place): Place {
    const { storage } = place;
    if (!storage?.target || storage.cells) return place;
    const { target } = storage;
    const initializer = target.kind === "variable" ? this.sema.constants.get(target) : target;
    if (initializer && "category" in initializer) this.fill({ ...place, offset: 0 }, initializer);
    else if (target.kind === "variable" && target.artificial && target.readOnly && target.data) {
      const cellOf = ({ value, ...part }: StaticPart): Cell => ({
        ...part,
        value: value.kind === "address" ? moved(this.object(value.target), value.offset) : value,
      });
      storage.cells = new Map(target.data.map((part) => [8 * part.offset, cellOf(part)]));
    }
    return place;
  }

  /** Initializes an object, and then makes it read-only. */
  fill(place: Place, initializer: Expr): void {
    const storage = known(place.storage, "the storage of an object");
    const { locals } = this;
    Object.assign(storage, { cells: new Map(), writable: true });
    this.locals = new Map();
    this.build(initializer, place);
    this.locals = locals;
    storage.writable = false;
  }
}

export function attempt<T>(sema: Sema, work: (evaluator: Evaluator) => T): T | undefined {
  try {
    const evaluator = new Evaluator(sema);
    const result = work(evaluator);
    // What is left to destroy or to free is an effect, which no constant has.
    return evaluator.cleanups.length + evaluator.allocated.size === 0 ? result : undefined;
  } catch (thrown) {
    if (thrown === values.NOT_CONSTANT) return undefined;
    throw thrown;
  }
}

/** Returns the value of a scalar prvalue, if it is a constant. */
export function constantValue(sema: Sema, expr: Expr): Value | undefined {
  return attempt(sema, (evaluator) => evaluator.value(expr));
}

export function integerValue(sema: Sema, expr: Expr): bigint | undefined {
  if (expr.kind === "integer") return expr.value;
  return expr.type.kind === "integer" ? attempt(sema, (evaluator) => asInteger(evaluator.value(expr))) : undefined;
}

/** Returns a static variable's initial value, if it is known before the program starts. */
export function staticValue(sema: Sema, variable: Variable, initializer: Expr): StaticPart[] | undefined {
  return attempt(sema, (evaluator) => {
    const place = evaluator.object(variable);
    evaluator.fill(place, initializer);
    return memory.staticParts(known(place.storage, "the storage of a variable"));
  });
}

/** Whether an expression's value depends on code that we could not read, or whose error has been reported. */
export function dependsOnUnknown(sema: Sema, expr: Expr): boolean {
  const seen = new Set<Expr>([expr]);
  let found = false;
  for (const root of seen) {
    walk(root, (node) => {
      found ||= isUnknown(node);
      if (node.kind === "variable") seen.add(sema.constants.get(node.symbol) ?? root);
      return !found;
    });
  }
  return found;
}

/** Reports that something must be a constant, unless it is unknown. */
export function requireConstant(sema: Sema, expr: Expr, what: string): Expr {
  if (!dependsOnUnknown(sema, expr)) sema.error("not-constant", expr.span, `${what} must be a constant`);
  return unknownExpr(expr.span, [expr]);
}

/**
 * Returns the value of a prvalue that must be an integer constant. If it is not one, this reports that and returns
 * undefined.
 */
export function requireInteger(sema: Sema, expr: Expr, what: string): bigint | undefined {
  const value = integerValue(sema, expr);
  if (expr.type.kind !== "integer")
    sema.mistyped(expr.span, `${what} must be an integer, not ${quoted(expr.type)}`, expr);
  else if (value === undefined) requireConstant(sema, expr, what);
  return value;
}
