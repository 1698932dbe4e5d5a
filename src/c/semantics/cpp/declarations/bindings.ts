/** Structured bindings. Each name is a reference to a part of one hidden variable. */
import type { Span } from "../../../../source/text.ts";
import { integerExpr, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { integerValue } from "../../constants/evaluate.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { declareName } from "../../expressions/names.ts";
import type { FunctionSet } from "../../expressions/operands.ts";
import { subscript } from "../../expressions/operators.ts";
import { lookUpIn } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { autoType, STATIC } from "../../declarations/specifiers.ts";
import { toBase } from "../classes/bases.ts";
import { methodsOf, ownFields, selectOwnField } from "../classes/members.ts";
import { callSet } from "../expressions/calls.ts";
import { standardEntity } from "../scopes.ts";
import { instantiateType } from "../templates/class-templates.ts";
import { typeArgument } from "../templates/dependent.ts";
import { classOf, lineage, type TemplateArgument } from "../entities.ts";
import { copyOf, type Initializer } from "../overloading/initialization.ts";
import { variableValue } from "../expressions/names.ts";
import { defineAutomatic } from "./initializers.ts";
import { bindingTypes } from "./specifiers.ts";
import { defineUnnamedStatic } from "./statics.ts";

/** Returns the value of `std::tuple_size` for a type that has one. */
function tupleSize(sema: Sema, type: types.Type, node: Span): number | undefined {
  const template = standardEntity(sema, "tuple_size");
  const info =
    template?.kind === "class-template"
      ? classOf(instantiateType(sema, template, [typeArgument(type.unqualified)], node))
      : undefined;
  const value = info && lookUpIn(info.scope, "value");
  return value?.kind === "variable"
    ? Number(integerValue(sema, valueOf(sema, variableValue(sema, value, node))))
    : undefined;
}

/** Returns `std::tuple_element` for one index of a type, with the type's qualifiers. */
function tupleElement(sema: Sema, type: types.Type, index: TemplateArgument, node: Span): types.Type | undefined {
  const template = standardEntity(sema, "tuple_element");
  if (template?.kind !== "class-template") return undefined;
  const info = classOf(instantiateType(sema, template, [index, typeArgument(type.unqualified)], node));
  const member = info && lookUpIn(info.scope, "type");
  if (member?.kind !== "type") return undefined;
  return types.isReference(member.type) ? member.type : types.qualify(member.type, type.qualifiers);
}

/** What one name of a structured binding refers to. */
interface Part {
  readonly select: () => Expr;
  /** The type that `decltype` gives for the name, where that differs from the selected expression's. */
  readonly declared?: types.Type;
}

/** Returns the parts of an object. `isLvalue` says whether `get` receives the object as an lvalue or as an xvalue. */
function partsOf(sema: Sema, whole: Expr, isLvalue: boolean, node: Span): Part[] | undefined {
  const { type } = whole;
  if (type.kind === "array") {
    return Array.from({ length: type.length ?? 0 }, (_, at) => ({
      select: () => subscript(sema, whole, integerExpr(at, types.sizeType, node), node),
    }));
  }
  const info = classOf(type);
  if (!info || info.type.record.partlyUnknown) return undefined;
  const length = tupleSize(sema, type, node);
  if (length === undefined) {
    const holder = lineage(info).find((one) => ownFields(one).length > 0) ?? info;
    return ownFields(holder).map((field) => ({
      select: () => selectOwnField(toBase(whole, holder.type), field),
      declared: types.isReference(field.type) ? field.type : undefined,
    }));
  }
  const object: Expr = isLvalue ? whole : { ...whole, category: "xvalue" };
  const methods = methodsOf(object, "get");
  const member = methods?.candidates.some(({ kind }) => kind === "function-template") ? methods : undefined;
  const getters: FunctionSet = member ?? { kind: "functions", span: node, name: "get", candidates: [] };
  return Array.from({ length }, (_, at) => {
    const index: TemplateArgument = { kind: "value", type: types.sizeType, value: BigInt(at) };
    return {
      select: () => callSet(sema, { ...getters, templateArguments: [index] }, member ? [] : [object], node, true),
      declared: tupleElement(sema, type, index, node),
    };
  });
}

export function declareBindings(
  sema: Sema,
  { name: list, type, flags }: Declared,
  read: () => Initializer | undefined,
  out: Stmt[],
): void {
  const names = list.children.filter((child) => child.kind === "identifier");
  const operator = list.field("operator")?.kind;
  const hidden = sema.newVariable(
    "",
    operator ? types.pointerTo(type, operator === "&" ? "lvalue-reference" : "rvalue-reference") : type,
    list,
    "automatic",
  );
  const copyingArrays = (): Initializer | undefined => {
    const initializer = read();
    const [first] = initializer?.operands ?? [];
    if (operator || !first || !("type" in first) || first.type.kind !== "array") return initializer;
    hidden.type = types.pointerTo(types.qualify(first.type, type.qualifiers), "rvalue-reference");
    return { style: "equals", operands: [copyOf(sema, first)] };
  };
  const automatic = sema.body && !(flags & STATIC);
  const staticOut = sema.body && out;
  if (automatic) defineAutomatic(sema, hidden, copyingArrays, out);
  const whole = automatic ? variableExpr(hidden, list) : defineUnnamedStatic(sema, hidden, copyingArrays, staticOut);
  const isLvalue = hidden.type.kind === "pointer" && hidden.type.form === "lvalue-reference";
  const parts = partsOf(sema, whole, isLvalue, list);
  if (parts?.length !== names.length && !sema.incomplete)
    sema.mistyped(list, `${quoted(whole.type)} does not have ${names.length} parts to bind`, whole);
  for (const [at, name] of names.entries()) {
    const variable = sema.newVariable(name.text, types.pointerTo(autoType, "rvalue-reference"), name, "automatic");
    const named = sema.withoutEvaluating(() => parts?.[at]?.select());
    const declareValue = (value: Expr): void => {
      const entity = { kind: "value", value, span: name } as const;
      bindingTypes.set(entity, parts?.[at]?.declared ?? value.type);
      declareName(sema, name.text, entity, name);
    };
    // No reference can be bound to a bit-field.
    if (named?.kind === "member" && (named.field.bits || !automatic)) {
      declareValue(named);
      continue;
    }
    const initializer = (): Initializer => ({
      style: "equals",
      operands: [parts?.[at]?.select() ?? unknownExpr(name)],
    });
    if (!automatic) {
      const value = defineUnnamedStatic(sema, variable, initializer, staticOut);
      declareValue(value);
      continue;
    }
    defineAutomatic(sema, variable, initializer, out);
    bindingTypes.set(variable, parts?.[at]?.declared ?? types.referent(variable.type));
    declareName(sema, variable.name, variable, name);
  }
}
