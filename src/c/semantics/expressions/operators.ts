/** The built-in operators: their operands' types and conversions (C17 6.5). Integer constants are folded here. */
import type { Span } from "../../../source/text.ts";
import {
  addressOf,
  boolExpr,
  convert,
  dereference,
  heldExpr,
  integerExpr,
  unknownExpr,
  wrapInteger,
} from "../../model/build.ts";
import type { ArithmeticOperator, ComparisonOperator, Expr } from "../../model/expressions.ts";
import * as types from "../../model/types.ts";
import { isArithmetic, isScalar, type Type } from "../../model/types.ts";
import { foldComparison, foldIntegers, isArithmeticOperator, isComparison } from "../constants/fold.ts";
import { compatible, composite } from "../declarations/compatibility.ts";
import { involvesUnknown, quoted, type Sema } from "../sema.ts";
import { bitFieldWidth, commonType, promote, realPart } from "./arithmetic.ts";
import { convertImplicitly, discarded, isNullPointerConstant, truthOf, valueOf } from "./conversions.ts";
import { laneArray } from "./members.ts";
import { asExpression, isVector, knownParts, type Operand } from "./operands.ts";

const category = "prvalue";

function unsuited(sema: Sema, operator: string, span: Span, ...operands: Expr[]): Expr {
  const described = operands.map((operand) => quoted(operand.type)).join(" and ");
  return sema.mistyped(span, `'${operator}' cannot be applied to ${described}`, ...operands);
}

/** Converts the `bool` of a comparison to the language's result type, which in C is `int`. */
function truthValue(sema: Sema, truth: Expr): Expr {
  return sema.cpp || truth.type !== types.boolType ? truth : convert(truth, types.intType);
}

function checkTarget(sema: Sema, pointer: Expr, target: Type, span: Span): void {
  if (target.kind === "void" || types.isComplete(target) || sema.incomplete) return;
  sema.mistyped(span, `arithmetic on a pointer needs the size of ${quoted(target)}, which is incomplete`, pointer);
}

function negated(operand: Expr, span = operand.span): Expr {
  const { type } = operand;
  if (operand.kind === "integer" && type.kind === "integer")
    return integerExpr(wrapInteger(-operand.value, type), type, span);
  return { kind: "negate", type, category, span, operand };
}

export function offsetPointer(pointer: Expr, index: Expr, span = pointer.span): Expr {
  return { kind: "offset", type: pointer.type, category, span, pointer, index: convert(index, types.longType) };
}

function pointerArithmetic(sema: Sema, operator: ArithmeticOperator, left: Expr, right: Expr, span: Span): Expr {
  if (operator === "+" && left.type.kind === "integer") [left, right] = [right, left];
  if (left.type.kind !== "pointer" || (operator !== "+" && operator !== "-"))
    return unsuited(sema, operator, span, left, right);
  checkTarget(sema, left, left.type.target, span);
  if (right.type.kind === "integer") {
    return offsetPointer(left, operator === "+" ? right : negated(convert(right, types.longType)), span);
  }
  const alike =
    right.type.kind === "pointer" && compatible(left.type.target.unqualified, right.type.target.unqualified);
  if (operator === "+" || !alike) return unsuited(sema, operator, span, left, right);
  return { kind: "difference", type: types.longType, category, span, left, right: convert(right, left.type) };
}

/**
 * Applies an arithmetic operator to two prvalues. The caller passes `leftWidth` if the left operand stands for a
 * bit-field.
 */
