/** One inclusion of a file, and its text after the first two phases of translation (C17 5.1.1.2). */
import { byteOrderMark } from "../source/encoding.ts";
import { remembered } from "../source/maps.ts";
import { lastAtOrBefore, SourceFile, type Position, type Span } from "../source/text.ts";

/** A range of a source's spliced text. */
export interface Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

const trigraphs: Readonly<Record<string, string>> = {
  "=": "#",
  "(": "[",
  "/": "\\",
  ")": "]",
  "'": "^",
  "<": "{",
  "!": "|",
  ">": "}",
  "-": "~",
};

interface Spliced {
  readonly text: string;
  /** From each of these offsets of `text` on, the file's offsets are greater by the matching shift. */
  readonly starts: readonly number[];
  readonly shifts: readonly number[];
}

/**
 * Matches a run of Fortran lines that backslashes join. A backslash that ends a comment joins nothing, since a drawing
 * or a path there would swallow the next statement. `comment` matches the start of a comment line, and `marks` the
 * start of a directive.
 */
function fortranSplices(comment: string, marks: string): RegExp {
  const lineBreak = String.raw`\\[ \t]*\r?\n`;
  const start = String.raw`(?:${marks})(?:\$(?:acc|omp)|@acc)|(?!${comment})`;
  const code = String.raw`(?:[^!'"\n]|'[^'\n]*'|"[^"\n]*")*(?:'[^'\n]*|"[^"\n]*)?`;
  return new RegExp(
    String.raw`^(?=.*${lineBreak})(?:[ \t]*#.*|(?:${start})${code})${lineBreak}(?:.*${lineBreak})*`,
    "gim",
  );
}

/** The patterns of the line splices in each dialect. */
export const splicePatterns = {
  plain: /\\[ \t]*\r?\n/g,
  trigraphs: /(?:\\|\?\?\/)[ \t]*\r?\n|\?\?([=(/)'<!>-])/g,
  freeForm: fortranSplices("!", "[ \\t]*!"),
  fixedForm: fortranSplices("[cd*!]", "[c*!]"),
};

function splice(bytes: string, pattern: RegExp): Spliced {
  const skipped = bytes.startsWith(byteOrderMark) ? byteOrderMark.length : 0;
  const starts = [0];
  const shifts = [skipped];
  let text = bytes.slice(skipped);
  if (text.includes("\r")) text = text.replace(/\r(?!\n)/g, "\n");
  if (pattern !== splicePatterns.trigraphs && !text.includes("\\")) return { text, starts, shifts };
  let removed = 0;
  const join = (match: string, at: number, replacement: string): string => {
    removed += match.length - replacement.length;
    starts.push(at + match.length - removed);
    shifts.push(removed + skipped);
    return replacement;
  };
  if (pattern === splicePatterns.trigraphs) {
    text = text.replace(pattern, (match, last: string | undefined, at: number) =>
      join(match, at, last ? trigraphs[last] : ""),
    );
  } else if (pattern === splicePatterns.plain) {
    text = text.replace(pattern, (match, at: number) => join(match, at, ""));
  } else {
    text = text.replace(pattern, (lines, first: number) =>
      lines.replace(splicePatterns.plain, (match, at: number) => join(match, first + at, "")),
    );
  }
  return { text, starts, shifts };
}

/** A cached header's files are shared by all the inputs that include it. */
const splicedFiles = new WeakMap<SourceFile, Map<RegExp, Spliced>>();

/** A file as `#line` presents it. */
class RenumberedFile extends SourceFile {
  constructor(
    path: string,
    private readonly physical: SourceFile,
    private readonly shift: number,
  ) {
    super(path, physical.text);
  }

  override position(offset: number): Position {
    const { line, column } = this.physical.position(offset);
    return { line: line + this.shift, column };
  }

  override line(number: number): string {
    return this.physical.line(number - this.shift);
  }
}

export class Source {
  private loaded: SourceFile | undefined;
  private spliced: Spliced | undefined;
  private readonly renumberedFrom: number[] = [];
  private readonly renumbered: SourceFile[] = [];

  /** `load` is called only when needed: a header from the cache is read just to show a diagnostic. */
  constructor(
    readonly path: string,
    private readonly load: () => SourceFile,
    private readonly splices: RegExp,
    readonly system = false,
    readonly includedAt?: Range,
  ) {}

  get file(): SourceFile {
    this.loaded ??= this.load();
    return this.loaded;
  }

  get text(): string {
    return this.splicing().text;
  }

  private splicing(): Spliced {
    if (this.spliced) return this.spliced;
    const { file, splices } = this;
    const byPattern = remembered(splicedFiles, file, () => new Map());
    this.spliced = remembered(byPattern, splices, () => splice(file.text, splices));
    return this.spliced;
  }

  fileOffset(offset: number): number {
    const { starts, shifts } = this.splicing();
    return offset + shifts[lastAtOrBefore(starts, offset)];
  }

  /** Returns the file with the name and the line numbers that `#line` gives it at an offset. */
  presentedAt(offset: number): SourceFile {
    if (this.renumbered.length === 0 || offset < this.renumberedFrom[0]) return this.file;
    return this.renumbered[lastAtOrBefore(this.renumberedFrom, offset)];
  }

  lineAt(offset: number): number {
    return this.presentedAt(offset).position(this.fileOffset(offset)).line;
  }

  /** Gives the line that starts at `offset` a number, and perhaps the file a new name. */
  renumber(offset: number, line: number, path = this.presentedAt(offset).path): void {
    const shift = line - this.file.position(this.fileOffset(offset)).line;
    this.renumbered.push(new RenumberedFile(path, this.file, shift));
    this.renumberedFrom.push(offset);
  }

  /** Returns a range of the file itself, without the includes that led to it. */
  fileSpan(start: number, end: number): Span & { readonly source: SourceFile } {
    const first = this.fileOffset(start);
    return { source: this.presentedAt(start), start: first, end: end > start ? this.fileOffset(end - 1) + 1 : first };
  }
}

/** Creates a source for text that is in no file. */
export function syntheticSource(name: string, text: string): Source {
  return new Source(name, () => new SourceFile(name, text), splicePatterns.plain);
}
