/**
 * Recognises the header of a `for` loop that steps one counter towards a limit (OpenACC 2.9). Only the form is known
 * here: the limit may still depend on what the body does.
 *
 *     cir.scope { ...; store %start, %i; ...; cir.for : cond { load %i < limit } body { ... } step { %i += step } }
 */
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation, Region, Value } from "../../ir/operation.ts";
import { accessesOf, trace } from "../analysis/accesses.ts";
import type { Identity } from "../analysis/variables.ts";

export type ForLoop = OpOf<typeof cir.ForOp>;
type Store = OpOf<typeof cir.StoreOp>;

/** The loop's comparison, written with the counter on its left. */
export type Test = Exclude<cir.CompareKind, "eq">;

/** The variable that a loop steps, and the store that initializes it. */
export interface Counter {
  readonly variable: Identity;
  /** The counter's type, which is an integer or a pointer. */
  readonly type: Type;
  readonly start: Store;
  /** The scope that holds the loop and its initialisation. */
  readonly scope: Operation;
}

export interface Header extends Counter {
  readonly loop: ForLoop;
  readonly test: Test;
  /** The limit has the type in which it is compared with the counter. */
  readonly limit: Value;
  /** The step is an integer. For a pointer, it counts elements. */
  readonly step: Value;
  readonly isSubtracted: boolean;
  /** The ops of the loop's initialization, except for the store to the counter. */
  readonly setup: readonly Operation[];
  /** The ops that compute the limit and the step, which the loop runs for each iteration. */
  readonly repeated: readonly Operation[];
}

const mirrored = { lt: "gt", le: "ge", gt: "lt", ge: "le", ne: "ne" } as const;

function opsOf(region: Region): Operation[] | undefined {
  return region.blocks.length === 1 ? region.blocks[0].ops : undefined;
}

function isPlainAccess(op: Operation | undefined, variable: Identity): boolean {
  if (!op?.is(cir.LoadOp) && !op?.is(cir.StoreOp)) return false;
  const { addr, is_volatile, mem_order } = op.fields;
  const found = trace(addr);
  return found.variable === variable && found.chain.length === 1 && !is_volatile && mem_order === undefined;
}

/** Whether an op, or one within it, accesses a variable. */
export function mentions(op: Operation, variable: Identity): boolean {
  let found = false;
  const visit = (each: Operation): void => {
    found ||= accessesOf(each).some(({ address }) => trace(address).variable === variable);
  };
  visit(op);
  op.walk(visit);
  return found;
}

export function counterOf(loop: ForLoop): Counter | undefined {
  const scope = loop.parent;
  const store = opsOf(loop.regions[2])?.at(-2);
  if (!scope?.is(cir.ScopeOp) || !store?.is(cir.StoreOp)) return undefined;
  const { variable, root } = trace(store.fields.addr);
  const { type } = store.fields.value;
  // The target of a reference cannot be a counter, since it is not a variable that the loop can privatize.
  const isNamed = root.definingOp !== undefined && !root.definingOp.is(cir.LoadOp) && !root.definingOp.is(cir.CallOp);
  if (!isNamed || !isPlainAccess(store, variable) || !(type.is(cir.IntType) || type.is(cir.PointerType)))
    return undefined;
  let start = loop.previous;
  while (start && !mentions(start, variable)) start = start.previous;
  return start?.is(cir.StoreOp) && isPlainAccess(start, variable) ? { variable, type, start, scope } : undefined;
}

/** Rewrites `++` or `--` in a loop's step as an addition or a subtraction, so that the step is an ordinary value. */
export function expandIncrement(loop: ForLoop): void {
  for (const op of opsOf(loop.regions[2]) ?? []) {
    if (!op.is(cir.UnaryOp) || (op.fields.kind !== "inc" && op.fields.kind !== "dec")) continue;
    const { kind, input, no_signed_wrap } = op.fields;
    const builder = Builder.before(op);
    const one = cir.number(builder, 1, input.type);
    op.replaceWith([cir.binary(builder, kind === "inc" ? "add" : "sub", input, one, no_signed_wrap)]);
  }
}