export function arithmetic(
  sema: Sema,
  operator: ArithmeticOperator,
  left: Expr,
  right: Expr,
  span: Span,
  leftWidth?: number,
): Expr {
  if (left.type.kind === "pointer" || right.type.kind === "pointer")
    return pointerArithmetic(sema, operator, left, right, span);
  const anyNumbers = operator === "+" || operator === "-" || operator === "*" || operator === "/";
  const suited = anyNumbers
    ? isArithmetic(left.type) && isArithmetic(right.type)
    : left.type.kind === "integer" && right.type.kind === "integer";
  if (!suited) return unsuited(sema, operator, span, left, right);
  [left, right] = [promote(left, leftWidth), promote(right)];
  const type = operator === "<<" || operator === ">>" ? left.type : commonType(left.type, right.type);
  // A real operand stays real beside a complex one (C17 G.5), so that no 0 * infinity arises.
  const real = type.kind === "complex" && type.element.kind === "float" ? type.element : type;
  left = convert(left, left.type.kind === "complex" ? type : real);
  right = convert(right, right.type.kind === "complex" ? type : real);
  if (left.kind === "integer" && right.kind === "integer" && type.kind === "integer") {
    const value = foldIntegers(operator, left.value, right.value, type);
    if (value !== undefined) return integerExpr(value, type, span);
  }
  return { kind: "binary", type, category, span, operator, left, right };
}

/** Returns the common type of two operands, of which at least one is a pointer. */
function commonPointerType(sema: Sema, left: Expr, right: Expr, span: Span): Type | undefined {
  const [a, b] = [left.type, right.type];
  if (a === b) return a;
  if (a.kind === "pointer" && a.form !== "nullptr" && isNullPointerConstant(sema, right)) return a;
  if (b.kind === "pointer" && isNullPointerConstant(sema, left)) return b;
  if (a.kind !== "pointer" || b.kind !== "pointer") {
    if (sema.cpp || (a.kind !== "integer" && b.kind !== "integer")) return undefined;
    sema.extension(span, `${quoted(a)} and ${quoted(b)} are mixed without a cast`);
    return a.kind === "pointer" ? a : b;
  }
  const [first, second] = [a.target.unqualified, b.target.unqualified];
  const related = compatible(first, second);
  if (!related && first.kind !== "void" && second.kind !== "void") {
    sema.extension(span, `${quoted(a)} and ${quoted(b)} are mixed without a cast`);
  }
  const target = related ? composite(first, second) : types.voidType;
  return types.pointerTo(types.withQualifiers(target, a.target.qualifiers | b.target.qualifiers));
}

/** Converts two scalar prvalues to their common type. */
function balance(sema: Sema, left: Expr, right: Expr, span: Span): [Expr, Expr] | undefined {
  if (!isScalar(left.type) || !isScalar(right.type)) return undefined;
  const numbers = isArithmetic(left.type) && isArithmetic(right.type);
  if (numbers) [left, right] = [promote(left), promote(right)];
  const type = numbers ? commonType(left.type, right.type) : commonPointerType(sema, left, right, span);
  return type && [convert(left, type), convert(right, type)];
}

/** Compares two prvalues. The result is a `bool`. */
export function comparison(sema: Sema, operator: ComparisonOperator, first: Expr, second: Expr, span: Span): Expr {
  const [left, right] = balance(sema, first, second, span) ?? [];
  if (!left || !right || (left.type.kind === "complex" && operator !== "==" && operator !== "!=")) {
    return unsuited(sema, operator, span, first, second);
  }
  if (left.kind === "integer" && right.kind === "integer") {
    return boolExpr(foldComparison(operator, Number(left.value - right.value)), span);
  }
  return { kind: "compare", type: types.boolType, category, span, operator, left, right };
}

/** Applies `&&` or `||` to two `bool` operands. */
export function logical(kind: "and" | "or", left: Expr, right: Expr, span: Span): Expr {
  if (left.kind === "integer" && right.kind === "integer")
    return { ...((left.value === 0n) === (kind === "and") ? left : right), span };
  return { kind, type: types.boolType, category, span, left, right };
}

export function sequence(left: Expr, right: Expr, span = right.span): Expr {
  return { kind: "comma", type: right.type, category: right.category, span, left, right };
}

