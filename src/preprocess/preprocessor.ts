/** The state of preprocessing one file. */
import { chosenTarget } from "../source/cpu-targets.ts";
import { InputError, type Diagnostics } from "../source/diagnostic.ts";
import type { Environment } from "../source/environment.ts";
import type { SourceOptions } from "../source/options.ts";
import { encode, type SourceFile, type Span } from "../source/text.ts";
import { computedMacro } from "./computed.ts";
import { dialectOf, type Dialect } from "./dialect.ts";
import { Expander } from "./expander.ts";
import { SystemHeaders } from "./headers/system-headers.ts";
import { Lexer } from "./lexer.ts";
import type { Macro } from "./macro.ts";
import { MacroTable } from "./macro-table.ts";
import { Output } from "./output.ts";
import { predefinedMacros } from "./predefined.ts";
import { scanC } from "./scan-c.ts";
import { scanFortran } from "./scan-fortran.ts";
import { HeaderSearch, type Found } from "./search.ts";
import { Source, syntheticSource } from "./source.ts";
import { spanOf, type Token } from "./token.ts";

export interface PreprocessContext {
  readonly environment: Environment;
  readonly options: SourceOptions;
  readonly diagnostics: Diagnostics;
  /** For Fortran, whether the file is a preprocessor's output, so that no macro may be replaced again. */
  readonly isPreprocessed?: boolean;
}

export interface OpenConditional {
  readonly opening: Token;
  /** Whether one of its groups has been read. */
  taken: boolean;
  sawElse: boolean;
  /** The macro of an `#ifndef` that starts its file. */
  guard: string | undefined;
}

export interface OpenFile {
  readonly lexer: Lexer;
  readonly found: Found;
  readonly depth: number;
  readonly firstToken: number;
  readonly conditionals: OpenConditional[];
}

/** Describes a file that was not found through the search path. */
function outside(path: string, stamp = path): Found {
  return { path, stamp, folder: -1, system: false };
}

export class Preprocessor {
  readonly dialect: Dialect;
  readonly main: Source;
  readonly macros: MacroTable;
  readonly expander: Expander;
  readonly search: HeaderSearch;
  readonly headers: SystemHeaders;
  output: Output;
  /** The file being read. */
  file!: OpenFile;

  /** Maps a header's path to its include guard: the macro whose definition makes the whole header empty. */
  readonly guards = new Map<string, string>();
  readonly savedMacros: [name: string, macro: Macro | undefined][] = [];
  counter = 0;
  includeCount = 0;

  readonly missingIncludes: { name: string; span: Span }[] = [];
  readonly otherPragmas: Span[] = [];

  constructor(
    file: SourceFile,
    readonly context: PreprocessContext,
  ) {
    this.dialect = dialectOf(context.options, chosenTarget(context));
    this.main = new Source(file.path, () => file, this.dialect.splices);
    const predefined = predefinedMacros(this.dialect);
    const { preprocessed } = context.options;
    this.macros = new MacroTable((name) =>
      preprocessed ? undefined : (predefined(name) ?? computedMacro(this, name)),
    );
    this.expander = new Expander(this.macros, this.dialect, context.diagnostics);
    this.search = new HeaderSearch(context.environment, context.options);
    this.headers = new SystemHeaders(this);
    this.output = new Output(!this.dialect.traditional);
  }

  /** Preprocesses the file. Throws an `InputError` if a limit is exceeded. */
  run(): void {
    const { options, environment } = this.context;
    const including = (paths: readonly string[] = []): string[] => paths.map((path) => `#include "${path}"`);
    this.readCommandLine(
      options.macros.map(({ name, value }) => (value === undefined ? `#undef ${name}` : `#define ${name} ${value}`)),
    );
    if (this.readCommandLine(including(options.macroIncludes))) {
      this.output = new Output(!this.dialect.traditional);
      this.headers.included.length = 0;
    }
    this.readCommandLine(including(options.forcedIncludes));
    this.read(this.main, outside(this.main.path, environment.files.stamp(this.main.path)), 0);
  }

  /** Returns whether there was anything to read. */
  private readCommandLine(lines: readonly string[]): boolean {
    if (this.context.options.preprocessed) return false;
    const text = lines.map((line) => encode(line.replace(/[\r\n].*/s, "").replace(/\\$/, "\\/**/"))).join("\n");
    if (text) this.read(syntheticSource("<command line>", text), outside("<command line>"), 0);
    return text !== "";
  }

  read(source: Source, found: Found, depth = this.file.depth + 1): void {
    const includer = this.file;
    const lexer = new Lexer(source, this.dialect);
    const conditionals: OpenConditional[] = [];
    this.output.endLine();
    this.recovering(() => {
      lexer.skipSpace();
      this.file = { lexer, found, depth, firstToken: lexer.at, conditionals };
      (this.dialect.traditional ? scanFortran : scanC)(this);
    });
    for (const { opening } of conditionals) {
      this.context.diagnostics.error("preprocessor", spanOf(opening), `this '#${opening.text}' has no '#endif'`);
    }
    this.output.endLine();
    this.file = includer;
  }

  write(token: Token): void {
    if (token.kind === "word") this.macros.use(token.text);
    this.output.token(token);
  }

  /**
   * Runs `work` and reports an error that it throws, so that reading can continue. Only an exceeded limit ends
   * preprocessing.
   */
  recovering(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError) || error.diagnostic.rule === "limit") throw error;
      this.context.diagnostics.report(error.diagnostic);
    }
  }
}
