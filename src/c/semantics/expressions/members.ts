/** Finds a record's members, through its anonymous structs and unions. */
import { suggestion } from "../../../source/spelling.ts";
import type { Span } from "../../../source/text.ts";
import { dereference, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { ATOMIC, isReference, qualify, type Field, type RecordDefinition, type Type } from "../../model/types.ts";
import { quoted, type Sema } from "../sema.ts";
import { materialize, valueOf } from "./conversions.ts";

const pathsByRecord = new WeakMap<readonly Field[], Map<string, readonly Field[]>>();

/** Maps each member's name to the path of fields that leads to it. The members of base classes are not included. */
export function memberPaths({ fields }: RecordDefinition): ReadonlyMap<string, readonly Field[]> {
  let paths = pathsByRecord.get(fields);
  if (paths) return paths;
  paths = new Map();
  for (const field of fields) {
    if (field.name !== undefined) paths.set(field.name, [field]);
    else if (field.type.kind === "record" && !field.base) {
      for (const [name, path] of memberPaths(field.type.record)) paths.set(name, [field, ...path]);
    }
  }
  pathsByRecord.set(fields, paths);
  return paths;
}

/** Returns the path of fields to a member. If there is no such member, this reports that and returns undefined. */
export function findMember(sema: Sema, type: Type, name: string, span: Span): readonly Field[] | undefined {
  if (type.kind !== "record") {
    if (type.kind !== "unknown") sema.error("type", span, `${quoted(type)} has no members`);
    return undefined;
  }
  const { record } = type;
  record.instantiate?.();
  const paths = memberPaths(record);
  const path = paths.get(name);
  if (path || record.partlyUnknown || (!record.complete && sema.incomplete)) return path;
  if (!record.complete) sema.error("type", span, `${quoted(type.unqualified)} is incomplete, so it has no members`);
  else
    sema.error(
      "undeclared",
      span,
      `${quoted(type.unqualified)} has no member ${quoted(name)}${suggestion(name, paths.keys())}`,
    );
  return undefined;
}

export function selectField(base: Expr, field: Field, span = base.span): Expr {
  if (isReference(field.type))
    return { kind: "member", type: field.type.target, category: "lvalue", span, base, field };
  const { category } = base;
  const type = category === "prvalue" ? field.type.unqualified : qualify(field.type, base.type.qualifiers & ~ATOMIC);
  return { kind: "member", type, category, span, base, field };
}

/** Returns the array of lanes that a GNU vector holds. */
export function laneArray(vector: Expr): Expr {
  return vector.type.kind === "record" ? selectField(materialize(vector), vector.type.record.fields[0]) : vector;
}

/** Returns the object from which `.` or `->` selects a member. */
export function memberBase(sema: Sema, expr: Expr, operator: string): Expr {
  if (operator === ".") {
    const pointsToRecord = expr.type.kind === "pointer" && expr.type.target.kind === "record";
    if (expr.kind === "section") return valueOf(sema, expr);
    return pointsToRecord ? sema.mistyped(expr.span, `${quoted(expr.type)} is a pointer; use '->'`, expr) : expr;
  }
  if (expr.type.kind === "record")
    return sema.mistyped(expr.span, `${quoted(expr.type)} is not a pointer; use '.'`, expr);
  const pointer = valueOf(sema, expr);
  if (pointer.type.kind === "pointer") return dereference(pointer);
  return sema.mistyped(expr.span, `${quoted(pointer.type)} is not a pointer`, pointer);
}

export function selectMember(sema: Sema, base: Expr, name: string, nameSpan: Span, span: Span): Expr {
  const path = findMember(sema, base.type, name, nameSpan);
  return path ? path.reduce((outer, field) => selectField(outer, field, span), base) : unknownExpr(span, [base]);
}
