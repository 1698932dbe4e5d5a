/** Type specifications, character lengths and array bounds. */
import type { Span } from "../../../source/text.ts";
import { ANY_RANK, characterType, DOUBLE, integerValue, UNKNOWN } from "../../model/index.ts";
import type { ArrayForm, Bounds, DataEntity, DerivedType, IntrinsicType, Length, Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { constantInteger, scalarInteger } from "../expressions/index.ts";
import { undeclared, unknownName } from "../lookup.ts";
import type { Names } from "../scope.ts";

const MAX_RANK = 15;

/** The types that have a keyword of their own. */
const FIXED_TYPES: Readonly<Record<string, IntrinsicType | undefined>> = {
  doubleprecision: DOUBLE,
  doublecomplex: { category: "complex", kind: 8 },
  byte: { category: "integer", kind: 1 },
};

/** Reports a use of double precision if `-fdefault-real-8` has given it a kind that we lack. */
export function requireDouble(span: Span, scope: Names): void {
  if (scope.defaults.double.kind === DOUBLE.kind) return;
  const message =
    "under -fdefault-real-8, double precision is real(16), which is not supported; add -fdefault-double-8";
  scope.fault(span, message, "unsupported");
}

function typeOfKeyword(keyword: string, span: Span, scope: Names): IntrinsicType | undefined {
  if (keyword.startsWith("double")) requireDouble(span, scope);
  const defaults: Readonly<Record<string, IntrinsicType | undefined>> = scope.defaults;
  return FIXED_TYPES[keyword] ?? defaults[keyword];
}

const KINDS: Readonly<Record<IntrinsicType["category"], readonly number[]>> = {
  integer: [1, 2, 4, 8, 16],
  real: [4, 8],
  complex: [4, 8],
  logical: [1, 2, 4, 8],
  character: [1, 2, 4],
};
/** The real kinds that other compilers have and we do not. */
const OTHER_REAL_KINDS = [2, 3, 10, 16];

export function typeOfKind(category: IntrinsicType["category"], kind: number, span: Span, scope: Names): Type {
  if (KINDS[category].includes(kind)) return category === "character" ? characterType(1, kind) : { category, kind };
  if ((category === "real" || category === "complex") && (kind < 0 || OTHER_REAL_KINDS.includes(kind))) {
    // An interface with such a kind does no harm until a value of that kind is used.
    if (scope.lazy || scope.kind === "interface") return { category, kind: kind < 0 ? 16 : kind };
    return scope.unsupported(span, kind < 0 ? "a real kind of more than double precision" : `${category}(${kind})`)
      .type;
  }
  return scope.fault(span, `there is no ${category} kind ${kind}; the kinds are ${KINDS[category].join(", ")}`).type;
}

export function isUnsupportedKind(type: Type): boolean {
  return (type.category === "real" || type.category === "complex") && type.kind !== 8 && type.kind !== 4;
}

/** Reads `8`, `*`, `:`, an expression, or one of these in parentheses. */
export function readLength(node: ast.AnyNode, scope: Names): Length {
  if (node.kind === "arguments" || node.kind === "parenthesized") return node.first ? readLength(node.first, scope) : 1;
  if (node.kind === "star") return "*";
  if (node.kind === "range" && !node.first) return ":";
  const expr = scalarInteger(node, scope);
  const value = integerValue(expr);
  if (value !== undefined && value > Number.MAX_SAFE_INTEGER)
    return scope.fault(node, "this length is too large", "limit");
  return value === undefined ? expr : Math.max(value, 0);
}

function typeWithKind(category: IntrinsicType["category"], node: ast.AnyNode, scope: Names): Type {
  const kind = constantInteger(node, scope);
  return kind === undefined ? UNKNOWN : typeOfKind(category, kind, node, scope);
}

function intrinsicType(
  base: IntrinsicType,
  list: ast.AnyNode | undefined,
  size: ast.AnyNode | undefined,
  scope: Names,
): Type {
  const { category } = base;
  if (size && category === "character") return characterType(readLength(size, scope));
  if (size) {
    const bytes = constantInteger(size.kind === "arguments" ? (size.first ?? size) : size, scope);
    if (bytes === undefined) return UNKNOWN;
    return typeOfKind(category, category === "complex" ? bytes / 2 : bytes, size, scope);
  }
  const names = category === "character" ? ["len", "kind"] : ["kind"];
  const given: Record<string, ast.AnyNode | undefined> = {};
  for (const [position, node] of (list?.children ?? []).entries()) {
    const [name, value] = node.kind === "named" ? [node.first.text, node.children[1]] : [names[position], node];
    if (!names.includes(name) || given[name])
      return scope.fault(node, `'${category}' takes only ${names.join(" and ")}`, "syntax").type;
    given[name] = value;
  }
  const type = given.kind ? typeWithKind(category, given.kind, scope) : base;
  return given.len && type.category === "character" ? characterType(readLength(given.len, scope), type.kind) : type;
}

/** Finds a derived type by name. It returns undefined if the type is unknown, or after reporting an error. */
export function findType(name: ast.AnyNode, scope: Names): DerivedType | undefined {
  const symbol = scope.find(name.text) ?? undeclared(name.text, name, scope, `the type '${name.text}' is not declared`);
  const derived =
    symbol.kind === "generic"
      ? (symbol.derived ?? (scope.parent?.find(name.text) && findType(name, scope.parent)))
      : symbol;
  if (derived?.kind === "type") return derived;
  if (symbol.kind === "unknown") unknownName(symbol, name, scope);
  else if (symbol.kind !== "generic" || !symbol.incomplete) scope.fault(name, `'${name.text}' is not a type`);
  return undefined;
}

/** Whether an expression's syntax is that of an intrinsic type. */
export function namesIntrinsicType(node: ast.AnyNode): boolean {
  const name = node.kind === "name" ? node : node.first;
  return (
    name?.kind === "name" && /^(integer|real|complex|logical|character|double *(precision|complex))$/.test(name.text)
  );
}

/**
 * Reads a type where the grammar expects an expression, so that `real(8)` is parsed as a call and `real*8` as a
 * product.
 */
export function typeFromExpression(node: ast.AnyNode, scope: Names, polymorphic = false): Type {
  if (node.kind === "star") return { category: "any", polymorphic };
  const parts = node.kind === "name" ? [node] : node.children;
  const [name, second, third] = parts;
  if (name?.kind !== "name") return scope.fault(node, "expected a type", "syntax").type;
  const base = namesIntrinsicType(node) && typeOfKeyword(name.text.replaceAll(" ", ""), name, scope);
  if (base) {
    return node.kind === "binary"
      ? intrinsicType(base, undefined, third, scope)
      : intrinsicType(base, second, undefined, scope);
  }
  const derived = findType(name, scope);
  if (derived && second && !derived.incomplete) scope.fault(second, `the type '${derived.name}' has no parameters`);
  return derived ? { category: "derived", derived, polymorphic } : UNKNOWN;
}

/**
 * Reads a type specification. `withArguments` is false where the parentheses hold the letters of an `implicit`
 * statement.
 */
export function readTypeSpec(node: ast.TypeSpec, scope: Names, withArguments = true): Type {
  const keyword = keywordOf(node);
  const list = withArguments ? node.field("arguments") : undefined;
  const base = typeOfKeyword(keyword, node, scope);
  if (base) return intrinsicType(base, list, node.field("length"), scope);
  return list?.first
    ? typeFromExpression(list.first, scope, keyword === "class")
    : scope.fault(node, "expected a type's name", "syntax").type;
}

export type ArraySpec = Pick<DataEntity, "form" | "bounds" | "shape">;

export function extentOf({ lower, upper }: Bounds): number | undefined {
  const [first, last] = [lower ? integerValue(lower) : 1, integerValue(upper)];
  return first === undefined || last === undefined ? undefined : Math.max(last - first + 1, 0);
}

function formOfDimension(upper: ast.Argument | undefined): ArrayForm {
  if (!upper) return "assumed-shape";
  return upper.kind === "star" ? "assumed-size" : "explicit";
}

/** Reads the bounds of an array. An implied-shape constant has the form `assumed-size` until its value is known. */
export function readArraySpec(list: ast.Arguments, deferred: boolean, scope: Names): ArraySpec {
  const nodes = list.children;
  if (nodes[0]?.kind === "any_rank") return { form: "assumed-rank", bounds: [], shape: ANY_RANK };
  const forms = new Set<ArrayForm>();
  const bounds = nodes.map((node): Bounds => {
    const [first, last] = node.kind === "range" ? [node.field("lower"), node.field("upper")] : [undefined, node];
    const lower = first && scalarInteger(first, scope);
    forms.add(formOfDimension(last));
    return {
      lower: integerValue(lower) === 1 ? undefined : lower,
      upper: last && last.kind !== "star" ? scalarInteger(last, scope) : undefined,
    };
  });
  const open = forms.has("assumed-shape");
  if (nodes.length === 0 || nodes.length > MAX_RANK) scope.fault(list, `an array has from 1 to ${MAX_RANK} dimensions`);
  else if (open && forms.size > 1) scope.fault(list, "either every upper bound is given, or none is");
  else if (deferred && (!open || bounds.some(({ lower }) => lower)))
    scope.fault(list, "the bounds of a pointer or an allocatable are written ':'");
  const declared = (["assumed-shape", "assumed-size"] as const).find((each) => forms.has(each)) ?? "explicit";
  const form = deferred ? "deferred" : declared;
  const shape = bounds.map(extentOf);
  if (shape.some((extent) => extent !== undefined && extent > Number.MAX_SAFE_INTEGER))
    scope.fault(list, "this array is too large", "limit");
  return { form, bounds, shape };
}
