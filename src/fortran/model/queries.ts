/** Questions about expressions and symbols that every user of the model asks. */
import { spanText } from "../../source/text.ts";
import type { Designator, Expr, Subscript, VariableRef } from "./expressions.ts";
import type { DataEntity, DerivedType, ExplicitProcedure, Procedure, Signature, Variable } from "./symbols.ts";
import type { Loop, Statement } from "./statements.ts";
import { characterType, type Type } from "./types.ts";

export function isDesignator(expr: Expr): expr is Designator {
  return expr.kind === "variable" || "base" in expr;
}

/** An expression as it is written, without blanks and in one case. */
export function spellingOf({ span }: Expr): string {
  return spanText(span).replaceAll(" ", "").toLowerCase();
}

/** The variable that a designator is part of. */
export function rootVariable(expr: Expr): Variable | undefined {
  while ("base" in expr) expr = expr.base;
  return expr.kind === "variable" ? expr.symbol : undefined;
}

/** The variable or component that an expression names as a whole, or the result of the function that it calls. */
export function wholeEntity(expr: Expr): DataEntity | undefined {
  if (expr.kind === "variable") return expr.symbol;
  if (expr.kind === "component") return expr.component;
  return expr.kind === "call" ? expr.signature?.result : undefined;
}

/**
 * Whether an expression can be assigned to: it is a part of a variable, or the target of a function's pointer result.
 */
export function isVariable(expr: Expr): boolean {
  if (expr.kind === "call") return expr.signature?.result?.pointer === true;
  const root = rootVariable(expr);
  return root !== undefined && root.role !== "constant";
}

/** The value of a scalar integer constant. */
export function integerValue(expr: Expr | undefined): number | undefined {
  return expr?.kind === "constant" && typeof expr.value === "bigint" ? Number(expr.value) : undefined;
}

/** Whether `test` holds for a component, at any depth that is not behind a pointer or an allocatable. */
export function hasComponent(derived: DerivedType, test: (component: DataEntity) => boolean): boolean {
  return derived.components.some((component) => {
    const { type, pointer, allocatable } = component;
    return (
      test(component) || (type.category === "derived" && !pointer && !allocatable && hasComponent(type.derived, test))
    );
  });
}

/** The type of an expression that refers to something declared with this type. */
export function valueType(type: Type): Type {
  return type.category === "character" && typeof type.length !== "number" ? characterType("*", type.kind) : type;
}

export function variableRef(symbol: Variable, span = symbol.span): VariableRef {
  return { kind: "variable", type: valueType(symbol.type), shape: symbol.shape, span, symbol };
}

/** Whether a designator is a pointer, or part of what one points to. */
export function isThroughPointer(expr: Expr): boolean {
  for (; "base" in expr; expr = expr.base) if (expr.kind === "component" && expr.component.pointer) return true;
  return expr.kind === "variable" && expr.symbol.pointer;
}

/** The bounds and length of an entity that are not constant, and so are evaluated on entry to its scope. */
export function automaticParts({ type, bounds, form }: DataEntity): Expr[] {
  const parts = bounds.flatMap(({ lower, upper }) => (form === "assumed-shape" ? [] : [lower, upper]));
  if (type.category === "character" && typeof type.length === "object") parts.push(type.length);
  return parts.filter((part) => part !== undefined).filter((part) => part.kind !== "constant");
}

export function isLoop(statement: Statement): statement is Loop {
  return statement.kind === "do" || statement.kind === "do-while" || statement.kind === "do-concurrent";
}

/** The signature of a procedure, or of a reference to one, if its interface is explicit. */
export function signatureOf({ type }: { readonly type: Type }): Signature | undefined {
  return type.category === "procedure" ? type.signature : undefined;
}

export function hasExplicitInterface(procedure: Procedure): procedure is ExplicitProcedure {
  return procedure.type.signature !== undefined;
}

/**
 * Prepares the arguments of an intrinsic procedure for its entry in a table, which takes them by position. The
 * semantics have checked that each required argument is present. An omitted optional one stays undefined, though the
 * type no longer says so, and so an entry must test the arguments that its procedure declares optional.
 */
export function byPosition<T>(args: readonly (T | undefined)[]): readonly T[] {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- Only the tables know what is optional.
  return args as readonly T[];
}

export function isVectorSubscript(subscript: Subscript): boolean {
  return subscript.kind !== "triplet" && subscript.shape.length > 0;
}