export function binaryOperation(sema: Sema, operator: string, left: Expr, right: Expr, span: Span): Expr {
  if (operator === ",") return sequence(left, valueOf(sema, right), span);
  if (isVector(left) || isVector(right)) return sema.vectors.binaryOperation(sema, operator, left, right, span);
  if (operator === "&&" || operator === "||") {
    return truthValue(sema, logical(operator === "&&" ? "and" : "or", truthOf(sema, left), truthOf(sema, right), span));
  }
  [left, right] = [valueOf(sema, left), valueOf(sema, right)];
  if (isComparison(operator)) return truthValue(sema, comparison(sema, operator, left, right, span));
  if (isArithmeticOperator(operator)) return arithmetic(sema, operator, left, right, span);
  return unsuited(sema, operator, span, left, right);
}

function complexPart(sema: Sema, operator: string, operand: Expr, span: Span): Expr {
  const kind = operator.startsWith("__real") ? "real" : "imaginary";
  const { type } = operand;
  if (!isArithmetic(type)) return unsuited(sema, operator, span, operand);
  if (type.kind === "complex") {
    return {
      kind,
      type: types.withQualifiers(type.element, type.qualifiers),
      category: operand.category,
      span,
      operand,
    };
  }
  return kind === "real"
    ? operand
    : sequence(operand, convert(integerExpr(0, types.intType, span), realPart(type)), span);
}

function takeAddress(sema: Sema, operand: Expr, span: Span): Expr {
  if (operand.category === "prvalue" || operand.kind === "section" || operand.type.kind === "unknown") {
    return sema.mistyped(span, "only an object or a function has an address", operand);
  }
  if (bitFieldWidth(operand) !== undefined) return sema.mistyped(span, "a bit-field has no address", operand);
  return addressOf(operand, span);
}

export function unaryOperation(sema: Sema, operator: string, expr: Expr, span: Span): Expr {
  if (operator === "&") return takeAddress(sema, expr, span);
  if (operator[0] === "_") return complexPart(sema, operator, expr, span);
  if (isVector(expr) && operator !== "*") return sema.vectors.unaryOperation(sema, operator, expr, span);
  if (operator === "!") {
    const operand = truthOf(sema, expr);
    if (operand.kind === "integer") return truthValue(sema, boolExpr(operand.value === 0n, span));
    return truthValue(sema, { kind: "not", type: types.boolType, category, span, operand });
  }
  const value = valueOf(sema, expr);
  if (value.type.kind === "pointer" && operator === "*") return dereference(value, span);
  if (value.type.kind === "pointer" && operator === "+" && sema.cpp) return value;
  if (operator === "*" || !isArithmetic(value.type) || (operator === "~" && value.type.kind === "float")) {
    return unsuited(sema, operator, span, value);
  }
  const operand = promote(value);
  const { type } = operand;
  if (operator !== "~") return operator === "-" ? negated(operand, span) : operand;
  if (operand.kind === "integer" && type.kind === "integer")
    return integerExpr(wrapInteger(~operand.value, type), type, span);
  return { kind: "complement", type, category, span, operand };
}

export function subscript(sema: Sema, base: Expr, within: Expr, span: Span): Expr {
  let [pointer, index] = [valueOf(sema, isVector(base) ? laneArray(base) : base), valueOf(sema, within)];
  if (index.type.kind === "pointer") [pointer, index] = [index, pointer];
  if (pointer.type.kind !== "pointer") {
    return sema.mistyped(span, `${quoted(base.type)} is not an array or a pointer`, pointer, index);
  }
  checkTarget(sema, pointer, pointer.type.target, span);
  index =
    index.type.kind === "integer"
      ? convert(index, types.longType)
      : sema.mistyped(index.span, `a subscript must be an integer, not ${quoted(index.type)}`, index);
  return { kind: "index", type: pointer.type.target, category: "lvalue", span, pointer, index };
}

function hasConstPart(type: Type): boolean {
  type = types.innermostElement(type);
  return (
    (type.qualifiers & types.CONST) !== 0 ||
    (type.kind === "record" && type.record.fields.some((field) => hasConstPart(field.type)))
  );
}

