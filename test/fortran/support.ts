// Analyses Fortran in memory.
import { join } from "node:path";
import { optionsFor } from "../../src/driver/inputs.ts";
import { analyseFortran } from "../../src/fortran/index.ts";
import type { Expr, Program } from "../../src/fortran/model/index.ts";
import { diskFiles } from "../../src/node/files.ts";
import { loadParser } from "../../src/node/parsers.ts";
import { Diagnostics } from "../../src/source/diagnostic.ts";
import type { SourceOptions } from "../../src/source/options.ts";
import { siteOf } from "../../src/source/resolved.ts";
import { SourceFile } from "../../src/source/text.ts";
import { Parser } from "../../src/syntax/parser.ts";
import { root } from "../support/cli.ts";

const parser = new Parser(loadParser(root, "fortran"));

interface Setup extends Partial<SourceOptions> {
  path?: string;
  files?: Record<string, string>;
}

export function contextOf({ path = "a.f90", files = {}, ...more }: Setup = {}) {
  const read = (name: string) => files[name] ?? (name.startsWith(root) ? diskFiles.read(name) : undefined);
  const environment = {
    files: { read, stamp: read },
    cache: { get: () => undefined, set() {} },
    runtimeFolder: join(root, "runtime"),
  };
  const options = { ...optionsFor(path, { includeFolders: [], macros: [] }), ...more };
  return { environment, parser, options, diagnostics: new Diagnostics() };
}

/** `findings` has `line:column: message [rule]` for each diagnostic. */
export function analyse(text: string, setup: Setup = {}) {
  const context = contextOf(setup);
  const unit = analyseFortran(new SourceFile(setup.path ?? "a.f90", text), context);
  const findings = context.diagnostics.all.map(
    ({ span, message, rule }) => `${siteOf(span).line}:${siteOf(span).column}: ${message} [${rule}]`,
  );
  return { ...unit, findings };
}

function plain(expr: Expr | undefined): unknown {
  const scalar = (value: unknown): unknown =>
    typeof value === "bigint" ? Number(value) : Array.isArray(value) ? value.map(plain) : value;
  return expr?.kind === "constant"
    ? scalar(expr.value)
    : expr?.kind === "array-constant"
      ? expr.values.map(scalar)
      : expr?.kind;
}

/** The value of a named constant, or the initial value of a variable, of the last unit. */
export function initialOf({ units }: Program, name: string) {
  const symbol = units.at(-1)!.scope.find(name);
  return plain(symbol?.kind === "variable" ? symbol.initial : undefined);
}
