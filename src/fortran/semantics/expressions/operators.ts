/** Intrinsic and defined operations. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { ANY_RANK, characterType, isNumeric, sameType } from "../../model/index.ts";
import type { Binary, BinaryOperator, Expr, NumericType, RecordType, Type } from "../../model/index.ts";
import { applyOperator, negate } from "../constants/arithmetic.ts";
import { functionResult } from "../calls/index.ts";
import { BOZ, convert, foldElements, isFolded } from "../constants/index.ts";
import { componentRef } from "./designators.ts";
import { foldDesignator } from "../constants/designators.ts";
import { asLogical, commonShape, describeShape, describeValue, expression } from "./index.ts";
import { resolveOperator } from "../calls/generics.ts";
import { bitwiseOperation } from "./integer-logic.ts";
import { integerLiteral } from "./literals.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";

// prettier-ignore
const SYNONYMS: Readonly<Record<string, string>> = {
  ".eq.": "==", ".ne.": "/=", "<>": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=",
};

type OperatorClass = "arithmetic" | "equality" | "order" | "logical" | "concatenation";

// prettier-ignore
const CLASSES: Readonly<Record<string, OperatorClass | undefined>> = {
  "+": "arithmetic", "-": "arithmetic", "*": "arithmetic", "/": "arithmetic", "**": "arithmetic",
  "==": "equality", "/=": "equality", "<": "order", "<=": "order", ">": "order", ">=": "order",
  ".and.": "logical", ".or.": "logical", ".eqv.": "logical", ".neqv.": "logical", ".xor.": "logical",
  "//": "concatenation",
};

/** The one spelling of a name or a generic specification: `operator(.eq.)` is `operator(==)`. */
export function genericName({ kind, text }: SyntaxNode): string {
  if (kind !== "generic_spec") return text;
  return text
    .replaceAll(" ", "")
    .replace(/\((\..*|<>)\)/, (_, operator: string) => `(${SYNONYMS[operator] ?? operator})`);
}

/** The type in which two numbers are combined. */
export function widerType(a: NumericType, b: NumericType): NumericType {
  if (a === BOZ || b === BOZ) return a === BOZ ? b : a;
  if (a.category === b.category) return a.kind >= b.kind ? a : b;
  if (a.category === "integer" || b.category === "integer") return a.category === "integer" ? b : a;
  return { category: "complex", kind: Math.max(a.kind, b.kind) };
}

/** The type of both operands, if the intrinsic operator applies to these. */
function operandType(operatorClass: OperatorClass | undefined, a: Type, b: Type): Type | undefined {
  if (operatorClass === undefined) return undefined;
  if (operatorClass === "logical") {
    return a.category === "logical" && b.category === "logical" ? (a.kind >= b.kind ? a : b) : undefined;
  }
  if (isNumeric(a) && isNumeric(b)) {
    const type = widerType(a, b);
    return operatorClass === "concatenation" || (operatorClass === "order" && type.category === "complex")
      ? undefined
      : type;
  }
  const texts = a.category === "character" && b.category === "character" && a.kind === b.kind;
  return texts && operatorClass !== "arithmetic" ? a : undefined;
}

function concatenatedType(a: Type, b: Type): Type {
  if (a.category !== "character" || b.category !== "character") return a;
  return characterType(
    typeof a.length === "number" && typeof b.length === "number" ? a.length + b.length : "*",
    a.kind,
  );
}

export function binaryOperation(written: string, left: Expr, right: Expr, span: Span, scope: Names): Expr {
  const operatorClass = CLASSES[written];
  const common = operandType(operatorClass, left.type, right.type);
  const shape = commonShape(left.shape, right.shape);
  if (!common || !shape) return definedOperation(written, [left, right], span, scope, common !== undefined);
  const operator = (written === ".xor." ? ".neqv." : written) as BinaryOperator;
  let type: Type = operatorClass === "equality" || operatorClass === "order" ? scope.defaults.logical : common;
  if (operator === "//") type = concatenatedType(left.type, right.type);
  const keepsExponent = operator === "**" && right.type.category === "integer" && common.category !== "integer";
  left = convert(requireKnownSize(left, scope), common);
  right = convert(requireKnownSize(right, scope), keepsExponent ? right.type : common);
  const result: Binary = { kind: "binary", type, shape, span, operator, left, right };
  if (!isFolded(left) || !isFolded(right)) return result;
  return foldElements([left, right], result, ([a, b]) => applyOperator(operator, a, b, common)) ?? result;
}

