/** Analyses a whole translation unit. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Preprocessed } from "../../preprocess/index.ts";
import { Diagnostics, InputError, type Diagnostic } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { boolExpr, convert } from "../model/build.ts";
import type { TranslationUnit } from "../model/symbols.ts";
import * as types from "../model/types.ts";
import { itemsOf, reportFaults } from "../syntax/faults.ts";
import { typed } from "../syntax/kinds.ts";
import type * as Syntax from "../syntax/nodes.ts";
import { blockDirective } from "./acc/constructs.ts";
import { checkUnreadDirectives, dropPendingRoutines } from "./acc/directives.ts";
import type { CppSemantics } from "./cpp-semantics.ts";
import { checkAttributes } from "./declarations/attributes.ts";
import { declaration, fileAssembly, rereadDeclaration, staticAssertion } from "./declarations/declarations.ts";
import { typeName, typeOrExpression } from "./declarations/declarators.ts";
import { functionDefinition } from "./declarations/definitions.ts";
import { enumSpecifier } from "./declarations/enumerations.ts";
import { finishLinkage } from "./declarations/linkage.ts";
import { pragmaOutsideBlocks, readPragmas } from "./declarations/pragmas.ts";
import { recordSpecifier } from "./declarations/records.ts";
import { completeTentative } from "./declarations/variables.ts";
import { analyseExpression } from "./expressions/dispatch.ts";
import { bitCast } from "./expressions/queries.ts";
import {
  checkVectorPassing,
  isLaxConversion,
  isVectorCast,
  vectorOperation,
  vectorUnaryOperation,
  vectorUpdate,
} from "./expressions/vectors.ts";
import type { Recursion, VectorSemantics } from "./recursion.ts";
import { Sema } from "./sema.ts";

const recursion: Recursion = {
  expression: analyseExpression,
  typeName,
  typeOrExpression,
  recordSpecifier,
  enumSpecifier,
  blockDirective,
};

const vectors: VectorSemantics = {
  binaryOperation: vectorOperation,
  unaryOperation: vectorUnaryOperation,
  update: vectorUpdate,
  isLaxConversion,
  isVectorCast,
  bitCast,
};

/** Declares the built-in types and constants. Other compilers make them keywords. Here a header may declare them again. */
function predeclare(sema: Sema): void {
  const scope = known(sema.fileScope.parent, "the scope of the built-in names");
  const named: Record<string, types.Type> = {
    ...{ __builtin_va_list: sema.types.vaList },
    ...{ __int128_t: types.int128Type, __uint128_t: types.unsignedInt128Type },
    ...{
      _Float16: types.halfType,
      _Float32: types.floatType,
      _Float64: types.doubleType,
      _Float128: sema.types.quad,
    },
    ...{ _Float32x: types.doubleType, _Float64x: sema.types.longDouble },
  };
  if (sema.types.quad !== sema.types.longDouble) named.__float128 = sema.types.quad;
  if (sema.isC23) {
    named.bool = types.boolType;
    const span = { source: sema.text, start: 0, end: 0 };
    const values = {
      true: boolExpr(true, span),
      false: boolExpr(false, span),
      nullptr: convert(boolExpr(false, span), types.nullptrType),
    };
    for (const [name, value] of Object.entries(values)) scope.set(name, { kind: "value", value, span: undefined });
  }
  for (const [name, type] of Object.entries(named)) scope.set(name, { kind: "type", type, span: undefined });
}

function externalDeclaration(sema: Sema, node: Syntax.Node): void {
  if (node.kind === "pragma") return pragmaOutsideBlocks(sema, node);
  if (sema.damaged.has(node.start)) {
    sema.incomplete = true;
    sema.frame.pendingRoutines = [];
  } else if (node.kind === "declaration") declaration(sema, rereadDeclaration(sema, node, "declaration"), []);
  else if (node.kind === "function_definition") functionDefinition(sema, node);
  else if (node.kind === "static_assertion") staticAssertion(sema, node);
  else if (node.kind === "asm_statement") fileAssembly(sema, node);
  dropPendingRoutines(sema);
}

