/** Intrinsic, defined and pointer assignment. */
import { describeType, isNumeric, isVariable, sameType, wholeEntity } from "../../model/index.ts";
import type { Bounds, DataEntity, Expr, Statement, Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { inContext, isBareNull, isCompatible } from "../calls/arguments.ts";
import { resolveOperator } from "../calls/generics.ts";
import { elementalShape } from "../calls/procedures.ts";
import { reinterpret } from "../constants/bytes.ts";
import { constant, convert } from "../constants/index.ts";
import {
  commonShape,
  describeShape,
  describeValue,
  expression,
  requireDefinable,
  scalarInteger,
} from "../expressions/index.ts";
import { truthOf } from "../expressions/truth.ts";
import { isTarget, requireKnownSize } from "../restrictions.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";

type Destination = Pick<DataEntity, "type" | "shape">;

const BLANK = 32;

function isStandardConversion(to: Type, from: Type): boolean {
  return isNumeric(to) ? isNumeric(from) : "kind" in to && to.category === from.category;
}

/** Converts a value as intrinsic assignment does. It returns undefined if no intrinsic assignment applies. */
function converted(to: Type, value: Expr, scope: Names): Expr | undefined {
  const from = value.type;
  if (isStandardConversion(to, from)) return convert(value, to);
  if (!("kind" in to))
    return from.category !== "procedure" && (isCompatible(to, from) || sameType(to, from)) ? value : undefined;
  if (value.kind === "constant" && from.category === "character") {
    const isHollerith = value.span.source.text.startsWith('h"', value.span.start);
    const packed = isHollerith || scope.analysis.constantWanted ? reinterpret(value.value, from, to, BLANK) : undefined;
    return packed === undefined ? undefined : constant(to, packed, value.span);
  }
  const categories = [to.category, from.category];
  if (!categories.includes("integer") || !categories.includes("logical")) return undefined;
  scope.diagnostics.extension(value.span, `${from.category} is converted to ${to.category}`);
  return convert(to.category === "logical" ? truthOf(value, scope) : value, to);
}

/** Checks and converts a value as intrinsic assignment does. */
export function assignedValue({ type, shape }: Destination, value: Expr, scope: Names): Expr {
  if (type.category === "unknown" || isUnknown(value)) return isUnknown(value) ? value : unknown(value.span, [value]);
  if (value.kind === "null") return scope.fault(value.span, "null() can be given only to a pointer");
  if (isUnknown(requireKnownSize(value, scope))) return unknown(value.span);
  const result = converted(type, value, scope);
  if (!result) return scope.fault(value.span, `cannot assign ${describeValue(value)} to ${describeType(type)}`);
  if (commonShape(shape, value.shape)?.length === shape.length) return result;
  return scope.fault(value.span, `cannot assign ${describeShape(value.shape)} to ${describeShape(shape)}`);
}

export function assignment(span: ast.Assignment, scope: Names): Statement {
  const [left, right] = span.children;
  const target = expression(left, scope);
  const value = expression(right, scope);
  const intrinsic =
    isStandardConversion(target.type, value.type) &&
    (value.shape.length === 0 || value.shape.length === target.shape.length);
  if (!intrinsic && !isUnknown(target) && !isUnknown(value)) {
    const choice = resolveOperator("assignment(=)", [target, value], span, scope);
    if (typeof choice === "object") {
      if (choice.signature?.elemental) elementalShape(choice.args, span, scope);
      const { callee, signature, args } = choice;
      return {
        kind: "defined-assignment",
        span,
        callee,
        signature,
        args,
        target: args[0] ?? target,
        value: args[1] ?? value,
      };
    }
    if (choice && !sameType(target.type, value.type)) return { kind: "unknown", span, operands: [target, value] };
  }
  const entity = wholeEntity(target);
  if ("polymorphic" in target.type && target.type.polymorphic && !entity?.allocatable) {
    scope.fault(left, "a polymorphic variable can be assigned only if it is allocatable");
  }
  const checked = requireDefinable(requireKnownSize(target, scope), scope);
  return { kind: "assignment", span, target: checked, value: assignedValue(checked, value, scope) };
}

/** Checks what a pointer is made to point to. */
export function pointerTarget({ type, shape }: Destination, value: Expr, scope: Names, remapped = false): Expr {
  if (isBareNull(value)) return inContext(value, { type, shape });
  if (isUnknown(value) || type.category === "unknown") return value;
  const fromUnlimited =
    value.type.category === "any" && type.category === "derived" && (type.derived.sequence || type.derived.bindC);
  if (!isCompatible(type, value.type) && !fromUnlimited) {
    return scope.fault(value.span, `a pointer to ${describeType(type)} cannot point to ${describeValue(value)}`);
  }
  if (!isVariable(value) && value.kind !== "null" && value.kind !== "procedure") {
    return scope.fault(
      value.span,
      "a pointer can point only to a variable, or to what a function's pointer result does",
    );
  }
  if (!isTarget(value)) return scope.fault(value.span, "a pointer can point only to what has the attribute 'target'");
  if (remapped || value.shape.length === shape.length) return value;
  return scope.fault(value.span, `a pointer of rank ${shape.length} cannot point to ${describeShape(value.shape)}`);
}

/** Splits `a(bounds)`, as `allocate` and pointer assignment write it. */
export function withBounds(node: ast.Argument, scope: Names): { object: Expr; bounds: Bounds[] } {
  const [name, list] = node.kind === "reference" ? node.children : [node];
  const object = expression(name, scope);
  const bounds = (list?.children ?? []).map((each): Bounds => {
    if (each.kind !== "range") return { upper: scalarInteger(each, scope) };
    const [lower, upper] = [each.field("lower"), each.field("upper")].map((part) => part && scalarInteger(part, scope));
    return { lower, upper };
  });
  if (bounds.length === 0 || bounds.length === object.shape.length || isUnknown(object)) return { object, bounds };
  return {
    object: scope.fault(node, `this has rank ${object.shape.length}, but is given bounds for ${bounds.length}`),
    bounds,
  };
}

export function pointerAssignment(span: ast.PointerAssignment, scope: Names): Statement {
  const [left, right] = span.children;
  const { object: target, bounds } = withBounds(left, scope);
  let value = expression(right, scope);
  const remapped = bounds.some(({ upper }) => upper);
  if (!isUnknown(target) && (!wholeEntity(target)?.pointer || target.kind === "call"))
    scope.fault(left, "only a pointer can stand before '=>'");
  else if (bounds.some(({ lower, upper }) => !lower || !upper === remapped))
    scope.fault(left, "expected 'lower:' or 'lower:upper' in every dimension");
  else value = pointerTarget(target, value, scope, remapped);
  return { kind: "pointer-assignment", span, target, value, bounds };
}
