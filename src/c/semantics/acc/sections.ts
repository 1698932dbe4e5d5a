/** The variables in clauses: whole objects, members, elements and sections (OpenACC 2.7.1). */
import { makesCopies, type ClauseName } from "../../../openacc/clauses.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { convert, integerExpr, lengthExpr, unknownExpr, variableExpr } from "../../model/build.ts";
import { asWritten, type Expr } from "../../model/expressions.ts";
import { isComplete, longType, type ArrayType, type Type } from "../../model/types.ts";
import { integerValue } from "../constants/evaluate.ts";
import { valueOf } from "../expressions/conversions.ts";
import { fully } from "../expressions/objects.ts";
import { arithmetic } from "../expressions/operators.ts";
import { quoted, type Sema } from "../sema.ts";

/** The clauses in which a parameter declared as an array means the array, and not the pointer that it really is. */
const MOVES_DATA = new Set<ClauseName>([
  "copy",
  "copyin",
  "copyout",
  "create",
  "no_create",
  "present",
  "delete",
  "self",
  "host",
  "device",
]);

/** Returns the array type of an object, or the one that a parameter was declared with, if its length is known. */
function declaredArray(expr: Expr): ArrayType | undefined {
  const type = (expr.kind === "variable" ? expr.symbol.declaredType : undefined) ?? expr.type;
  return type.kind === "array" && isComplete(type) ? type : undefined;
}

/**
 * Programs for NVIDIA's compilers take sections of containers, and of calls such as `v.data()`. A variable that is set just before the
 * directive then stands for the elements. Anything else is returned as it is.
 */
function elementsOf(sema: Sema, base: Expr): Expr {
  const isCall = base.kind === "call" && base.type.kind === "pointer";
  const contained = base.type.kind === "record" ? sema.cpp?.containerElements(sema, base) : undefined;
  const elements = isCall ? base : contained;
  if (!elements || !sema.body) return base;
  sema.extension(base.span, "the standard has sections only of arrays and of pointer variables");
  if (elements.type.kind === "array") return elements;
  const variable = sema.newVariable(spanText(base.span), elements.type.unqualified, base.span, "automatic", true);
  sema.frame.extents.push({
    kind: "declaration",
    span: base.span,
    variable,
    initializer: fully(sema, () => valueOf(sema, elements)),
  });
  return variableExpr(variable, base.span);
}

function elementType(type: Type): Type | undefined {
  if (type.kind === "array") return type.element;
  return type.kind === "pointer" ? type.target : undefined;
}

/** Creates the section `base[lower:length]`. The length is "one" for a plain subscript that follows a section. */
export function section(
  sema: Sema,
  base: Expr,
  lower: Expr | undefined,
  length: Expr | "one" | undefined,
  span: Span,
): Expr {
  const given = [lower, length === "one" ? integerExpr(1, longType, span) : length];
  const fault = (at: Span, message: string): Expr => {
    if (base.type.kind !== "unknown") sema.error("operand-form", at, message);
    return unknownExpr(span, [base, ...given.filter((bound) => bound !== undefined)]);
  };
  if (!sema.frame.inClause) return fault(span, "a section may stand only in a clause, in place of a variable");
  if (base.kind === "load") base = base.operand;
  base = elementsOf(sema, base);
  const { type } = base;
  const element = elementType(type);
  const isOfOne = (!lower || integerValue(sema, lower) === 0n) && given[1] && integerValue(sema, given[1]) === 1n;
  if (!element && isOfOne && type.kind !== "unknown" && base.kind !== "section") {
    sema.diagnostics.extension(
      span,
      `${quoted(type)} is not an array or a pointer; this section is taken for the whole`,
    );
    return base;
  }
  const isFromZero = (first: Expr | undefined): boolean => !first || integerValue(sema, first) === 0n;
  if (
    !element &&
    base.kind === "section" &&
    isFromZero(base.lower) &&
    isFromZero(lower) &&
    typeof length === "object" &&
    length.type.kind === "integer"
  ) {
    sema.diagnostics.extension(span, `the elements are ${quoted(type)}, so the lengths of this section are multiplied`);
    return {
      ...base,
      span,
      length: arithmetic(sema, "*", base.length, convert(valueOf(sema, length), longType), span),
    };
  }
  if (!element) return fault(base.span, `${quoted(type)} is not an array or a pointer, so it has no sections`);
  if (element.kind === "function" || (!isComplete(element) && !sema.incomplete))
    return fault(span, `a section cannot have elements of type ${quoted(element)}`);

  const [start = integerExpr(0, longType, span), count] = given.map((bound) => {
    const value = bound && valueOf(sema, bound);
    if (!value || value.type.kind === "integer") return value && convert(value, longType);
    return sema.mistyped(value.span, `a section's bound must be an integer, not ${quoted(value.type)}`, value);
  });
  const array = declaredArray(base);
  const rest = count ?? (array && arithmetic(sema, "-", convert(lengthExpr(array, span), longType), start, span));
  if (!rest) return fault(span, `a section of ${quoted(type)} needs a length after its colon`);
  const written = { lower: lower !== undefined, colon: length !== "one", length: typeof length === "object" };
  return { kind: "section", type: element, category: "lvalue", span, base, lower: start, length: rest, written };
}

/** Whether an expression reaches an object from a variable by members and subscripts alone. */
function designates(expr: Expr): boolean {
  for (;;) {
    if (expr.kind === "section") expr = expr.base;
    else if (expr.kind === "index") expr = asWritten(expr.pointer);
    else if (expr.kind === "member") expr = expr.base.kind === "dereference" ? asWritten(expr.base.operand) : expr.base;
    else return expr.kind === "variable" || expr.type.kind === "unknown";
  }
}

/** Programs for PGI's compilers write `a[N][M]` with the array's lengths. There is no such element, so they mean all. */
function withoutLengths(sema: Sema, expr: Expr): Expr {
  let whole = expr;
  while (whole.kind === "index") {
    const array = asWritten(whole.pointer);
    const length = declaredArray(array)?.length ?? 0;
    // A last member of no length or one is the old way to write a flexible array.
    if (length <= (array.kind === "member" ? 1 : 0) || integerValue(sema, whole.index) !== BigInt(length)) break;
    whole = array;
  }
  if (whole !== expr)
    sema.extension(
      expr.span,
      `this element is past the end, so it is taken to mean all of ${quoted(spanText(whole.span))}`,
    );
  return whole;
}

export function clauseVariable(sema: Sema, written: Expr, clause: ClauseName): Expr {
  const expr = withoutLengths(sema, written);
  // In a data clause, `this` and `*this` both mean the object.
  const self = sema.cpp && /^\*?\s*this$/.test(spanText(expr.span)) && expr.type.kind !== "unknown";
  const pointer = expr.kind === "dereference" ? expr.operand : expr;
  if (self) return MOVES_DATA.has(clause) ? section(sema, pointer, undefined, "one", expr.span) : asWritten(pointer);
  if (sema.cpp && makesCopies(clause)) sema.cpp.prepareLifecycle(sema, expr.type, clause === "firstprivate", expr.span);
  if (!designates(expr))
    sema.error("operand-form", expr.span, `'${clause}' takes variables, their members and their sections`);
  const wholeParameter = expr.type.kind === "pointer" && MOVES_DATA.has(clause) && declaredArray(expr);
  return wholeParameter ? section(sema, expr, undefined, undefined, expr.span) : expr;
}
