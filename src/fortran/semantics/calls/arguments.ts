/** Actual arguments, and matching them with dummy arguments. */
import { suggestion } from "../../../source/spelling.ts";
import {
  ANY_RANK,
  describeType,
  elementCount,
  extendsType,
  isPolymorphic,
  isVariable,
  sameType,
  SCALAR,
  valueType,
  wholeEntity,
} from "../../model/index.ts";
import type { AnyType, DataEntity, Expr, Null, Signature, Type, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { convert } from "../constants/index.ts";
import { describeShape, describeValue, expression } from "../expressions/index.ts";
import { isWholeAssumedSize } from "../restrictions.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";

export interface Actual {
  readonly keyword?: string;
  readonly value: Expr;
  /** Whether it is written `%val(...)`. */
  readonly byValue?: boolean;
}

/** The object of a type-bound call, and the position of the dummy argument that receives it. */
export interface PassedObject {
  readonly object: Expr;
  readonly position: number;
}

/** Reads an argument list, without the labels of alternate returns. */
export function readActuals(list: ast.Arguments | undefined, scope: Names): Actual[] {
  const actuals: Actual[] = [];
  for (const node of list?.children ?? []) {
    if (node.kind === "named" || node.kind === "passing") {
      const [{ text }, operand] = node.children;
      const value = expression(operand, scope);
      if (node.kind === "named") actuals.push({ keyword: text, value });
      else if (text === "val" || text === "ref") actuals.push({ value, byValue: text === "val" });
      else actuals.push({ value: scope.unsupported(node, `'%${text}'`) });
    } else if (node.kind !== "return_label") {
      actuals.push({ value: expression(node, scope) });
    }
  }
  return actuals;
}

/** The operands of a reference to an unknown name, which may be an array. */
export function unknownOperands(list: ast.Arguments | ast.Range | undefined, scope: Names): Expr[] {
  const nodes: readonly ast.Argument[] = list?.children ?? [];
  return nodes.flatMap((node) => {
    if (node.kind === "range") return unknownOperands(node, scope);
    if (node.kind === "star" || node.kind === "return_label") return [];
    if (node.kind !== "named" && node.kind !== "passing") return expression(node, scope);
    const [, value] = node.children;
    return value.kind === "star" || value.kind === "range" ? unknown(value) : expression(value, scope);
  });
}

/** Puts arguments in the order of the dummy arguments' names, or returns a message that says what is wrong. */
export function inOrder(
  names: readonly string[],
  actuals: readonly Actual[],
  passed?: PassedObject,
): (Expr | undefined)[] | string {
  const args = new Array<Expr | undefined>(names.length).fill(undefined);
  if (passed) args[passed.position] = passed.object;
  let next = 0;
  for (const { keyword, value } of actuals) {
    if (next === passed?.position) next++;
    if (keyword === undefined && next < 0) return "an argument without a keyword follows one with a keyword";
    const position = keyword === undefined ? next++ : names.indexOf(keyword);
    if (keyword !== undefined) next = -1;
    if (keyword !== undefined && position < 0)
      return `it has no argument named '${keyword}'${suggestion(keyword, names)}`;
    if (position >= names.length)
      return `it takes at most ${names.length - (passed ? 1 : 0)} argument(s), but is given ${actuals.length}`;
    if (args[position]) return `'${names[position]}' is given twice`;
    args[position] = value;
  }
  return args;
}

/** Whether something declared with the type `to` can stand for a value of the type `from`. */
export function isCompatible(to: Type, from: Type): boolean {
  if (to.category === "unknown" || from.category === "unknown") return true;
  if (to.category === "any") return from.category !== "procedure";
  if (to.category === "derived" && from.category === "derived" && to.polymorphic)
    return extendsType(from.derived, to.derived);
  return sameType(to, from);
}

/** Gives a `null()` with no mold the type and rank of its destination. Any other value is returned unchanged. */
export function inContext(value: Expr, { type, shape }: Pick<DataEntity, "type" | "shape">): Expr {
  if (!isBareNull(value)) return value;
  return { ...value, type: valueType(type), shape: shape === ANY_RANK ? value.shape : shape.map(() => undefined) };
}

export function isBareNull(value: Expr): value is Null & { readonly type: AnyType } {
  return value.kind === "null" && value.type.category === "any" && !value.type.polymorphic;
}

function resultType(type: Type): Type | undefined {
  return type.category === "procedure" ? (type.signature?.result?.type ?? type.result) : undefined;
}

function typeMismatch(dummy: Variable, { type }: Expr, generic: boolean): boolean {
  if (dummy.ignores?.includes("t") || (dummy.ignores?.includes("k") && dummy.type.category === type.category))
    return false;
  if (type.category !== "procedure") return !isCompatible(dummy.type, type);
  // A dummy argument is not known to be a procedure until the statement that calls it has been read.
  if (dummy.type.category !== "procedure")
    return generic || dummy.form !== "scalar" || dummy.intent !== undefined || !!dummy.value;
  const [wanted, given] = [resultType(dummy.type), resultType(type)];
  if (!generic || !dummy.type.signature || !type.signature) return false;
  return wanted && given ? !sameType(wanted, given) : wanted !== given;
}

function rankMismatch(dummy: Variable, actual: Expr, generic: boolean): boolean {
  if (dummy.form === "assumed-rank" || dummy.ignores?.includes("r")) return false;
  if (actual.shape === ANY_RANK) return true;
  if (dummy.shape.length === actual.shape.length) return false;
  if (generic || (dummy.form !== "explicit" && dummy.form !== "assumed-size")) return true;
  // Sequence association (Fortran 2018, 15.5.2.11).
  return (
    actual.shape.length === 0 &&
    actual.kind !== "element" &&
    actual.type.category !== "character" &&
    dummy.type.category !== "any"
  );
}

/** Describes a mismatch of the sort that decides among the procedures of a generic name. */
function mismatch(dummy: Variable, actual: Expr, elemental: boolean, generic: boolean): string | undefined {
  if (isUnknown(actual)) return undefined;
  if (isBareNull(actual))
    return dummy.pointer || dummy.allocatable || dummy.optional ? undefined : "cannot be given null()";
  if (typeMismatch(dummy, actual, generic))
    return `is ${describeType(dummy.type)}, but is given ${describeValue(actual)}`;
  if (!elemental && rankMismatch(dummy, actual, generic)) {
    return `has rank ${dummy.shape.length}, but is given ${describeShape(actual.shape)}`;
  }
  const entity = wholeEntity(actual);
  if (dummy.ignores?.includes("p") && (entity?.pointer || entity?.allocatable)) return undefined;
  if (dummy.allocatable && !entity?.allocatable && actual.kind !== "null") return "must be given an allocatable";
  const takesTarget = dummy.intent === "in" || dummy.type.category === "procedure";
  return dummy.pointer && !takesTarget && !entity?.pointer && actual.kind !== "null"
    ? "must be given a pointer"
    : undefined;
}

/** Describes any other error in an argument, which matters only once the procedure has been chosen. */
function misuse(dummy: Variable, actual: Expr): string | undefined {
  if (dummy.value && dummy.ignores && !isCompatible(dummy.type, adaptValue(actual, dummy.type).type))
    return `cannot be given ${describeValue(actual)}`;
  if (isUnknown(actual) || actual.kind === "null" || dummy.type.category === "unknown" || dummy.ignores)
    return undefined;
  if ((dummy.intent === "out" || dummy.intent === "inout") && !isVariable(actual))
    return `has intent(${dummy.intent}), so it must be given a variable`;
  if ((dummy.allocatable || (dummy.pointer && dummy.intent !== "in")) && !sameType(dummy.type, actual.type)) {
    return `must be given exactly ${describeType(dummy.type)}`;
  }
  if (dummy.allocatable && dummy.intent !== "in" && isPolymorphic(dummy.type) !== isPolymorphic(actual.type)) {
    return `must be given exactly ${describeType(dummy.type)}`;
  }
  if (dummy.form === "assumed-shape" && isWholeAssumedSize(actual))
    return "cannot be given an array whose size is not known";
  const [needed, given] = [elementCount(dummy.shape), elementCount(actual.shape)];
  const short =
    actual.shape.length > 0 &&
    dummy.type.category !== "character" &&
    needed !== undefined &&
    given !== undefined &&
    given < needed;
  return short && dummy.form === "explicit" ? `has ${needed} elements, but is given ${given}` : undefined;
}

/**
 * Adapts an argument for a `value` dummy argument with `ignore_tkr`. A value cannot be reinterpreted as an address can,
 * so a number is converted, and a variable passes its address to a `c_ptr`.
 */
function adaptValue(actual: Expr, type: Type): Expr {
  const wantsAddress =
    type.category === "derived" && type.derived.name === "__builtin_c_ptr" && !sameType(type, actual.type);
  if (!wantsAddress || !isVariable(actual)) return convert(actual, type);
  return { kind: "intrinsic", name: "c_loc", args: [actual], elemental: false, type, shape: SCALAR, span: actual.span };
}

/**
 * Returns one argument for each dummy argument, or a message that says what is wrong. A generic reference must match
 * ranks exactly.
 */
export function matchArguments(
  { dummies, elemental }: Signature,
  actuals: readonly Actual[],
  passed: PassedObject | undefined,
  generic: boolean,
): (Expr | undefined)[] | string {
  const args = inOrder(
    dummies.map(({ name }) => name),
    actuals,
    passed,
  );
  if (typeof args === "string") return args;
  for (const [position, dummy] of dummies.entries()) {
    const actual = args[position];
    if (!actual && !dummy.optional) return `its argument '${dummy.name}' is missing`;
    if (!actual) continue;
    const problem = mismatch(dummy, actual, elemental, generic) ?? (generic ? undefined : misuse(dummy, actual));
    if (problem) return `its argument '${dummy.name}' ${problem}`;
    args[position] = dummy.value && dummy.ignores ? adaptValue(actual, dummy.type) : inContext(actual, dummy);
  }
  return args;
}
