/** Reads the directives of a check file. */
import { BadCheck } from "./fault.ts";
import type { Format } from "./numbers.ts";
import { Pattern } from "./pattern.ts";
import { literal } from "./posix.ts";

export interface CheckOptions {
  readonly prefixes: readonly string[];
  readonly commentPrefixes: readonly string[];
  readonly implicitNots: readonly string[];
  readonly allowUnusedPrefixes?: boolean;
  readonly strictWhitespace?: boolean;
  readonly matchFullLines?: boolean;
  readonly ignoreCase?: boolean;
}

const kinds = ["", "NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL"] as const;
export type Kind = (typeof kinds)[number];

export interface Directive {
  readonly kind: Kind;
  readonly count: number;
  readonly pattern: Pattern;
  /** The directive's line, which is 0 for one that comes from an option. */
  readonly line: number;
  readonly text: string;
}

/**
 * A directive that must match, with the `DAG` and `NOT` directives before it. The last step, for the end of the input,
 * has only those.
 */
export interface Step {
  readonly before: readonly Directive[];
  readonly directive?: Directive;
}

export class BadDirective extends Error {
  constructor(
    message: string,
    readonly line = 0,
  ) {
    super(message);
  }
}

const SUFFIX = String.raw`(?:([-_])(NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+|NOT-(?:DAG|NEXT|SAME|EMPTY)|(?:DAG|NEXT|SAME|EMPTY)-NOT))?`;

class DirectiveReader {
  readonly unusedPrefixes: Set<string>;
  private readonly finder: RegExp;

  constructor(
    private readonly options: CheckOptions,
    private readonly formats: Map<string, Format>,
  ) {
    const either = (prefixes: readonly string[]): string => prefixes.map(literal).join("|");
    const directive = String.raw`(${either(options.prefixes)})${SUFFIX}(\{ *LITERAL *\})?`;
    this.finder = new RegExp(String.raw`(?<![\w-])(?:${either(options.commentPrefixes)}|${directive}):(.*)`, "s");
    this.unusedPrefixes = new Set(options.prefixes);
  }

  read(text: string, line: number): Directive | undefined {
    const [whole, prefix, separator, suffix = "", modifier, rest] = this.finder.exec(text) ?? [];
    if (whole === undefined || prefix === undefined) return undefined;
    this.unusedPrefixes.delete(prefix);
    const count = Number(/^COUNT-(\d+)/.exec(suffix)?.[1] ?? 1);
    const kind = suffix.startsWith("COUNT") ? "" : kinds.find((each) => each === suffix);
    if (kind === undefined || separator === "_" || count === 0) {
      throw new BadCheck(`'${prefix}${separator}${suffix}' is not a directive`);
    }
    return { kind, count, line, text: whole.trim(), pattern: this.pattern(kind, rest, line, modifier !== undefined) };
  }

  pattern(kind: Kind, given: string, line: number, isLiteral = false): Pattern {
    const { strictWhitespace, matchFullLines, ignoreCase } = this.options;
    const text = strictWhitespace && matchFullLines ? given : given.replace(/^[ \t]+|[ \t]+$/g, "");
    if (text === "" && kind !== "EMPTY") throw new BadCheck("the directive has no pattern");
    if (text !== "" && kind === "EMPTY") throw new BadCheck("an 'EMPTY' directive takes no pattern");
    const space = strictWhitespace ? "" : " *";
    const wholeLine =
      matchFullLines && kind !== "NOT" && !isLiteral ? ([`^${space}`, `${space}$`] as const) : undefined;
    const around = kind === "EMPTY" ? (["(?<=\\n)", "$"] as const) : wholeLine;
    const pattern = new Pattern(text, { line, formats: this.formats, isLiteral, ignoreCase, around });
    if (kind === "LABEL" && pattern.uses.length + pattern.definitions.length > 0) {
      throw new BadCheck("a label may neither define nor use a variable");
    }
    return pattern;
  }
}

function atLine<T>(line: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof BadCheck ? new BadDirective(error.message, line) : error;
  }
}

export function readSteps(checks: string, options: CheckOptions, formats: Map<string, Format>): Step[] {
  const reader = new DirectiveReader(options, formats);
  const implicit = options.implicitNots.map((text): Directive => {
    const pattern = atLine(0, () => reader.pattern("NOT", text, 0));
    return { kind: "NOT", count: 1, line: 0, text: `--implicit-check-not='${text}'`, pattern };
  });
  const steps: Step[] = [];
  let before = [...implicit];
  for (const [at, text] of checks.split("\n").entries()) {
    const directive = atLine(at + 1, () => reader.read(text, at + 1));
    if (!directive) continue;
    if (directive.kind === "NOT" || directive.kind === "DAG") {
      before.push(directive);
      continue;
    }
    if (steps.length === 0 && ["NEXT", "SAME", "EMPTY"].includes(directive.kind)) {
      throw new BadDirective(`a '${directive.kind}' directive must follow another`, directive.line);
    }
    steps.push({ before, directive });
    before = [...implicit];
  }
  const unused = [...reader.unusedPrefixes];
  const isAllUnused = unused.length === options.prefixes.length;
  const needsNone = implicit.length > 0 && options.prefixes.join() === "CHECK";
  if (unused.length > 0 && (isAllUnused || !options.allowUnusedPrefixes) && !needsNone) {
    throw new BadDirective(`no directive has the prefix '${unused[0]}'`);
  }
  return [...steps, { before }];
}
