/** `#include` and `#include_next` (C17 6.10.2). */
import { InputError } from "../source/diagnostic.ts";
import { requireText } from "../source/encoding.ts";
import { limits } from "../source/limits.ts";
import { decode, SourceFile, type Span } from "../source/text.ts";
import type { Expander } from "./expander.ts";
import { lineEnd } from "./lexer.ts";
import type { Preprocessor } from "./preprocessor.ts";
import type { Found, HeaderName } from "./search.ts";
import { Source, type Range } from "./source.ts";
import { isSystemHeader, NO_STANDARD_LIBRARY } from "./system-folders.ts";
import { fault, spanOf, spell, Token } from "./token.ts";

export function readHeaderName(directive: Token, written: readonly Token[], expander: Expander): HeaderName {
  const tokens = written[0]?.kind === "word" ? expander.expandAll(written) : written;
  const text = tokens[0]?.kind === "string" || tokens[0]?.kind === "character" ? tokens[0].text : spell(tokens);
  const [, angled, quoted, singlyQuoted] = /^(?:<([^>]+)>|"([^"]+)"|'([^']+)')/.exec(text) ?? [];
  const name = angled ?? quoted ?? (expander.dialect.traditional ? singlyQuoted : undefined);
  if (name === undefined) throw fault(written[0] ?? directive, 'expected "file" or <file>');
  return { name: decode(name), angled: angled !== undefined };
}

/**
 * Returns the name of the macro that stands for a file's `#pragma once`, so that the header cache tracks it like any
 * other macro.
 */
export function onceMarker({ stamp }: Found): string {
  return `once:${stamp}`;
}

export function include(preprocessor: Preprocessor, directive: Token): void {
  const { lexer, found: includer } = preprocessor.file;
  lexer.skipBlanks();
  const { source, text, at } = lexer;
  // Between angle brackets, `//` and quotes are part of the name.
  const close = text[at] === "<" ? text.slice(at, lineEnd(text, at)).indexOf(">") : -1;
  if (close >= 0) lexer.at += close + 1;
  const angled = close < 0 ? [] : [new Token("other", text.slice(at, lexer.at), false, source, at, lexer.at)];
  const tokens = [...angled, ...lexer.restOfLine()];
  const header = readHeaderName(directive, tokens, preprocessor.expander);
  const range = { source, start: at, end: (angled[0] ?? tokens[tokens.length - 1]).end, expansion: undefined };
  const found = preprocessor.search.find(header, includer, directive.text === "include_next");
  if (found) return enter(preprocessor, found, range);

  preprocessor.missingIncludes.push({ name: header.name, span: spanOf(range) });
  preprocessor.headers.forbidCaching();
  reportMissing(preprocessor, header, spanOf(range));
}

/** Reports a missing header. If the whole C library is missing, one message covers all of its headers. */
function reportMissing({ search, context, dialect }: Preprocessor, { name, angled }: HeaderName, span: Span): void {
  const { options, diagnostics } = context;
  const severity = options.tolerateMissingIncludes ? "warning" : "error";
  const forCLibrary = angled && !dialect.traditional && isSystemHeader(name) ? search.adviceForCLibrary : undefined;
  if (forCLibrary === undefined) {
    const isStandard = search.lacksStandardLibrary && angled && /^[a-z_]+$/.test(name);
    const advice = isStandard ? NO_STANDARD_LIBRARY : "add its folder with -I";
    return diagnostics[severity]("missing-include", span, `cannot find '${name}'; ${advice}`);
  }
  if (!diagnostics.all.some((earlier) => earlier.message.endsWith(forCLibrary)))
    diagnostics[severity]("missing-include", span, `cannot find '${name}': ${forCLibrary}`);
}

function enter(preprocessor: Preprocessor, found: Found, at: Range): void {
  const { macros, guards, file: includer, headers } = preprocessor;
  const guard = guards.get(found.path);
  if ((guard !== undefined && macros.get(guard)) || macros.get(onceMarker(found))) return;
  const exceed = (message: string): never => {
    throw new InputError("limit", spanOf({ ...at, expansion: undefined }), message);
  };
  if (includer.depth === limits.includeDepth) exceed(`includes nest more than ${limits.includeDepth} deep`);
  if (++preprocessor.includeCount > limits.includes) exceed(`there are more than ${limits.includes} includes`);

  const read = (): void => {
    const file = new SourceFile(found.path, preprocessor.context.environment.files.read(found.path) ?? "");
    requireText(file);
    const source = new Source(found.path, () => file, preprocessor.dialect.splices, found.system, at);
    headers.noteRead(source);
    preprocessor.read(source, found);
  };
  if (found.system && !includer.found.system && !preprocessor.dialect.traditional) headers.include(found, at, read);
  else read();
}
