/** Emits references to intrinsic procedures, from tables by generic name. */
import type { Value } from "../../../ir/operation.ts";
import { i1, none, widthOf } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";
import { isNonNull } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import type { Elements } from "../elements.ts";
import { addressOf, isVariable, load } from "../entity.ts";
import { emitValue } from "../expressions.ts";
import { inEnvironment } from "../float-environment.ts";
import { mayBeAbsent } from "../properties.ts";
import { choose } from "../regions.ts";
import { isTrivial } from "../types.ts";
import { arrayFunctions, arrayViews } from "./arrays.ts";
import { bitFunctions } from "./bits.ts";
import { cFunctions, cSubroutines } from "./c-binding.ts";
import { floatingFunctions } from "./floating.ts";
import { hlfirFunctions } from "./hlfir-ops.ts";
import { ieeeElementals, ieeeInquiries, ieeeSubroutines } from "./ieee.ts";
import { boundsViews, inquiryFunctions } from "./inquiry.ts";
import { numericFunctions } from "./numeric.ts";
import { reductionViews } from "./reductions.ts";
import { materialize } from "./results.ts";
import { Scalars, type Procedure, type ScalarFunction, type View } from "./scalars.ts";
import { stringFunctions } from "./strings.ts";
import { systemFunctions, systemSubroutines } from "./system.ts";

/**
 * Finds an entry in the first table that has it. The tables are not merged, so that loading this module does no work.
 */
function find<T>(name: string, tables: readonly Readonly<Record<string, T>>[]): T | undefined {
  return tables.find((table) => Object.hasOwn(table, name))?.[name];
}

function lookUp<T>(cx: Context, name: string, tables: readonly Readonly<Record<string, T>>[]): T {
  return find(name, tables) ?? cx.unsupported(`the intrinsic '${name}'`);
}

function scalarFunction(cx: Context, name: string): ScalarFunction {
  return lookUp(cx, name, [numericFunctions, bitFunctions, stringFunctions, floatingFunctions, ieeeElementals]);
}

/** The position of the first optional argument of each elemental function that has one, other than `kind`. */
const firstOptional: Readonly<Record<string, number>> = {
  max: 2,
  min: 2,
  cmplx: 1,
  ishftc: 2,
  index: 2,
  scan: 2,
  verify: 2,
  out_of_range: 2,
  ieee_rint: 1,
};

/** What stands in for a number or a logical that turns out to be absent. */
function defaultFor(m: Scalars, name: string, first: Value, { type }: model.Expr): Value {
  const element = m.cx.types.element(type);
  if (name === "max" || name === "min") return first;
  if (type.category === "logical") return m.as(element, m.cx.bool(false));
  return m.as(element, name === "ishftc" ? widthOf(first.type) : 0);
}

function finish(m: Scalars, value: Value): Value {
  return isTrivial(value.type) && value.type !== i1 ? m.as(m.result, value) : value;
}

/**
 * Emits one element of an elemental function. An argument that may be absent is a variable, whose address is then null.
 */
export function emitElementalIntrinsic(
  cx: Context,
  call: model.IntrinsicCall,
  given: readonly (Value | undefined)[],
): Value {
  const { name } = call;
  const m = new Scalars(cx, cx.types.element(call.type));
  const compute = scalarFunction(cx, name);
  const from = (args: readonly Value[], at: number): Value => {
    for (; at < args.length; at++) {
      const [arg, expr] = [args[at], call.args[at]];
      if (!arg || !expr) continue;
      if (!(at >= firstOptional[name] && mayBeAbsent(expr) && isVariable(arg))) {
        args = args.with(at, load(cx, arg));
        continue;
      }
      const present = isNonNull(cx, addressOf(cx, arg));
      const element = cx.types.element(expr.type);
      if (isTrivial(element)) {
        args = args.with(
          at,
          choose(
            cx,
            present,
            element,
            () => load(cx, arg),
            () => defaultFor(m, name, args[0], expr),
          ),
        );
      } else if (isTrivial(m.result)) {
        return choose(
          cx,
          present,
          m.result,
          () => from(args, at + 1),
          () => from(args.slice(0, at), at),
        );
      } else cx.unsupported(`an optional string as an argument of '${name}'`);
    }
    return inEnvironment(cx, args, (pinned) => finish(m, compute(m, ...pinned)), call.type.category === "real");
  };
  return from(model.byPosition(given), 0);
}

/**
 * Chooses whether a function is computed element by element. On the host, HLFIR's own op is used if there is one. A
 * device gets loops, unless the elements are polymorphic.
 */
function viewFor(cx: Context, { name, args, elemental }: model.IntrinsicCall): View | undefined {
  const view = elemental ? undefined : find(name, [boundsViews, reductionViews, arrayViews]);
  if (!view || !Object.hasOwn(hlfirFunctions, name)) return view;
  const inlined = cx.device && !(args[0] && model.isPolymorphic(args[0].type));
  return inlined && (name !== "reshape" || !args[3] || args[3].kind === "array-constant") ? view : undefined;
}

/** The elements of a transformational function, if each can be computed where it is used. */
export function prepareTransformation(cx: Context, call: model.IntrinsicCall): Elements | undefined {
  return viewFor(cx, call)?.(new Scalars(cx, cx.types.element(call.type)), model.byPosition(call.args), call.shape);
}

export function emitIntrinsic(cx: Context, call: model.IntrinsicCall): Value {
  const { name, shape } = call;
  const args = model.byPosition(call.args);
  if (name === "trim" || name === "repeat") {
    return emitElementalIntrinsic(
      cx,
      call,
      args.map((arg) => emitValue(cx, arg)),
    );
  }
  const m = new Scalars(cx, cx.types.element(call.type));
  const elements = prepareTransformation(cx, call);
  if (elements) return finish(m, materialize(cx, call.type, elements));
  const tables = [inquiryFunctions, hlfirFunctions, arrayFunctions, cFunctions, ieeeInquiries, systemFunctions];
  return finish(m, lookUp<Procedure>(cx, name, tables)(m, args, shape));
}

/**
 * Emits a call of an intrinsic subroutine. An elemental one's arguments are scalars, or have been bound to elements.
 */
export function emitIntrinsicSubroutine(cx: Context, { name, args }: model.IntrinsicInvocation): void {
  const emit = lookUp(cx, name, [systemSubroutines, cSubroutines, ieeeSubroutines]);
  emit(new Scalars(cx, none), model.byPosition(args), []);
}
