/** Creates function symbols from their signatures. */
import type { Span } from "../../../../source/text.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { hasKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { compatible } from "../../declarations/compatibility.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { newFunction } from "../../declarations/symbols.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { CONSTEXPR, INLINE, STATIC } from "../../declarations/specifiers.ts";
import type { Sema } from "../../sema.ts";
import { functions, ownerOf, type FunctionInfo, type Signature } from "../entities.ts";
import { qualifiedName } from "../scopes.ts";

export function suffixesOf({ parameters, name }: Declared): Syntax.Node[] {
  return (hasKind(name, "lambda_expression") ? name.field("declarator") : parameters?.node)?.children ?? [];
}

export function signatureOf(declared: Declared): Signature {
  const { result, parameters, variadic } =
    declared.type.kind === "function" ? declared.type : types.functionOf(types.unknownType, []);
  const { qualifiers, reference } = (declared.type.kind === "function" && declared.type.suffix) || types.NO_SUFFIX;
  const isConstLambda =
    declared.name.kind === "lambda_expression" && !suffixesOf(declared).some((one) => one.text === "mutable");
  const { variables = [], defaults } = declared.parameters ?? {};
  const defaulted = variables.findIndex((variable) => defaults?.has(variable));
  return {
    result,
    parameters,
    variadic,
    qualifiers: isConstLambda ? types.CONST : qualifiers,
    reference,
    required: defaulted < 0 ? parameters.length : defaulted,
  };
}

/** Tests whether two signatures declare the same function. The result types are not compared. */
export function sameSignature(a: Signature, b: Signature): boolean {
  const alike = (one: types.Type, other: types.Type): boolean =>
    one === other ||
    (one.kind === "pointer" && other.kind === "pointer" && types.isVariablySized(one.target) && compatible(one, other));
  const sameObject = a.qualifiers === b.qualifiers && a.reference === b.reference;
  return (
    sameObject &&
    a.variadic === b.variadic &&
    a.parameters.length === b.parameters.length &&
    a.parameters.every((type, at) => alike(type, b.parameters[at]))
  );
}

export function typeOfSignature(
  { home, role }: Pick<FunctionInfo, "home" | "role">,
  { result, parameters, variadic, qualifiers }: Signature,
): types.FunctionType {
  const self = role === "function" ? [] : [types.pointerTo(types.withQualifiers(ownerOf({ home }).type, qualifiers))];
  return types.functionOf(result, [...self, ...parameters], variadic);
}

interface FunctionParts extends Pick<FunctionInfo, "key" | "home" | "role" | "flags"> {
  readonly span: Span;
  readonly whole?: Span;
  /** The template arguments of an instance, as messages show them. */
  readonly suffix?: string;
}

/** Returns a function's name as the source spells it. */
function spelledName({ key, home, role }: FunctionParts): string {
  const className = home.owner?.name ?? "";
  if (role === "constructor") return className;
  return role === "destructor" ? `~${className}` : key.replace(/^operator(?=new|delete)/, "operator ");
}

export function makeFunction(
  sema: Sema,
  parts: FunctionParts,
  given: Pick<Signature, "result" | "parameters"> & Partial<Signature>,
): FunctionSymbol {
  const { key, home, role, flags, span, whole, suffix = "" } = parts;
  const { result, parameters, variadic = false, qualifiers = 0, reference = "", required = parameters.length } = given;
  const signature = { result, parameters, variadic, qualifiers, reference, required };
  const name = spelledName(parts);
  const shared = flags & (INLINE | CONSTEXPR) || suffix || home.owner?.templated;
  const symbol = newFunction(
    sema,
    name,
    typeOfSignature(parts, signature),
    span,
    whole,
    qualifiedName(home, name) + suffix,
  );
  if (flags & STATIC && !home.owner) symbol.linkage = "internal";
  else if (shared) symbol.linkage = "shared";
  symbol.linkName = "";
  symbol.noThrow = role === "destructor" || key.startsWith("operatordelete");
  functions.set(symbol, {
    home,
    role,
    key,
    signature,
    defaults: [],
    flags,
    isDeduced: hasPlaceholder(result),
    // Most functions come to have these. With one layout for all, V8 reads them faster.
    final: undefined,
    hasNoexcept: undefined,
    tags: undefined,
    special: undefined,
    define: undefined,
    instance: undefined,
    cLinkage: undefined,
    registered: undefined,
    neededAt: undefined,
    depth: undefined,
  });
  return symbol;
}
