/** The procedures of the IEEE modules. Classes, flags and rounding modes are numbered as in Flang's runtime. */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as math from "../../../dialects/math.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32, i64, i8, integer, widthOf } from "../../../ir/types.ts";
import { realModels } from "../../intrinsics/numeric.ts";
import { walkStatements, type Body, type Expr } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { prepare } from "../elements.ts";
import { addressOf, load, storeTo } from "../entity.ts";
import { emitAddress, emitCondition, emitEntity } from "../expressions.ts";
import { buildIf, forEachIndex } from "../regions.ts";
import { callRuntime, type Entry } from "../runtime/index.ts";
import { storeIfGiven } from "./arguments.ts";
import { nextAfter, scale, tiny } from "./floating.ts";
import { contentOf, wrapInStructure } from "./results.ts";
import { Scalars, type Procedure, type ScalarFunction } from "./scalars.ts";

const SIGNALING_NAN = 1;
const QUIET_NAN = 2;
/** The classes from here up are zero, subnormal, normal and infinite; those below it mirror them. */
const POSITIVE_ZERO = 7;
const NEGATIVE_ZERO = 6;
/** The modes before this one are the hardware's. */
const ROUND_AWAY = 4;

function bitsOf(m: Scalars, x: Value): Value {
  return m.builder.value(arith.BitcastOp, { in: x }, integer(widthOf(x.type)));
}

function signBit(m: Scalars, x: Value): Value {
  return m.compare(bitsOf(m, x), "<", 0);
}

/** The bit that is set in a quiet NaN. */
function quietBit({ type }: Value): bigint {
  return 1n << BigInt(realModels[widthOf(type) / 8].digits - 2);
}

function classOf(m: Scalars, x: Value): Value {
  const size = m.abs(x);
  const steps = [m.compare(size, ">", 0), m.compare(size, ">=", tiny(m, x)), m.not(m.isFinite(x))];
  const grade = steps.map((step) => m.unsigned(i8, step)).reduce((sum, step) => m.add(sum, step));
  const ofNumber = m.select(signBit(m, x), m.sub(NEGATIVE_ZERO, grade), m.add(grade, POSITIVE_ZERO));
  const quiet = m.compare(m.and(bitsOf(m, x), quietBit(x)), "/=", 0);
  return wrapInStructure(m, m.select(m.isNaN(x), m.select(quiet, m.as(i8, QUIET_NAN), SIGNALING_NAN), ofNumber));
}

function valueOf(m: Scalars, x: Value, which: Value): Value {
  const { type } = x;
  const signalling = m.or(bitsOf(m, m.as(type, Infinity)), quietBit(x) >> 1n);
  const positive = [m.as(type, 0), m.mul(tiny(m, x), 0.5), m.as(type, 1), m.as(type, Infinity)];
  const negative = positive.map((value) => m.neg(value)).reverse();
  const nans = [m.builder.value(arith.BitcastOp, { in: signalling }, type), m.as(type, NaN)];
  return m.pick(contentOf(m, which), [...nans, ...negative, ...positive]);
}

function rounded(m: Scalars, x: Value, mode?: Value): Value {
  if (!mode) return m.libm("rint", [x]);
  const results = (["trunc", "roundeven", "ceil", "floor", "round"] as const).map((name) => m.math(name, x));
  return m.pick(m.add(contentOf(m, mode), 1), results);
}

/** A NaN loses to a number, and zeros are ordered by their signs. */
function extremum(relation: "<" | ">", byMagnitude: boolean): ScalarFunction {
  return (m, x, y) => {
    const tied = m.and(m.compare(x, "==", y), relation === "<" ? signBit(m, x) : signBit(m, y));
    let first = m.or(m.compare(x, relation, y), tied);
    if (byMagnitude)
      first = m.select(m.compare(m.abs(x), "==", m.abs(y)), first, m.compare(m.abs(x), relation, m.abs(y)));
    return m.select(m.or(first, m.isNaN(y)), x, y);
  };
}

function nextTowards(m: Scalars, x: Value, y: Value): Value {
  const { type } = widthOf(x.type) > widthOf(y.type) ? x : y;
  const [from, to] = [m.as(type, x), m.as(type, y)];
  const next = nextAfter(m, x, m.select(m.compare(from, "<", to), m.as(x.type, Infinity), -Infinity));
  return m.select(m.isNaN(y), NaN, m.select(m.compare(from, "==", to), x, next));
}

export const ieeeElementals: Readonly<Record<string, ScalarFunction>> = {
  ieee_class: classOf,
  ieee_value: valueOf,
  ieee_is_nan: (m, x) => m.isNaN(x),
  ieee_is_finite: (m, x) => m.isFinite(x),
  ieee_is_negative: (m, x) => m.and(signBit(m, x), m.not(m.isNaN(x))),
  ieee_is_normal: (m, x) => m.or(m.compare(x, "==", 0), m.and(m.isFinite(x), m.compare(m.abs(x), ">=", tiny(m, x)))),
  ieee_signbit: signBit,
  ieee_logb: (m, x) => m.libm("logb", [x]),
  ieee_next_up: (m, x) => nextAfter(m, x, m.as(x.type, Infinity)),
  ieee_next_down: (m, x) => nextAfter(m, x, m.as(x.type, -Infinity)),
  ieee_next_after: nextTowards,
  ieee_copy_sign: (m, x, y) => m.copySign(x, m.select(signBit(m, y), m.as(x.type, -1), 1)),
  ieee_max_num: extremum(">", false),
  ieee_min_num: extremum("<", false),
  ieee_max_num_mag: extremum(">", true),
  ieee_min_num_mag: extremum("<", true),
  ieee_rem: (m, x, y) => m.libm("remainder", [x, y]),
  ieee_unordered: (m, x, y) => m.or(m.isNaN(x), m.isNaN(y)),
  ieee_fma: (m, a, b, c) => m.builder.value(math.FmaOp, { a, b, c }),
  ieee_int: rounded,
  ieee_rint: rounded,
  ieee_real: (_, a) => a,
  ieee_scalb: scale,
};