function analyseC(sema: Sema, items: readonly SyntaxNode[]): void {
  for (const node of items) externalDeclaration(sema, typed(node));
  dropPendingRoutines(sema);
  for (const symbol of sema.symbols) {
    if (symbol.kind === "variable" && symbol.data) completeTentative(sema, symbol);
    const inline = symbol.kind === "function" && symbol.definition && !sema.externallyDefined.has(symbol);
    if (inline && symbol.linkage === "external") symbol.linkage = "inline-only";
  }
}

/**
 * Parses the unit. A header that is included between declarations is parsed separately, so that its tree can be
 * cached.
 */
function parseUnit({ text, reader }: Sema): SyntaxNode[] {
  const roots: SyntaxNode[] = [];
  let start = 0;
  for (const header of text.wholeHeaders) {
    if (/\S/.test(text.text.slice(start, header.start)))
      roots.push(reader.unit({ source: text, start, end: header.start }));
    roots.push(reader.unit(header, true));
    start = header.end;
  }
  return [...roots, reader.unit({ source: text, start, end: text.text.length })];
}

/** The rules whose findings a missing header can explain: by its macros in either language, and by its overloads in C++. */
const EXPLAINED = {
  c: ["syntax"],
  "c++": ["syntax", "type", "undeclared", "redeclared", "not-constant", "static-assertion"],
};

function passOn(sema: Sema, diagnostic: Diagnostic, to: Diagnostics): void {
  const { rule, span, severity } = diagnostic;
  const explained = EXPLAINED[sema.cpp ? "c++" : "c"].includes(rule);
  if (explained && sema.text.missingIncludes.length > 0) return;
  // An error inside a library's own code is more likely to be our limitation than the program's mistake.
  const inLibrary =
    explained && sema.cpp && severity === "error" && rule !== "static-assertion" && sema.inLibrary(span);
  if (!inLibrary) return to.report(diagnostic);
  const use = diagnostic.notes?.findLast((note) => !sema.inLibrary(note.span))?.span;
  if (!use) return to.report({ ...diagnostic, rule: "unsupported" });
  to.error("unsupported", use, `in the library code that this needs, ${diagnostic.message}`, [
    { span, message: "that code is here" },
  ]);
}

export function analyseUnit(
  text: Preprocessed,
  context: FrontEndContext,
  cpp: CppSemantics | undefined,
): TranslationUnit {
  const diagnostics = new Diagnostics();
  const sema = new Sema(text, { ...context, diagnostics }, recursion, vectors, cpp);
  cpp?.start(sema);
  predeclare(sema);
  const roots = parseUnit(sema);
  sema.damaged = new Set(roots.flatMap((root) => [...reportFaults(sema.reader, root, diagnostics)]));
  try {
    readPragmas(sema, roots);
    for (const root of roots) checkAttributes(sema, root);
    (cpp?.analyseCpp ?? analyseC)(sema, roots.flatMap(itemsOf));
    sema.incomplete ||= roots.some(({ kind }) => kind === "ERROR");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { notes = [] } = error.diagnostic;
    diagnostics.report({ ...error.diagnostic, notes: [...notes, ...(cpp?.instantiationTrail(sema) ?? [])] });
    sema.incomplete = true;
  }
  checkUnreadDirectives(sema);
  finishLinkage(sema);
  checkVectorPassing(sema);
  if (context.options.strictAliasing === false) sema.forbidden.add("strict-aliasing");
  if (context.options.wraps) sema.forbidden.add("strict-overflow");
  if (context.options.contracts === false) sema.forbidden.add("fp-contract");
  if (context.options.accessesFloatEnvironment) sema.forbidden.add("fp-folding");
  for (const diagnostic of [...diagnostics.all, ...(cpp?.lateDiagnostics(sema) ?? [])])
    passOn(sema, diagnostic, context.diagnostics);
  const { symbols, routines, directives, incomplete } = sema;
  return {
    language: sema.cpp ? "c++" : "c",
    target: sema.target,
    symbols,
    routines,
    directives,
    incomplete,
    assembly: sema.assembly,
    forbidden: sema.forbidden,
    otherPragmas: text.otherPragmas,
  };
}