export function headerOf(loop: ForLoop): Header | undefined {
  const counter = counterOf(loop);
  const [scopeOps, testOps, stepOps] = [counter?.scope.regions[0], loop.regions[0], loop.regions[2]].map(
    (region) => region && opsOf(region),
  );
  if (!counter || !scopeOps || !testOps || !stepOps) return undefined;
  const matcher = new Matcher(counter);
  const test = matcher.test(testOps.at(-1));
  const step = matcher.step(stepOps.at(-2));
  const repeated = [...testOps.slice(0, -1), ...stepOps.slice(0, -2)].filter((op) => !matcher.skeleton.has(op));
  if (!test || !step || repeated.some((op) => mentions(op, counter.variable))) return undefined;
  const isUsedElsewhere = (op: Operation): boolean => op.result.users.some((user) => repeated.includes(user));
  if ([...matcher.skeleton].some(isUsedElsewhere)) return undefined;
  const setup = scopeOps.slice(0, scopeOps.indexOf(loop)).filter((op) => op !== counter.start.untyped);
  return { ...counter, loop, ...test, ...step, setup, repeated };
}

function widthOf(type: Type): number {
  return type.as(cir.IntType)?.width ?? 0;
}

/** Whether one integer type is wider than another, and can hold all of its values. */
function fitsIn(from: Type, to: Type): boolean {
  return widthOf(from) < widthOf(to) && (cir.isSigned(to) || !cir.isSigned(from));
}

class Matcher {
  /** The ops that load, convert, compare and step the counter. */
  readonly skeleton = new Set<Operation>();

  constructor(private readonly counter: Counter) {}

  test(end: Operation | undefined): Pick<Header, "test" | "limit"> | undefined {
    let op = end?.is(cir.ConditionOp) ? end.fields.condition.definingOp : undefined;
    while (op?.is(cir.CastOp) && (op.fields.kind === "int_to_bool" || op.fields.kind === "bool_to_int")) {
      this.skeleton.add(op);
      op = op.fields.src.definingOp;
    }
    if (!op?.is(cir.CmpOp) || op.fields.kind === "eq") return undefined;
    this.skeleton.add(op);
    const { kind, lhs, rhs } = op.fields;
    if (this.isCounter(lhs)) return { test: kind, limit: rhs };
    return this.isCounter(rhs) ? { test: mirrored[kind], limit: lhs } : undefined;
  }

  step(store: Operation | undefined): Pick<Header, "step" | "isSubtracted"> | undefined {
    let op = store?.operands[0].definingOp;
    while (
      op?.is(cir.CastOp) &&
      op.fields.kind === "integral" &&
      widthOf(op.fields.src.type) >= widthOf(this.counter.type)
    ) {
      this.skeleton.add(op);
      op = op.fields.src.definingOp;
    }
    if (op) this.skeleton.add(op);
    if (op?.is(cir.PtrStrideOp)) {
      const isOwnType = op.result.type === this.counter.type;
      return isOwnType && this.isCounter(op.fields.base) ? { step: op.fields.stride, isSubtracted: false } : undefined;
    }
    if (!op?.is(cir.BinOp) || !op.result.type.is(cir.IntType)) return undefined;
    const { kind, lhs, rhs } = op.fields;
    if ((kind === "add" || kind === "sub") && this.isCounter(lhs)) return { step: rhs, isSubtracted: kind === "sub" };
    return kind === "add" && this.isCounter(rhs) ? { step: lhs, isSubtracted: false } : undefined;
  }

  /**
   * Whether a value is a load of the counter, through casts that together act as a single conversion to the value's
   * type.
   */
  private isCounter(value: Value): boolean {
    const ops: Operation[] = [];
    let op = value.definingOp;
    while (op?.is(cir.CastOp)) {
      const { kind, src } = op.fields;
      const isLast = ops.length === 0 && (kind === "int_to_float" || widthOf(src.type) <= widthOf(op.result.type));
      const keepsValue = kind === "bitcast" || (kind === "integral" && fitsIn(src.type, op.result.type));
      if (!keepsValue && !(isLast && (kind === "integral" || kind === "int_to_float"))) return false;
      ops.push(op);
      op = src.definingOp;
    }
    if (!op?.is(cir.LoadOp) || !isPlainAccess(op, this.counter.variable)) return false;
    for (const each of [...ops, op]) this.skeleton.add(each);
    return true;
  }
}
