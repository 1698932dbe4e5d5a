/** Analyses a whole translation unit. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Preprocessed } from "../../preprocess/index.ts";
import { Diagnostics, InputError, type Diagnostic } from "../../source/diagnostic.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { boolExpr, convert } from "../model/build.ts";
import type { TranslationUnit } from "../model/symbols.ts";
import * as types from "../model/types.ts";
import { itemsOf, reportFaults } from "../syntax/faults.ts";
import type { CppSemantics } from "./cpp-semantics.ts";
import { declaration, fileAssembly, rereadDeclaration, staticAssertion } from "./declarations/declarations.ts";
import { checkUnreadDirectives, dropPendingRoutines } from "./acc/directives.ts";
import { functionDefinition } from "./declarations/functions.ts";
import { checkAttributes } from "./declarations/attributes.ts";
import { finishLinkage } from "./declarations/linkage.ts";
import { pragmaOutsideBlocks, readPragmas } from "./declarations/pragmas.ts";
import { checkVectorPassing } from "./expressions/vectors.ts";
import { Sema } from "./sema.ts";
import { completeTentative } from "./declarations/variables.ts";

/** Other compilers have these as keywords. Here they are names, which a header may declare again. */
function predeclare(sema: Sema): void {
  const scope = sema.fileScope.parent!;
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

function externalDeclaration(sema: Sema, node: SyntaxNode): void {
  if (node.kind === "pragma") return pragmaOutsideBlocks(sema, node);
  if (sema.damaged.has(node.start)) {
    sema.incomplete = true;
    sema.frame.pendingRoutines = [];
  } else if (node.kind === "declaration") declaration(sema, rereadDeclaration(sema, node, "declaration"), []);
  else if (node.kind === "function_definition") functionDefinition(sema, node);
  else if (node.kind === "static_assertion") staticAssertion(sema, node);
  else fileAssembly(sema, node);
  dropPendingRoutines(sema);
}

function analyseC(sema: Sema, items: readonly SyntaxNode[]): void {
  for (const node of items) externalDeclaration(sema, node);
  dropPendingRoutines(sema);
  for (const symbol of sema.symbols) {
    if (symbol.kind === "variable" && symbol.data) completeTentative(sema, symbol);
    const inline = symbol.kind === "function" && symbol.definition && !sema.externallyDefined.has(symbol);
    if (inline && symbol.linkage === "external") symbol.linkage = "inline-only";
  }
}

/** A header that stands between declarations of the file is parsed apart, so that its tree can be kept. */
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
  // A fault within a library's own code is more likely a lack of ours than the program's.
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
  const sema = new Sema(text, { ...context, diagnostics }, cpp);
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
