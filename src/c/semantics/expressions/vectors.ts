/** GNU's vector types. Each is a record that holds an array, and an operation on one is the same operation on each lane. */
import type { Span } from "../../../source/text.ts";
import { addressOf, convert, dereference, integerExpr, load, unknownExpr } from "../../model/build.ts";
import { describeType } from "../../model/describe.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import { lanesOf, type Type } from "../../model/types.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { isComparison } from "../constants/fold.ts";
import { quoted, type Sema } from "../sema.ts";
import { integerOfSize } from "./arithmetic.ts";
import { materialize, truthOf, valueOf } from "./conversions.ts";
import { laneArray } from "./members.ts";
import { isVector } from "./operands.ts";
import {
  arithmetic,
  assignment,
  binaryOperation,
  choice,
  holding,
  sequence,
  subscript,
  unaryOperation,
} from "./operators.ts";

const MOST_LANES = 1024;

function vectorOf(sema: Sema, element: types.IntegerType | types.FloatType, length: number): Type {
  const size = length * element.size;
  const name = `${describeType(element)} __vector_size__(${size})`;
  const known = sema.vectorTypes.get(name);
  if (known) return known;
  const type = types.newRecord("struct", name, undefined);
  const fields = [
    { name: ".lanes", type: types.arrayOf(element, length), span: undefined, offset: 0, alignment: size },
  ];
  Object.assign(type.record, { complete: true, size, alignment: size, fields, lanes: { element, length } });
  sema.vectorTypes.set(name, type);
  return type;
}

/** Replaces the innermost type of a declared type with a vector of `size` bytes. */
export function withVectorSize(sema: Sema, type: Type, size: number, span: Span): Type {
  const inner = (part: Type): Type => withVectorSize(sema, part, size, span);
  if (type.kind === "unknown") return type;
  if (type.kind === "pointer") return types.qualify(types.pointerTo(inner(type.target), type.form), type.qualifiers);
  if (type.kind === "array") return types.arrayOf(inner(type.element), type.length, type.extent);
  if (type.kind === "function")
    return types.functionOf(inner(type.result), type.parameters, type.variadic, type.prototyped);
  const element = type.unqualified;
  if ((element.kind !== "integer" && element.kind !== "float") || types.isBool(element))
    return sema.mistyped(span, `there can be no vector of ${quoted(type)}`).type;
  const length = size / element.size;
  if (length < 1 || length > MOST_LANES || !Number.isInteger(Math.log2(length)))
    return sema.mistyped(span, `the lanes of a vector must number a power of two up to ${MOST_LANES}, not ${length}`)
      .type;
  return types.qualify(vectorOf(sema, element, length), type.qualifiers);
}

type Lanes = (at: number) => Expr;

/** Evaluates each operand once, in order. A scalar is the same in every lane. */
function withLanes(
  sema: Sema,
  operands: readonly Expr[],
  use: (lanes: readonly Lanes[]) => Expr,
  before: readonly Lanes[] = [],
): Expr {
  const [first, ...rest] = operands;
  if (!first) return use(before);
  const { span } = first;
  const value = valueOf(sema, first);
  if (!isVector(value)) return holding(value, (held) => withLanes(sema, rest, use, [...before, () => held]));
  const copy: Expr = { kind: "temporary", type: value.type, category: "lvalue", span, value };
  return holding(valueOf(sema, laneArray(copy)), (start) =>
    withLanes(sema, rest, use, [
      ...before,
      (at) => load(subscript(sema, start, integerExpr(at, types.longType, span), span)),
    ]),
  );
}

function vectorFrom(type: Type, span: Span, lane: Lanes): Expr {
  const { element = types.intType, length = 0 } = lanesOf(type) ?? {};
  const first = lane(0);
  if (first.kind === "unknown") return first;
  const elements = Array.from({ length }, (_, at) => ({
    offset: at * element.size,
    value: convert(at === 0 ? first : lane(at), element),
  }));
  return { kind: "aggregate", type: type.unqualified, category: "prvalue", span, elements };
}