/** Follows the left operands with a loop, since a long sum is a deep tree. */
export function binaryChain(root: SyntaxNode, scope: Names): Expr {
  const steps: SyntaxNode[][] = [];
  let node = root;
  while (node.kind === "binary") {
    const parts = node.children;
    parts.push(node);
    steps.push(parts);
    node = parts[0];
  }
  let result = expression(node, scope);
  for (let index = steps.length - 1; index >= 0; index--) {
    const [, { text }, right, whole] = steps[index];
    result = binaryOperation(SYNONYMS[text] ?? text, result, expression(right, scope), whole, scope);
  }
  return result;
}

export function unaryOperation(span: SyntaxNode, scope: Names): Expr {
  const [{ text: operator }, node] = span.children;
  const operand = node.kind === "integer" ? integerLiteral(node, scope, operator === "-") : expression(node, scope);
  const { type, shape } = requireKnownSize(operand, scope);
  const applies = operator === ".not." ? type.category === "logical" : operator.length === 1 && isNumeric(type);
  if (!applies || shape === ANY_RANK) return definedOperation(operator, [operand], span, scope, false);
  const result = {
    kind: "unary",
    type,
    shape,
    span,
    operator: operator === "+" ? "()" : (operator as "-" | ".not."),
    operand,
  } as const;
  return (
    foldElements([operand], result, ([value]) =>
      operator === "+" ? value : operator === "-" ? negate(value) : !value,
    ) ?? result
  );
}

/** The types of the intrinsic modules, such as `ieee_class_type`, each hold one integer. */
function isComparable(type: Type): type is RecordType {
  return type.category === "derived" && /^(__fortran_builtins|ieee_arithmetic)$/.test(type.derived.scope.name);
}

function definedOperation(operator: string, operands: Expr[], span: Span, scope: Names, typesSuit: boolean): Expr {
  if (operands.some(isUnknown)) return unknown(span, operands);
  const invocation = resolveOperator(`operator(${operator})`, operands, span, scope);
  if (invocation === "unknown") return unknown(span, operands);
  if (invocation) return functionResult(invocation, span, scope);
  const [left, right] = operands;
  if (CLASSES[operator] === "equality" && isComparable(left.type) && sameType(left.type, right.type)) {
    const [inner] = left.type.derived.components;
    const [a, b] = operands.map((operand) => foldDesignator(componentRef(operand, inner, span)));
    return binaryOperation(operator, a, b, span, scope);
  }
  if (
    (operator === "==" || operator === "/=") &&
    left.type.category === "logical" &&
    right.type.category === "logical"
  ) {
    const standard = operator === "==" ? ".eqv." : ".neqv.";
    scope.diagnostics.extension(span, `logical values are compared with '${standard}', not '${operator}'`);
    return binaryOperation(standard, left, right, span, scope);
  }
  const categories = new Set<string>(operands.map(({ type }) => type.category));
  const mixes = categories.size === 2 && categories.has("integer") && categories.has("logical");
  if (mixes && (CLASSES[operator] === "logical" || CLASSES[operator] === "equality"))
    return binaryOperation(operator, asLogical(left, scope), asLogical(right, scope), span, scope);
  const isLogical = CLASSES[operator] === "logical" || operator === ".not.";
  if (isLogical && categories.size === 1 && categories.has("integer"))
    return bitwiseOperation(operator, operands, span, scope);
  const message = typesSuit
    ? `the operands of '${operator}' have ${describeShape(left.shape)} and ${describeShape(right.shape)}`
    : `no '${operator}' applies to ${operands.map(describeValue).join(" and ")}`;
  return scope.fault(span, message);
}
