/** The preprocessor: C's and C++'s, and the traditional one that Fortran uses. */
import { InputError } from "../source/diagnostic.ts";
import { lastAtOrBefore, type Place, type SourceFile, type SourceText, type Span } from "../source/text.ts";
import { declarationRange, placesOf, selectDeclarations } from "./headers/select.ts";
import { namesIn } from "./headers/name-table.ts";
import { predefinedNames } from "./predefined.ts";
import { OriginMap } from "./output.ts";
import { Preprocessor, type PreprocessContext } from "./preprocessor.ts";
import { placeBetween, type Origin } from "./token.ts";

export type { PreprocessContext };

/** Part of the text: the user's own, or declarations from a system header. */
interface Piece {
  readonly system: boolean;
  /** Returns the origin of an offset from the start of the piece. */
  originAt(offset: number): Origin;
}

export class Preprocessed implements SourceText {
  readonly text: string;
  /** The includes that were not found. Each is also an error, or a warning with `options.tolerateMissingIncludes`. */
  readonly missingIncludes: readonly { readonly name: string; readonly span: Span }[];
  /** The pragmas outside system headers that we ignore. Each span is the text after `pragma`, in its file. */
  readonly otherPragmas: readonly Span[];

  /** In C++, the spans of the system headers that are included outside all braces. */
  readonly wholeHeaders: Span[] = [];
  private readonly pieces: Piece[] = [];
  private readonly starts: number[] = [];

  constructor({ output, headers, macros, dialect, main, missingIncludes, otherPragmas }: Preprocessor) {
    this.missingIncludes = missingIncludes;
    this.otherPragmas = otherPragmas;
    const start = { offset: 0, source: main, start: 0, end: 0, expansion: undefined };
    const user = new OriginMap(output.stretches.length > 0 ? output.stretches : [start]);

    const usersText = output.text;
    let text = "";
    const add = (part: string, piece: Piece): void => {
      this.pieces.push(piece);
      this.starts.push(text.length);
      text += part;
    };
    const addUsers = (from: number, to?: number): void =>
      add(usersText.slice(from, to), { system: false, originAt: (offset) => user.at(from + offset) });
    const used: string[] = [];
    macros.names.forEach((entry, name) => {
      if (entry.used) used.push(name);
    });
    let copied = 0;
    const places = placesOf(headers.included, usersText, dialect);
    const chosen = dialect.cpp ? undefined : selectDeclarations(headers.included, places, used);
    headers.included.forEach((header, index) => {
      addUsers(copied, header.offset);
      copied = header.offset;
      if (!chosen) {
        const { text: whole, ends } = header.content;
        const numberAt = (offset: number): number =>
          Math.min(offset < ends[0] ? 0 : lastAtOrBefore(ends, offset) + 1, ends.length - 1);
        if (places[index] === "file")
          this.wholeHeaders.push({ source: this, start: text.length, end: text.length + whole.length });
        add(`${whole}\n`, { system: true, originAt: (offset) => header.originAt(numberAt(offset), offset) });
      }
      for (const number of chosen?.[index] ?? []) {
        const [start, end] = declarationRange(header, number);
        const declaration = header.content.text.slice(start, end).trimStart();
        add(`${declaration}\n`, {
          system: true,
          originAt: (offset) => header.originAt(number, end - declaration.length + offset),
        });
      }
    });
    addUsers(copied);
    this.text = text;
  }

  private originAt(offset: number): Origin {
    const index = lastAtOrBefore(this.starts, offset);
    return this.pieces[index].originAt(offset - this.starts[index]);
  }

  resolve(start: number, end: number): Place {
    const first = this.originAt(start);
    return placeBetween(first, end > start ? this.originAt(end - 1) : { ...first, end: first.start });
  }

  /** Whether the text at an offset lies in a system header, or in one of ours. */
  inSystemHeader(offset: number): boolean {
    return this.pieces[lastAtOrBefore(this.starts, offset)].system;
  }
}

/** Lists the macros that are defined at the end of a file, as `#define` lines. */
export function listMacros(file: SourceFile, context: PreprocessContext): string {
  const preprocessor = new Preprocessor(file, context);
  preprocessor.run();
  const { macros, headers, dialect } = preprocessor;
  const ofHeaders = headers.included.flatMap(({ content }) => namesIn(content.macros));
  const names = [...new Set([...predefinedNames(dialect), ...ofHeaders, ...macros.userChanges.keys()])];
  const lines = names
    .filter((name) => /^\w+$/.test(name))
    .sort()
    .flatMap((name) => {
      const macro = macros.get(name);
      return macro ? `#define ${name}${macro.canonical(dialect)}\n` : [];
    });
  return lines.join("");
}

/**
 * For C and C++, the text has no comments and no `#` lines but the pragmas that have an effect, each starting
 * `#pragma ` and alone on its line. Of C's system headers, it has only the declarations that the user's code can reach.
 * For Fortran, lines keep their columns, comments and continuation marks.
 */
export function preprocess(file: SourceFile, context: PreprocessContext): Preprocessed {
  const preprocessor = new Preprocessor(file, context);
  try {
    preprocessor.run();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    context.diagnostics.report(error.diagnostic);
    return new Preprocessed(new Preprocessor(file, context));
  }
  return new Preprocessed(preprocessor);
}