/** Creates the result of a vector comparison, which has all ones in each lane where the comparison holds. */
function maskFrom(sema: Sema, compared: Type, span: Span, holds: Lanes): Expr {
  const { element = types.intType, length = 0 } = lanesOf(compared) ?? {};
  const type = vectorOf(
    sema,
    element.size === 1 && sema.types.char.signed
      ? sema.types.char
      : (integerOfSize(element.size, true) ?? types.intType),
    length,
  );
  return vectorFrom(type, span, (at) => unaryOperation(sema, "-", convert(holds(at), types.intType), span));
}

/**
 * Returns the type of the first vector operand, if the other vectors have its shape and each scalar suits its
 * lanes.
 */
function commonVector(operands: readonly Expr[]): Type | undefined {
  const type = operands.find(isVector)?.type.unqualified;
  const element = type && lanesOf(type)?.element;
  const suits = (other: Type): boolean => {
    const own = lanesOf(other)?.element;
    if (!own) return other.kind === "integer" || (other.kind === "float" && element?.kind === "float");
    return (
      own.kind === element?.kind && own.size === element.size && type !== undefined && sizeOf(other) === sizeOf(type)
    );
  };
  return operands.every((operand) => suits(operand.type)) ? type : undefined;
}

/** Applies a binary operator lane by lane. At least one operand is a vector. */
export function vectorOperation(sema: Sema, operator: string, left: Expr, right: Expr, span: Span): Expr {
  const type = commonVector([left, right]);
  const element = type && lanesOf(type)?.element;
  if (!type || !element)
    return sema.mistyped(
      span,
      `'${operator}' cannot be applied to ${quoted(left.type)} and ${quoted(right.type)}`,
      left,
      right,
    );
  return withLanes(sema, [left, right], ([a, b]) => {
    const lane = (at: number): Expr =>
      binaryOperation(sema, operator, convert(a(at), element), convert(b(at), element), span);
    const givesMask = isComparison(operator) || operator === "&&" || operator === "||";
    return givesMask ? maskFrom(sema, type, span, lane) : vectorFrom(type, span, lane);
  });
}

export function vectorUnaryOperation(sema: Sema, operator: string, operand: Expr, span: Span): Expr {
  return withLanes(sema, [operand], ([value]) => {
    const lane = (at: number): Expr => unaryOperation(sema, operator, value(at), span);
    return operator === "!" ? maskFrom(sema, operand.type, span, lane) : vectorFrom(operand.type, span, lane);
  });
}

/** `operator` is that of a compound assignment, without its `=`. */
export function vectorUpdate(
  sema: Sema,
  operator: string,
  target: Expr,
  operand: Expr,
  postfix: boolean,
  span: Span,
): Expr {
  return holding(addressOf(target), (address) => {
    const object = dereference(address, span);
    const update = assignment(sema, "=", object, vectorOperation(sema, operator, object, operand, span), span);
    return postfix
      ? withLanes(sema, [object], ([old]) => sequence(update, vectorFrom(target.type, span, old)))
      : update;
  });
}

/** Analyses C++'s `mask ? a : b` on vectors, which evaluates both results. */
export function vectorChoice(sema: Sema, mask: Expr, first: Expr, second: Expr, span: Span): Expr {
  const type = commonVector([first, second]);
  if (!type || lanesOf(type)?.length !== lanesOf(mask.type)?.length)
    return sema.mistyped(span, "the results must be vectors with as many lanes as the condition", mask, first, second);
  const element = lanesOf(type)?.element ?? types.intType;
  return withLanes(sema, [mask, first, second], ([test, a, b]) =>
    vectorFrom(type, span, (at) =>
      choice(truthOf(sema, test(at)), convert(a(at), element), convert(b(at), element), span),
    ),
  );
}

/**
 * Whether a cast may reinterpret the bytes of one type as another. Both must be vectors, or one a vector and one
 * an integer.
 */