/** Returns the reason why an expression cannot be assigned to, if there is one. */
function obstacle({ type, category }: Expr): string | undefined {
  if (category !== "lvalue" || type.kind === "function" || type.kind === "void")
    return "this is not an object, so it cannot be assigned to";
  if (type.kind === "array") return "an array cannot be assigned to";
  return hasConstPart(type) ? `this is read-only: its type is ${quoted(type)}` : undefined;
}

/** `operator` is `=` or a compound assignment. */
export function assignment(
  sema: Sema,
  operator: string,
  target: Expr,
  source: Operand,
  span: Span,
  postfix = false,
): Expr {
  const fault = obstacle(target);
  if (fault) return sema.mistyped(target.span, fault, target, ...knownParts(source));
  const result =
    sema.cpp && !postfix
      ? { type: target.type, category: "lvalue" as const }
      : { type: target.type.unqualified, category: "prvalue" as const };
  if (operator === "=") {
    const value = convertImplicitly(sema, source, target.type);
    return { kind: "assign", type: result.type, category: result.category, span, target, value };
  }
  const operand = valueOf(sema, asExpression(sema, source));
  const applied = operator.slice(0, -1);
  if (isVector(target)) return sema.vectors.update(sema, applied, target, operand, postfix, span);
  if (!isArithmeticOperator(applied) || !isScalar(target.type) || !isArithmetic(operand.type))
    return unsuited(sema, operator, span, target, operand);
  const promoted = promote(operand);
  const [held, old] = [heldExpr(promoted.type, span), heldExpr(target.type, span)];
  const computed = arithmetic(sema, applied, old, held, span, bitFieldWidth(target));
  if (computed.kind === "unknown") return unknownExpr(span, [target, operand]);
  const value = convert(computed, target.type);
  return {
    kind: "modify",
    type: result.type,
    category: result.category,
    span,
    target,
    operator: applied,
    operand: promoted,
    held,
    old,
    value,
    postfix,
  };
}

export function increment(sema: Sema, operator: string, target: Expr, postfix: boolean, span: Span): Expr {
  if (!isScalar(target.type) && !isVector(target)) return unsuited(sema, operator, span, target);
  return assignment(sema, `${operator[0]}=`, target, integerExpr(1, types.intType, span), span, postfix);
}

export function choice(condition: Expr, then: Expr, otherwise: Expr, span: Span): Expr {
  if (condition.kind === "integer" && then.kind === "integer" && otherwise.kind === "integer") {
    return { ...(condition.value ? then : otherwise), span };
  }
  return { kind: "conditional", type: then.type, category: then.category, span, condition, then, otherwise };
}

/** `condition` is a `bool`. */
export function conditional(sema: Sema, condition: Expr, first: Expr, second: Expr, span: Span): Expr {
  if (first.type.kind === "void" || second.type.kind === "void")
    return choice(condition, discarded(first), discarded(second), span);
  const [then, otherwise] = [valueOf(sema, first), valueOf(sema, second)];
  const alike = then.type === otherwise.type && (sema.cpp || then.type.kind === "record");
  const arms = alike ? [then, otherwise] : balance(sema, then, otherwise, span);
  if (arms) return choice(condition, arms[0], arms[1], span);
  if (involvesUnknown(then.type) || involvesUnknown(otherwise.type))
    return unknownExpr(span, [condition, then, otherwise]);
  return sema.mistyped(
    span,
    `the two results have no common type: ${quoted(then.type)} and ${quoted(otherwise.type)}`,
    condition,
    then,
    otherwise,
  );
}

/** Evaluates a scalar prvalue once, so that `use` can refer to its value any number of times. */
export function holding(value: Expr, use: (held: Expr) => Expr): Expr {
  if (value.kind === "integer" || value.kind === "held") return use(value);
  const held = heldExpr(value.type, value.span);
  const body = use(held);
  return { kind: "let", type: body.type, category: body.category, span: body.span, held, value, body };
}