function codeOf(m: Scalars, expr: Expr): Value {
  return contentOf(m, emitEntity(m.cx, expr));
}

export const ieeeInquiries: Readonly<Record<string, Procedure>> = {
  ieee_support_flag: (m) => m.cx.bool(true),
  ieee_support_halting: (m, [flag]) => callRuntime(m.cx, "SupportHalting", [codeOf(m, flag)]),
  ieee_support_rounding: (m, [mode]) => m.compare(codeOf(m, mode), "<", ROUND_AWAY),
  ieee_support_underflow_control: (m) => m.cx.bool(true),
};

/** Runs `emit` with the C library's code for each flag, and the logical that goes with it. */
function perFlag(emit: (m: Scalars, exception: Value, logical: Value) => void): Procedure<void> {
  return (m, args) => {
    const { cx } = m;
    const [flags, logicals] = args.map((arg) => prepare(cx, arg, emitEntity));
    forEachIndex(cx, (flags.extents ?? logicals.extents)?.() ?? [], (indices) =>
      emit(m, callRuntime(cx, "MapException", [contentOf(m, flags.at(indices))]), logicals.at(indices)),
    );
  };
}

function getting(read: (m: Scalars, exception: Value) => Value): Procedure<void> {
  return perFlag((m, exception, logical) =>
    storeTo(m.cx, m.compare(m.and(read(m, exception), exception), "/=", 0), addressOf(m.cx, logical)),
  );
}

function setting(on: Entry, off: Entry): Procedure<void> {
  return perFlag((m, exception, logical) =>
    buildIf(
      m.cx,
      m.truth(load(m.cx, logical)),
      () => callRuntime(m.cx, on, [exception]),
      () => callRuntime(m.cx, off, [exception]),
    ),
  );
}

/**
 * Defines a subroutine that saves or restores state by calling the C library. The modules' types have room for that
 * state.
 */
function environment(callee: string): Procedure<void> {
  return (m, [saved]) => m.callC(callee, [m.as(fir.ref(i8), emitAddress(m.cx, saved))], i32);
}

export const ieeeSubroutines: Readonly<Record<string, Procedure<void>>> = {
  ieee_get_flag: getting((m, exception) => callRuntime(m.cx, "fetestexcept", [exception])),
  ieee_set_flag: setting("feraiseexcept", "feclearexcept"),
  ieee_get_halting_mode: getting((m) => callRuntime(m.cx, "fegetexcept")),
  ieee_set_halting_mode: setting("feenableexcept", "fedisableexcept"),
  ieee_get_status: environment("fegetenv"),
  ieee_set_status: environment("fesetenv"),
  ieee_get_modes: environment("fegetmode"),
  ieee_set_modes: environment("fesetmode"),
  ieee_get_rounding_mode: (m, [mode]) =>
    storeTo(m.cx, m.callC("llvm.get.rounding", [], i32), fir.memberAddress(m.builder, emitAddress(m.cx, mode), 0)),
  ieee_set_rounding_mode: (m, [mode]) => m.callC("llvm.set.rounding", [m.as(i32, codeOf(m, mode))]),
  ieee_get_underflow_mode: (m, [gradual]) => storeIfGiven(m.cx, gradual, () => callRuntime(m.cx, "GetUnderflowMode")),
  ieee_set_underflow_mode: (m, [gradual]) => callRuntime(m.cx, "SetUnderflowMode", [emitCondition(m.cx, gradual)]),
};

/** The size of C's `femode_t`, in words. */
const MODE_WORDS = 1;

function touchesStatus(body: Body): boolean {
  let found = false;
  walkStatements(body, (statement) => {
    found ||= statement.kind === "intrinsic-call" && statement.name in ieeeSubroutines;
    return !found;
  });
  return found;
}

/**
 * Makes a procedure start with quiet flags, and restore its caller's flags and modes when it returns (Fortran 2018,
 * 17.3 to 17.6).
 */
export function isolateStatus(cx: Context, body: Body): void {
  if (!touchesStatus(body)) return;
  const m = new Scalars(cx, i32);
  const modes = m.as(fir.ref(i8), cx.alloca(fir.array([MODE_WORDS], i64)));
  m.callC("fegetmode", [modes], i32);
  const allFlags = Object.values(cx.unit.target.exceptionBits).reduce((all, bit) => all | bit);
  const flags = callRuntime(cx, "fetestexcept", [allFlags]);
  callRuntime(cx, "feclearexcept", [allFlags]);
  cx.defer(() => {
    m.callC("fesetmode", [modes], i32);
    m.callC("fesetexcept", [flags], i32);
  });
}