export function isVectorCast(from: Type, to: Type): boolean {
  const isSuited = (type: Type): boolean => lanesOf(type) !== undefined || type.kind === "integer";
  return (lanesOf(from) ?? lanesOf(to)) !== undefined && isSuited(from) && isSuited(to) && sizeOf(from) === sizeOf(to);
}

/** Vectors of integers that have one size convert to each other without a cast, as in Clang. */
export function isLaxConversion(from: Type, to: Type): boolean {
  return (
    from.unqualified !== to.unqualified &&
    [from, to].every((type) => lanesOf(type)?.element.kind === "integer") &&
    isVectorCast(from, to)
  );
}

/** `__builtin_convertvector`. */
export function convertedVector(sema: Sema, from: Expr, type: Type, span: Span): Expr {
  if (!isVector(from) || lanesOf(from.type)?.length !== lanesOf(type)?.length)
    return sema.mistyped(span, "this takes a vector, and a vector type with as many lanes", from);
  return withLanes(sema, [from], ([value]) => vectorFrom(type, span, value));
}

/** `__builtin_shufflevector`, whose indices are constants. */
export function shuffledByConstants(sema: Sema, [first, second, ...indices]: readonly Expr[], span: Span): Expr {
  const lanes = lanesOf(first.type);
  if (!lanes || second.type !== first.type)
    return sema.mistyped(span, "this takes two vectors of one type", first, second);
  const chosen = indices.map((index) => Number(requireInteger(sema, index, "a lane's number") ?? 0n));
  if (chosen.some((index) => index < -1 || index >= 2 * lanes.length))
    return sema.mistyped(span, "a lane's number is out of range");
  const type = withVectorSize(sema, lanes.element, chosen.length * lanes.element.size, span);
  if (type.kind === "unknown") return unknownExpr(span, [first, second]);
  return withLanes(sema, [first, second], (both) =>
    vectorFrom(type, span, (at) => both[Number(chosen[at] >= lanes.length)](Math.max(chosen[at], 0) % lanes.length)),
  );
}

/** `__builtin_shuffle`, whose last operand is a vector of indices into the others. */
export function shuffledByMask(sema: Sema, given: readonly Expr[], span: Span): Expr {
  const [sources, [mask]] = [given.slice(0, -1), given.slice(-1)];
  const { type } = sources[0];
  const [lanes, indices] = [lanesOf(type), lanesOf(mask.type)];
  if (
    !lanes ||
    indices?.element.kind !== "integer" ||
    indices.length !== lanes.length ||
    sources.some((one) => one.type !== type)
  )
    return sema.mistyped(
      span,
      "this takes one or two vectors of a type, and a vector with an integer for each lane",
      ...given,
    );
  const count = sources.length * lanes.length;
  const elements = sources.map((value, at) => ({ offset: at * sizeOf(type), value }));
  const joined: Expr = {
    kind: "aggregate",
    type: types.arrayOf(type, sources.length),
    category: "prvalue",
    span,
    elements,
  };
  return holding(convert(addressOf(materialize(joined)), types.pointerTo(lanes.element)), (start) =>
    withLanes(sema, [mask], ([index]) =>
      vectorFrom(type, span, (at) =>
        load(
          subscript(
            sema,
            start,
            arithmetic(sema, "&", index(at), integerExpr(count - 1, types.intType, span), span),
            span,
          ),
        ),
      ),
    ),
  );
}

/**
 * Refuses vectors of more than 16 bytes in external functions. Other compilers pass those in a register or in
 * memory, depending on their flags.
 */
export function checkVectorPassing(sema: Sema): void {
  const isWide = (type: Type): boolean => lanesOf(type) !== undefined && sizeOf(type) > 16;
  for (const symbol of sema.vectorTypes.size > 0 ? sema.symbols : []) {
    if (symbol.kind !== "function" || symbol.linkage !== "external" || !(symbol.used || symbol.definition)) continue;
    if ([symbol.type.result, ...symbol.type.parameters].some(isWide))
      sema.unsupported(
        symbol.span,
        "passing a vector of more than 16 bytes by value to or from a function that is not static or inline",
      );
  }
}
