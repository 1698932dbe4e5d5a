/** Analyses the casts, both named and C-style. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, integerExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { callRuntime } from "../../expressions/calls.ts";
import { convertExplicitly, discarded, valueOf } from "../../expressions/conversions.ts";
import { typeName } from "../../declarations/declarators.ts";
import { operand } from "../../expressions/expressions.ts";
import { asExpression, knownParts, type Operand } from "../../expressions/operands.ts";
import { choice, holding, sequence } from "../../expressions/operators.ts";
import { isVectorCast } from "../../expressions/vectors.ts";
import { substitutedName } from "../../frame.ts";
import { involvesUnknown, quoted, type Sema } from "../../sema.ts";
import { displaced, offsetOfBase, pointerToBase, tableWord, toBase, unlessNull } from "../classes/bases.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { memberPointerCast } from "../classes/member-pointers.ts";
import { WORDS } from "../classes/table-layout.ts";
import { describeOperand } from "../overloading/ranks.ts";
import { implicitConversion } from "../overloading/conversions.ts";
import { classOf, pathToBase } from "../entities.ts";
import { withDeducedArguments } from "../templates/guides.ts";
import { initializeFrom, initializeObject, type Initializer } from "../overloading/initialization.ts";
import { expandOperands } from "../templates/packs.ts";
import { referredTo } from "./objects.ts";
import { dropped, temporary } from "./temporaries.ts";
import { typeInfo } from "../classes/type-info.ts";

function toReference(sema: Sema, from: Expr, to: types.PointerType, span: Span): Expr | undefined {
  if (from.category !== "lvalue" && to.form === "lvalue-reference") return undefined;
  const isSubstituting = substitutedName(sema) !== undefined;
  if (isSubstituting && from.type.qualifiers & ~to.target.qualifiers & (types.CONST | types.VOLATILE)) return undefined;
  const object = temporary(sema, from);
  if (pathToBase(from.type, to.target)) return referredTo(addressOf(toBase(object, to.target)), to, span);
  const offset = from.type.kind === "record" ? offsetOfBase(to.target, from.type) : undefined;
  return offset === undefined
    ? undefined
    : referredTo(displaced(addressOf(object), -offset, types.pointerTo(to.target)), to, span);
}

/** Applies `static_cast`, or returns undefined if that cannot make the conversion. */
function staticCast(sema: Sema, from: Operand, to: Type, span: Span): Expr | undefined {
  if (involvesUnknown(to)) return unknownExpr(span, knownParts(from));
  if (to.kind === "void") return { ...discarded(dropped(sema, asExpression(sema, from))), span };
  if ("type" in from && isVectorCast(from.type, to)) return convertExplicitly(sema, from, to, span);
  if ("type" in from && asMemberPointer(from.type) && asMemberPointer(to))
    return implicitConversion(sema, from, to)?.apply() ?? memberPointerCast(sema, from, to, true);
  if (to.kind === "record") return initializeObject(sema, to, { style: "parentheses", operands: [from] }, span);
  const related = types.isReference(to) && "type" in from ? toReference(sema, from, to, span) : undefined;
  if (related) return related;
  const value = implicitConversion(sema, from, to, { direct: true })?.apply();
  if (value && types.isReference(to)) return referredTo(value, to, span);
  if (value?.kind === "convert") return { ...value, explicit: true, span };
  if (value) return value.kind === "unknown" && types.isScalar(to) ? convertExplicitly(sema, value, to, span) : value;
  if (!("type" in from) || from.type.kind === "record" || types.isReference(to)) return undefined;
  const scalar = valueOf(sema, from);
  if (types.isArithmetic(scalar.type) && types.isArithmetic(to)) return convertExplicitly(sema, scalar, to, span);
  if (scalar.type.kind !== "pointer" || to.kind !== "pointer") return undefined;
  const moved = pointerToBase(scalar, to.unqualified);
  const offset = scalar.type.target.kind === "void" ? 0 : offsetOfBase(to.target, scalar.type.target);
  if (moved || offset === undefined) return moved;
  return offset === 0
    ? convertExplicitly(sema, scalar, to, span)
    : unlessNull(scalar, to.unqualified, (held) => displaced(held, -offset, to));
}

function checkedStaticCast(sema: Sema, from: Operand, to: Type, span: Span): Expr {
  return (
    staticCast(sema, from, to, span) ??
    sema.mistyped(span, `'static_cast' cannot convert ${describeOperand(from)} to ${quoted(to)}`, ...knownParts(from))
  );
}

