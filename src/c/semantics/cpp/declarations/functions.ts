/** Declarations of functions: overloading, members, default arguments and language linkage. */
import { libraryFunction } from "../../../../openacc/library.ts";
import { known } from "../../../../source/invariant.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { typed } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { compatible } from "../../declarations/compatibility.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { applyPendingRoutines } from "../../acc/directives.ts";
import { applyFunctionAttributes } from "../../declarations/functions.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import type { Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEVAL, CONSTEXPR, FRIEND, INLINE, STATIC, VIRTUAL } from "../../declarations/specifiers.ts";
import { restrictAccess } from "../classes/access.ts";
import { specialKind } from "../classes/members.ts";
import { defaultComparison } from "../expressions/comparisons.ts";
import {
  addCallable,
  CONSTRUCTOR,
  CONVERSION_KEY,
  declaredIn,
  declaringScope,
  enclosingNamespace,
  enterFunction,
  functionKey,
  isComparisonKey,
} from "../scopes.ts";
import { defineInTurn } from "./bodies.ts";
import { about, functions, type Callable, type FunctionInfo } from "../entities.ts";
import { homeOfName } from "../lookup.ts";
import { defineDefaulted } from "../classes/special-members.ts";
import { defineFromSyntax } from "./definitions.ts";
import { afterParameters } from "./parameters.ts";
import { makeFunction, sameSignature, signatureOf, suffixesOf } from "./signatures.ts";
import { register } from "./usage.ts";

function roleOf(home: Scope, key: string, flags: number): FunctionInfo["role"] {
  if (!home.owner || flags & STATIC || /^operator(new|delete)\b/.test(key)) return "function";
  if (key === CONSTRUCTOR) return "constructor";
  if (key === "~") return "destructor";
  return key === CONVERSION_KEY ? "conversion" : "method";
}

/** Merges what one more declaration says into a function: default arguments, specifiers, `noexcept` and attributes. */
function absorb(symbol: FunctionSymbol, declared: Declared): void {
  const info = about(symbol);
  const { variables = [], defaults, scope } = declared.parameters ?? {};
  for (const [at, variable] of variables.entries()) {
    const node = defaults?.get(variable);
    if (node && scope) info.defaults[at] = { node: typed(node), scope };
  }
  const first = info.defaults.findIndex((one) => one !== undefined);
  if (first >= 0) info.signature = { ...info.signature, required: first };
  const suffixes = suffixesOf(declared);
  const after = (): Scope =>
    afterParameters(known(scope, "the scope of a function's parameters"), declared.parameters?.node);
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

/** Creates the symbol for a declaration, and enters it in no scope. */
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

/** Applies a function's `= 0`, `= delete` or `= default`. `first` says that this is its first declaration. */
export function applyClause(sema: Sema, symbol: FunctionSymbol, clause: Syntax.Node | undefined, first = true): void {
  const info = about(symbol);
  if (clause?.kind === "delete") info.deleted = true;
  else if (clause?.text === "0") info.pure = true;
  else if (clause?.kind === "default" && isComparisonKey(info.key)) defaultComparison(sema, symbol, first);
  else if (clause?.kind === "default" && info.special) {
    const { special } = info;
    info.defaulted = first;
    info.define = () => defineDefaulted(sema, symbol, special);
    if (first) info.flags |= CONSTEXPR;
    if (first) symbol.linkage = "shared";
  } else if (clause)
    sema.error(
      "syntax",
      clause,
      "a function may be followed only by '= 0' or '= delete', or by '= default' if it is a special member",
    );
}

/**
 * Declares a function with C linkage. It is the same function in every namespace, and the compiler may have declared it
 * already.
 */
function withCLinkage(sema: Sema, declared: Declared, home: Scope): FunctionSymbol {
  const made = createFunction(sema, declared, home);
  const earlier = sema.linked.get(made.name);
  const symbol = earlier?.kind === "function" ? earlier : made;
  if (!functions.has(symbol)) {
    symbol.type = made.type;
    symbol.implicit = false;
    functions.set(symbol, { ...about(made), registered: true });
  } else if (symbol !== made && !compatible(symbol.type, made.type))
    sema.redeclared(made.span, `${quoted(made.name)} has C's linkage, so it cannot be overloaded`, symbol.span);
  about(symbol).cLinkage = true;
  // Only the C library's own functions are known not to throw. Another library may be written in C++, or call back into it.
  const listed = symbol.fromSystemHeader ? libraryFunction(symbol.name) : undefined;
  symbol.noThrow ||= listed !== undefined && listed.throws === undefined;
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
  const spelling = (node: Syntax.Node | undefined): string | undefined => node?.text.replace(/\s+/g, "");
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

/**
 * Declares or defines a function. `owner` holds the declarator and any body. `specializing` says that `template<>`
 * stands before it.
 */
export function declareCppFunction(sema: Sema, declared: Declared, owner: Syntax.Node, specializing: boolean): void {
  const { name, flags } = declared;
  const defines = owner.field("body") !== undefined;
  const specialized = specializing ? sema.cppRecursion.specializedFunction(sema, declared) : undefined;
  const { symbol, fresh = false } = specializing ? { symbol: specialized } : (findOrCreate(sema, declared) ?? {});
  applyPendingRoutines(sema, symbol, defines);
  if (!symbol) return;
  const info = about(symbol);
  const around = declaringScope(sema.scope).owner;
  if (specializing && !info.isSpecialized) {
    info.define = undefined;
    info.deleted = undefined;
    info.isSpecialized = true;
    info.flags &= ~(INLINE | CONSTEXPR);
    if (symbol.linkage === "shared") symbol.linkage = "external";
  }
  if (info.isSpecialized && !specializing) return;
  absorb(symbol, around && defines ? { ...declared, flags: flags | INLINE } : declared);
  const templated = !specializing && (around ?? info.home.owner)?.templated;
  if (defines && (symbol.definition || info.define) && !templated)
    return sema.redeclared(name, `${quoted(symbol.qualifiedName)} is already defined`, symbol.span);
  if (defines && !symbol.definition) {
    info.define = () => {
      symbol.span = name;
      symbol.implicit = false;
      defineFromSyntax(sema, symbol, declared, owner);
    };
  }
  applyClause(sema, symbol, owner.field("value"), fresh);

  const isInline = symbol.linkage !== "external" && (sema.inLibrary(name) || (info.flags & CONSTEVAL) !== 0);
  const onDemand = templated || info.defaulted || isInline;
  if (onDemand || (sema.inLibrary(name) && !info.define && !info.cLinkage)) return;
  register(sema, symbol);
  if (info.define) defineInTurn(sema, symbol);
}
