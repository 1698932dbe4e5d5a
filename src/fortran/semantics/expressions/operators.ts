/** Intrinsic and defined operations. */
import type { Span } from "../../../source/text.ts";
import { ANY_RANK, characterType, isNumeric, sameType } from "../../model/index.ts";
import type { Binary, BinaryOperator, Expr, RecordType, Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { resolveOperator } from "../calls/generics.ts";
import { functionResult } from "../calls/procedures.ts";
import { applyOperator, applyUnaryOperator } from "../constants/arithmetic.ts";
import { foldDesignator } from "../constants/designators.ts";
import { convert, foldElements, isFolded, widerType } from "../constants/index.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { componentRef } from "./components.ts";
import { asLogical, commonShape, describeShape, describeValue } from "./index.ts";
import { bitwiseOperation } from "./integer-logic.ts";

// prettier-ignore
const SYNONYMS: Readonly<Record<string, string>> = {
  ".eq.": "==", ".ne.": "/=", "<>": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=",
};

type OperatorClass = "arithmetic" | "equality" | "order" | "logical" | "concatenation";

/** Returns the one spelling of an operator: `.eq.` is `==`. */
export function standardSpelling(operator: string): string {
  return SYNONYMS[operator] ?? operator;
}

// prettier-ignore
const INTRINSIC_OPERATORS: ReadonlyMap<string, BinaryOperator> = new Map<string, BinaryOperator>([
  ...(["+", "-", "*", "/", "**", "==", "/=", "<", "<=", ">", ">=", ".and.", ".or.", ".eqv.", ".neqv.", "//"] as const)
    .map((operator) => [operator, operator] as const),
  [".xor.", ".neqv."],
]);

// prettier-ignore
const CLASSES: Readonly<Record<string, OperatorClass | undefined>> = {
  "+": "arithmetic", "-": "arithmetic", "*": "arithmetic", "/": "arithmetic", "**": "arithmetic",
  "==": "equality", "/=": "equality", "<": "order", "<=": "order", ">": "order", ">=": "order",
  ".and.": "logical", ".or.": "logical", ".eqv.": "logical", ".neqv.": "logical", ".xor.": "logical",
  "//": "concatenation",
};

/** The one spelling of a name or a generic specification: `operator(.eq.)` is `operator(==)`. */
export function genericName({ kind, text }: ast.AnyNode): string {
  if (kind !== "generic_spec") return text;
  return text.replaceAll(" ", "").replace(/\((\..*|<>)\)/, (_, operator: string) => `(${standardSpelling(operator)})`);
}

/** The type of both operands, if the intrinsic operator applies to these. */
function operandType(operatorClass: OperatorClass | undefined, a: Type, b: Type): Type | undefined {
  if (operatorClass === undefined) return undefined;
  if (operatorClass === "logical") {
    if (a.category !== "logical" || b.category !== "logical") return undefined;
    return a.kind >= b.kind ? a : b;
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
  const operator = INTRINSIC_OPERATORS.get(written);
  if (!operator || !common || !shape)
    return definedOperation(written, [left, right], span, scope, common !== undefined);
  let type: Type = operatorClass === "equality" || operatorClass === "order" ? scope.defaults.logical : common;
  if (operator === "//") type = concatenatedType(left.type, right.type);
  const keepsExponent = operator === "**" && right.type.category === "integer" && common.category !== "integer";
  left = convert(requireKnownSize(left, scope), common);
  right = convert(requireKnownSize(right, scope), keepsExponent ? right.type : common);
  const result: Binary = { kind: "binary", type, shape, span, operator, left, right };
  if (!isFolded(left) || !isFolded(right)) return result;
  return foldElements([left, right], result, ([a, b]) => applyOperator(operator, a, b, common)) ?? result;
}

export function unaryOperation(written: string, operand: Expr, span: Span, scope: Names): Expr {
  const { type, shape } = requireKnownSize(operand, scope);
  const applies = written === ".not." ? type.category === "logical" : written.length === 1 && isNumeric(type);
  if (!applies || shape === ANY_RANK) return definedOperation(written, [operand], span, scope, false);
  // A unary plus only turns a variable into a value, as parentheses do.
  const operator = written === "-" || written === ".not." ? written : "()";
  const result = { kind: "unary", type, shape, span, operator, operand } as const;
  return foldElements([operand], result, ([value]) => applyUnaryOperator(operator, value)) ?? result;
}

/** The types of the intrinsic modules, such as `ieee_class_type`, each hold one integer. */
function isComparable(type: Type): type is RecordType {
  return type.category === "derived" && /^(__fortran_builtins|ieee_arithmetic)$/.test(type.derived.scope.name);
}

/**
 * Resolves an operation that no intrinsic operator covers: a defined one, or one of the extensions. `typesSuit` says
 * that only the shapes were wrong, for the message.
 */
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
  const isLogical = operands.length === 2 ? CLASSES[operator] === "logical" : operator === ".not.";
  if (isLogical && categories.size === 1 && categories.has("integer"))
    return bitwiseOperation(operator, operands, span, scope, (logical, a, b) =>
      binaryOperation(logical, a, b, span, scope),
    );
  const message = typesSuit
    ? `the operands of '${operator}' have ${describeShape(left.shape)} and ${describeShape(right.shape)}`
    : `no '${operator}' applies to ${operands.map(describeValue).join(" and ")}`;
  return scope.fault(span, message);
}
