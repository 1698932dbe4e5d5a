/** Declares names, and resolves a name where a value or a type is expected. */
import { suggestion } from "../../../source/spelling.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { functionExpr, unknownExpr, variableExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { unknownType, type Type } from "../../model/types.ts";
import { HINTS } from "../../syntax/hints.ts";
import { stringExpr } from "./expressions.ts";
import { misread } from "../readings.ts";
import { lookUp, visibleNames, type Entity } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";

const FUNCTION_NAMES = new Set(["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"]);

/** Where the grammar expects no keyword, it reads one as a name. */
const KEYWORD =
  /^(?:auto|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|int|long|register|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while)$/;

export function isKeyword(name: string): boolean {
  return KEYWORD.test(name);
}

export function reportUndeclared(sema: Sema, name: string, span: Span, what = ""): void {
  if (isKeyword(name)) return sema.error("syntax", span, `unexpected '${name}'`);
  if (sema.incomplete) return;
  sema.error("undeclared", span, `${what}${quoted(name)} is not declared${suggestion(name, visibleNames(sema.scope))}`);
}

function entityExpression(sema: Sema, entity: Entity, span: Span): Expr {
  switch (entity.kind) {
    case "variable":
    case "function":
      if (!sema.frame.unevaluated) entity.used = true;
      return entity.kind === "variable" ? variableExpr(entity, span) : functionExpr(entity, span);
    case "value":
      return { ...entity.value, span };
    case "type":
      misread(sema, span, span.start, HINTS.type, `${quoted(spanText(span))} is a type, where a value is expected`);
      return unknownExpr(span);
    default:
      return unknownExpr(span);
  }
}

/** Returns the string that `__func__` or one of its GNU variants stands for. */
export function functionNameExpression(sema: Sema, span: Span): Expr | undefined {
  return FUNCTION_NAMES.has(spanText(span))
    ? stringExpr(sema, sema.body?.symbol.name ?? "", sema.types.char, span)
    : undefined;
}

export function nameExpression(sema: Sema, span: Span): Expr {
  const name = spanText(span);
  const entity = lookUp(sema.scope, name);
  if (entity) return entityExpression(sema, entity, span);
  const own = functionNameExpression(sema, span);
  if (own) return own;
  reportUndeclared(sema, name, span);
  // One report is enough for each name in a function.
  if (sema.body && !sema.incomplete && !sema.frame.misreadings?.length)
    sema.scope.set(name, { kind: "value", value: unknownExpr(span), span: undefined });
  return unknownExpr(span);
}

export function namedType(sema: Sema, span: Span): Type {
  const name = spanText(span);
  const entity = lookUp(sema.scope, name);
  if (entity?.kind === "type") return entity.type;
  if (!entity) reportUndeclared(sema, name, span, "the type ");
  else if (entity.span) misread(sema, span, span.start, HINTS.value, `${quoted(name)} is not a type`);
  return unknownType;
}

/** Declares a name that may be declared only once in its scope. */
export function declareName(sema: Sema, name: string, entity: Entity, span: Span): void {
  const earlier = sema.scope.own(name);
  const hidesTag = sema.cpp && earlier?.kind === "type" && entity.kind !== "type" && sema.scope.tags?.has(name);
  if (isKeyword(name)) sema.error("syntax", span, `'${name}' is a keyword, and cannot be declared`);
  else if (earlier?.span && earlier !== entity && !hidesTag) {
    sema.redeclared(span, `${quoted(name)} is already declared in this scope`, earlier.span);
  }
  sema.scope.set(name, entity);
}