function reinterpretCast(sema: Sema, from: Expr, to: Type, span: Span): Expr {
  if (!types.isReference(to))
    return memberPointerCast(sema, from, to, false) ?? convertExplicitly(sema, from, to, span);
  if (from.category !== "prvalue" && from.type.kind !== "unknown") return referredTo(addressOf(from), to, span);
  return sema.mistyped(span, `only an object can be cast to ${quoted(to)}`, from);
}

function dynamicCast(sema: Sema, from: Expr, to: Type, span: Span): Expr {
  const pointer = types.isReference(to) ? addressOf(temporary(sema, from)) : valueOf(sema, from);
  if (involvesUnknown(to)) return unknownExpr(span, [pointer]);
  if (pointer.type.kind !== "pointer" || to.kind !== "pointer")
    return sema.mistyped(span, "'dynamic_cast' needs pointers or references", pointer);
  const [source, target] = [pointer.type.target, to.target];
  if (pathToBase(source, target)) return checkedStaticCast(sema, from, to, span);

  const [base, derived] = [classOf(source), classOf(target)];
  if (base?.isPolymorphic && target.kind === "void")
    return unlessNull(pointer, to.unqualified, (held) =>
      displaced(held, tableWord(held, WORDS.offsetToTop, types.longType), to),
    );
  if (!base?.isPolymorphic || !derived)
    return sema.mistyped(
      span,
      `${quoted(source)} has no virtual function, so 'dynamic_cast' cannot tell its class`,
      pointer,
    );
  const result = types.pointerTo(target);
  const descriptors = [base, derived].map((info) => convert(typeInfo(sema, info.type, span), types.voidPointerType));
  const NO_HINT = integerExpr(-1, types.longType, span);
  const found = unlessNull(pointer, result, (held) =>
    convert(
      callRuntime(
        sema,
        "__dynamic_cast",
        types.voidPointerType,
        [convert(held, types.voidPointerType), ...descriptors, NO_HINT],
        span,
      ),
      result,
    ),
  );
  if (!types.isReference(to)) return found;
  const failure = callRuntime(sema, "__cxa_bad_cast", types.voidType, [], span);
  return referredTo(
    holding(found, (held) => choice(convert(held, types.boolType), held, sequence(failure, held), span)),
    to,
    span,
  );
}

function castsFromVirtualBase(from: Operand, to: Type): boolean {
  if (!("type" in from) || to.kind !== "pointer") return false;
  const source = to.form === "pointer" && from.type.kind === "pointer" ? from.type.target : from.type;
  return pathToBase(to.target, source)?.some(({ virtual }) => virtual) ?? false;
}

function isUpcast(from: Type, to: Type): boolean {
  if (from.kind !== "pointer" || to.kind !== "pointer" || to.form !== "pointer") return false;
  return from.target.kind === "record" && pathToBase(from.target, to.target) !== undefined;
}

export function cStyleCast(sema: Sema, from: Operand, to: Type, span: Span): Expr {
  if (castsFromVirtualBase(from, to))
    return sema.mistyped(
      span,
      "only 'dynamic_cast' can go from a virtual base to its derived class",
      ...knownParts(from),
    );
  // A C-style cast may reach a base that is not public.
  if ("type" in from && isUpcast(from.type, to)) {
    const pointer = valueOf(sema, from);
    return pointerToBase(pointer, to.unqualified) ?? convertExplicitly(sema, pointer, to, span);
  }
  return staticCast(sema, from, to, span) ?? reinterpretCast(sema, asExpression(sema, from), to, span);
}

export function namedCast(sema: Sema, node: Cpp.NamedCast): Expr {
  const operator = /^\w+/.exec(node.text)?.[0];
  const [named, value] = node.children;
  const to = typeName(sema, named);
  const from = operand(sema, value);
  if (operator === "dynamic_cast") return dynamicCast(sema, asExpression(sema, from), to, node);
  if (operator !== "static_cast") return reinterpretCast(sema, asExpression(sema, from), to, node);
  return checkedStaticCast(sema, from, to, node);
}

/** Analyses an argument list or a braced list as a direct initializer. */
export function directInitializer(sema: Sema, list: Syntax.Node): Initializer {
  if (list.kind === "initializer_list") return { style: "braces", operands: [operand(sema, list)] };
  return { style: "parentheses", operands: expandOperands(sema, list.children) };
}

/** Analyses `T(x)`, `T(x, y)` or `T{x}`. */
export function functionalCast(sema: Sema, named: Type, list: Syntax.Node, span: Span): Expr {
  const initializer = directInitializer(sema, list);
  const type = withDeducedArguments(sema, named, initializer, span);
  const { style, operands } = initializer;
  if (style === "parentheses" && operands.length === 1) return cStyleCast(sema, operands[0], type, span);
  const value = initializeFrom(sema, type, initializer, span);
  return types.isReference(type) ? referredTo(value, type, span) : value;
}
