/** Declarations of functions: overloading, members, default arguments and language linkage. */
import { libraryFunction } from "../../../../openacc/library.ts";
import { append } from "../../../../source/maps.ts";
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { compatible } from "../../declarations/compatibility.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { applyPendingRoutines } from "../../acc/directives.ts";
import { applyFunctionAttributes, newFunction } from "../../declarations/functions.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import type { Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEVAL, CONSTEXPR, FRIEND, INLINE, STATIC, VIRTUAL } from "../../declarations/specifiers.ts";
import { restrictAccess } from "../classes/access.ts";
import { defaultComparison, isComparisonKey } from "../expressions/comparisons.ts";
import { defineFromSyntax, defineInTurn } from "./bodies.ts";
import { about, functions, type Callable, type FunctionInfo, type Signature } from "../entities.ts";
import { CONVERSION_KEY, declaringScope, enclosingNamespace, homeOfName, nameKey, qualifiedName } from "../lookup.ts";
import { defineDefaulted, specialKind } from "../classes/special-members.ts";
import { afterParameters } from "./parameters.ts";
import { specializedFunction } from "../templates/templates.ts";
import { register } from "./usage.ts";

export const CONSTRUCTOR = "constructor ";

/** A declared function's key in its scope. `className` is the name of that scope, if it is a class. */
export function functionKey(name: SyntaxNode, className: string | undefined): string {
  if (name.kind === "lambda_expression") return "operator()";
  return nameKey(name) === className ? CONSTRUCTOR : nameKey(name);
}

/** Those declared in a scope itself. */
export function callablesIn(home: Scope, key: string): readonly Callable[] {
  const { owner } = home;
  if (owner && key === "~") return owner.destructor ? [owner.destructor] : [];
  if (owner && (key === CONSTRUCTOR || key === CONVERSION_KEY))
    return key === CONSTRUCTOR ? owner.constructors : owner.conversions;
  const entity = home.own(key);
  const own = entity?.kind === "overloads" ? entity.functions : [];
  return [...own, ...(home.inlines ?? []).flatMap((inner) => callablesIn(inner, key))];
}

export function addCallable(sema: Sema, scope: Scope, key: string, callable: Callable): void {
  const { owner } = scope;
  if (owner && key === "~" && callable.kind === "function") return void (owner.destructor = callable);
  if (owner && (key === CONSTRUCTOR || key === CONVERSION_KEY))
    return void (key === CONSTRUCTOR ? owner.constructors : owner.conversions).push(callable);
  const entity = scope.own(key);
  if (entity?.kind === "overloads")
    return void (entity.functions.includes(callable) || entity.functions.push(callable));
  if (entity?.span && !scope.tags?.has(key))
    sema.redeclared(callable.span, `${quoted(key)} is already declared in this scope`, entity.span);
  scope.set(key, { kind: "overloads", span: callable.span, functions: [callable] });
}

/** No name is this key, under which a namespace has the functions that are declared only as friends. */
const friendsKey = (key: string): string => `friend ${key}`;

/** Those that a declaration may repeat. */
export function declaredIn(home: Scope, key: string): readonly Callable[] {
  return home.owner ? callablesIn(home, key) : [...callablesIn(home, key), ...callablesIn(home, friendsKey(key))];
}

/** Enters a function that the current scope declares. One that a class declares for a namespace is its friend. */
export function enterFunction(sema: Sema, home: Scope, key: string, callable: Callable): void {
  if (callablesIn(home, key).includes(callable)) return;
  const { owner } = declaringScope(sema.scope);
  if (!owner || home.owner) return addCallable(sema, home, key, callable);
  addCallable(sema, home, friendsKey(key), callable);
  append((owner.hiddenFriends ??= new Map()), key, callable);
}

function suffixesOf({ parameters, name }: Declared): SyntaxNode[] {
  return (name.kind === "lambda_expression" ? name.field("declarator") : parameters?.node)?.children ?? [];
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

/** Whether two declarations are of one function, whatever their results. */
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
  const self = role === "function" ? [] : [types.pointerTo(types.withQualifiers(home.owner!.type, qualifiers))];
  return types.functionOf(result, [...self, ...parameters], variadic);
}

interface FunctionParts extends Pick<FunctionInfo, "key" | "home" | "role" | "flags"> {
  readonly span: Span;
  readonly whole?: Span;
  /** A template's arguments, for messages. */
  readonly suffix?: string;
}

export function makeFunction(
  sema: Sema,
  parts: FunctionParts,
  given: Pick<Signature, "result" | "parameters"> & Partial<Signature>,
): FunctionSymbol {
  const { key, home, role, flags, span, whole, suffix = "" } = parts;
  const { result, parameters, variadic = false, qualifiers = 0, reference = "", required = parameters.length } = given;
  const signature = { result, parameters, variadic, qualifiers, reference, required };
  const className = home.owner?.name ?? "";
  const name =
    role === "constructor"
      ? className
      : role === "destructor"
        ? `~${className}`
        : key.replace(/^operator(?=new|delete)/, "operator ");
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

function roleOf(home: Scope, key: string, flags: number): FunctionInfo["role"] {
  if (!home.owner || flags & STATIC || /^operator(new|delete)\b/.test(key)) return "function";
  return key === CONSTRUCTOR
    ? "constructor"
    : key === "~"
      ? "destructor"
      : key === CONVERSION_KEY
        ? "conversion"
        : "method";
}

/** Takes in what one more declaration says. */
function absorb(symbol: FunctionSymbol, declared: Declared): void {
  const info = about(symbol);
  const { variables = [], defaults, scope } = declared.parameters ?? {};
  for (const [at, variable] of variables.entries()) {
    const node = defaults?.get(variable);
    if (node) info.defaults[at] = { node, scope: scope! };
  }
  const first = info.defaults.findIndex((one) => one !== undefined);
  if (first >= 0) info.signature = { ...info.signature, required: first };
  const suffixes = suffixesOf(declared);
  const after = (): Scope => afterParameters(scope!, declared.parameters?.node);
  info.flags |= declared.flags & (INLINE | CONSTEXPR | VIRTUAL);
  info.final ||= suffixes.some((one) => one.kind === "virtual_specifier" && one.text === "final");
  const promise = suffixes.find(({ kind }) => kind === "noexcept" || kind === "throw_specifier");
  if (promise) symbol.noThrow = !promise.first;
  info.hasNoexcept ||= promise !== undefined;
  if (promise?.kind === "noexcept" && promise.first) info.noexceptIf = { node: promise.first, scope: after() };
  const requirement = suffixes.find(({ kind }) => kind === "requires_clause")?.first;
  if (requirement) info.requirement ??= { node: requirement, scope: after() };
  info.tags ??= declared.attributes.tags;
  if (info.flags & (INLINE | CONSTEXPR) && symbol.linkage === "external")
    symbol.linkage = declared.attributes.gnu_inline ? "inline-only" : "shared";
  applyFunctionAttributes(symbol, declared.attributes, declared.flags);
}

/** A function that is in no scope yet. */
export function createFunction(sema: Sema, declared: Declared, home: Scope, suffix?: string): FunctionSymbol {
  const { name, flags, whole } = declared;
  const key = functionKey(name, home.owner?.name);
  const symbol = makeFunction(
    sema,
    { key, home, role: roleOf(home, key, flags), span: name, flags, whole, suffix },
    signatureOf(declared),
  );
  absorb(symbol, declared);
  return symbol;
}

/** `= 0`, `= delete` or `= default`. */
export function applyClause(sema: Sema, symbol: FunctionSymbol, clause: SyntaxNode | undefined, first = true): void {
  const info = about(symbol);
  if (clause?.kind === "delete") info.deleted = true;
  else if (clause?.text === "0") info.pure = true;
  else if (clause?.kind === "default" && isComparisonKey(info.key)) defaultComparison(sema, symbol, first);
  else if (clause?.kind === "default" && info.special) {
    Object.assign(info, {
      defaulted: first,
      define: () => defineDefaulted(sema, symbol),
      flags: info.flags | (first ? CONSTEXPR : 0),
    });
    if (first) symbol.linkage = "shared";
  } else if (clause)
    sema.error(
      "syntax",
      clause,
      "a function may be followed only by '= 0' or '= delete', or by '= default' if it is a special member",
    );
}

/** One with C's linkage is the same function in every namespace, and the compiler may have declared it already. */
function withCLinkage(sema: Sema, declared: Declared, home: Scope): FunctionSymbol {
  const made = createFunction(sema, declared, home);
  const earlier = sema.linked.get(made.name);
  const symbol = earlier?.kind === "function" ? earlier : made;
  if (!functions.has(symbol))
    functions.set(Object.assign(symbol, { type: made.type, implicit: false }), { ...about(made), registered: true });
  else if (symbol !== made && !compatible(symbol.type, made.type))
    sema.redeclared(made.span, `${quoted(made.name)} has C's linkage, so it cannot be overloaded`, symbol.span);
  about(symbol).cLinkage = true;
  // Any other library may be written in C++, or call back what it was given earlier.
  const known = symbol.fromSystemHeader ? libraryFunction(symbol.name) : undefined;
  symbol.noThrow ||= known !== undefined && known.throws === undefined;
  symbol.linkName ||= symbol.name;
  sema.linked.set(symbol.name, symbol);
  return symbol;
}

function findOrCreate(sema: Sema, declared: Declared): { symbol: FunctionSymbol; fresh: boolean } | undefined {
  const { name, flags } = declared;
  const here = declaringScope(sema.scope);
  const outside = flags & FRIEND || (here.kind !== "namespace" && !here.owner);
  const home = outside && name.kind !== "qualified_name" ? enclosingNamespace(here) : homeOfName(sema, name);
  if (!home) return undefined;
  const key = functionKey(name, home.owner?.name);
  const signature = signatureOf(declared);
  const requirement = suffixesOf(declared).find(({ kind }) => kind === "requires_clause")?.first;
  const spelling = (node: SyntaxNode | undefined): string | undefined => node?.text.replace(/\s+/g, "");
  const repeats = (one: Callable): one is FunctionSymbol =>
    one.kind === "function" &&
    (about(one).home === home || !home.owner) &&
    sameSignature(about(one).signature, signature) &&
    spelling(about(one).requirement?.node) === spelling(requirement) &&
    (key !== CONVERSION_KEY || one.type.result === signature.result);
  const earlier = declaredIn(home, key).find(repeats);
  if (earlier && !compatible(earlier.type.result, signature.result) && !hasPlaceholder(signature.result)) {
    sema.redeclared(
      name,
      `${quoted(earlier.qualifiedName)} was declared with the result ${quoted(earlier.type.result)}`,
      earlier.span,
    );
  }
  if (!earlier && name.kind === "qualified_name") {
    if (!sema.incomplete && !home.owner?.type.record.partlyUnknown)
      sema.error("undeclared", name, `${quoted(name.text)} has not been declared with these parameters`);
    return undefined;
  }
  const likeC =
    !home.owner && !(flags & STATIC) && (sema.frame.cLinkage || (key === "main" && home === sema.fileScope));
  const symbol = earlier ?? (likeC ? withCLinkage(sema, declared, home) : createFunction(sema, declared, home));
  enterFunction(sema, home, key, symbol);
  if (outside && !(flags & FRIEND)) addCallable(sema, here, key, symbol);
  if (!earlier && home.owner) {
    about(symbol).special = specialKind(symbol);
    home.owner.methods.push(symbol);
    restrictAccess(home.owner, symbol);
  }
  return { symbol, fresh: !earlier };
}

/** `owner` holds the declarator, and any body or clause. `specializing` says that `template<>` stands before it. */
export function declareCppFunction(sema: Sema, declared: Declared, owner: SyntaxNode, specializing: boolean): void {
  const { name, flags } = declared;
  const defines = owner.field("body") !== undefined;
  const specialized = specializing ? specializedFunction(sema, declared) : undefined;
  const { symbol, fresh = false } = specializing ? { symbol: specialized } : (findOrCreate(sema, declared) ?? {});
  applyPendingRoutines(sema, symbol, defines);
  if (!symbol) return;
  const info = about(symbol);
  const around = declaringScope(sema.scope).owner;
  if (specializing && !info.isSpecialized) {
    Object.assign(info, {
      define: undefined,
      deleted: undefined,
      isSpecialized: true,
      flags: info.flags & ~(INLINE | CONSTEXPR),
    });
    if (symbol.linkage === "shared") symbol.linkage = "external";
  }
  if (info.isSpecialized && !specializing) return;
  absorb(symbol, around && defines ? { ...declared, flags: flags | INLINE } : declared);
  const templated = !specializing && (around ?? info.home.owner)?.templated;
  if (defines && (symbol.definition || info.define) && !templated)
    return sema.redeclared(name, `${quoted(symbol.qualifiedName)} is already defined`, symbol.span);
  if (defines && !symbol.definition)
    Object.assign(info, {
      define: () => defineFromSyntax(sema, Object.assign(symbol, { span: name, implicit: false }), declared, owner),
    });
  applyClause(sema, symbol, owner.field("value"), fresh);

  const isInline = symbol.linkage !== "external" && (sema.inLibrary(name) || (info.flags & CONSTEVAL) !== 0);
  const onDemand = templated || info.defaulted || isInline;
  if (onDemand || (sema.inLibrary(name) && !info.define && !info.cLinkage)) return;
  register(sema, symbol);
  if (info.define) defineInTurn(sema, symbol);
}
