/** Scans the tokens of a piece of C++, and inserts the control bytes that the grammar expects. */
import { TRAITS, TYPE_TRAITS, TYPED_BUILTINS } from "../../preprocess/traits.ts";
import type { Span } from "../../source/text.ts";
import { Odds, pairAngles, type Angle, type Opening } from "./angles.ts";
import { braceAfter, templateIn } from "./heads.ts";
import { HINTS } from "./hints.ts";
import type { TemplateNames } from "./library-trees.ts";

const LITERAL =
  /(?:u8|[uUL])?R"([^(\s]*)\([^]*?\)\1"|(?:u8|[uUL])?"(?:[^"\\\n]|\\.)*"|\.?\d(?:[eEpP][+-]|'?[\w.])*|(?:u8|[uUL])?'(?:[^'\\\n]|\\.)*'/;
const TOKEN = new RegExp(
  `${LITERAL.source}|[\\w$\\x80-\\xff]+|#.*|<=>|<<=?|>>=|[<>=!]=|->\\*?|::|\\.\\.\\.|&&|\\|\\||\\S`,
  "g",
);
const BRACE = new RegExp(`[{}]|(?<![\\w$])(?:${LITERAL.source})|#.*`, "g");
const NAME = /^[A-Za-z_$\x80-\xff][^"']*$/;
const STATEMENT_ATTRIBUTE = /\[\[\s*(?:_*(?:un)?likely_*|clang::(?:nomerge|noinline|always_inline))\s*\]\]/y;
const ATTRIBUTE_OF_NAME = /\[\[[^\]]*\]\](?=\s*\()/y;
const FOREIGN_ATTRIBUTE = /\[\[\s*(?!_*(?:gnu|[cC]lang|omp|acc)_*\b)\w+\s*::\s*\w+\s*(?:\([^()]*\)\s*)?\]\]/y;
const LONGEST_NAME = 200;
const CLASS_KEY = /^(?:class|struct|union|typename)$/;
const PARAMETER_NAME = /^\s*(?:\.\.\.)?\s*(\w+)\s*[,=>]/;
const CLASS_NAME = /^\s*(?:\.\.\.)?\s*(\w+)\s*(?:[,=>]|:(?!:)|final\b)/;
const QUALIFIER = /^(?:const|volatile|typename|struct|class)$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

const OPEN_ARGUMENTS = new Set(["template", "static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"]);
const RESERVED_IN_20 = new Set(["concept", "requires", "consteval", "constinit", "char8_t"]);
const traitMarks = new Map([
  ...[...TRAITS, ...TYPED_BUILTINS].map((name) => [name, HINTS.trait] as const),
  ...TYPE_TRAITS.map((name) => [name, HINTS.typeTrait] as const),
]);

export interface MarkingOptions {
  readonly isCpp20: boolean;
  /** Whether the piece holds declarations of a namespace or a class. */
  readonly holdsMembers: boolean;
  /** The odds for the name of each template that has been seen. Marking adds to them. */
  readonly templates: TemplateNames;
  /** Whether the `<` at an offset opens arguments, where that is known. */
  readonly pins: ReadonlyMap<number, boolean>;
  /** Whether a body that starts at an offset may be left for later. */
  readonly skips?: (offset: number) => boolean;
}

/** A `<` that could be read the other way, and the declaration or statement that it is in. */
export interface Doubt {
  readonly offset: number;
  readonly opens: boolean;
  readonly run: { readonly start: number; end: number };
}

/** The tokens between one pair of brackets, since the last that ended a declaration or a statement. */
class Level {
  tokens: string[] = [];
  offsets: number[] = [];
  angles: Angle[] = [];

  constructor(
    readonly closer: string,
    public run: Doubt["run"],
    /** Whether it holds declarations of a namespace or a class. */
    readonly holdsMembers: boolean,
    /** Whether its closing bracket ends the run around it. */
    readonly endsRun = false,
  ) {}
}

/**
 * Marks the brackets in `bytes`, which holds the span's text from the index `shift` on. Returns the `<`s that are
 * in doubt.
 */
export function markBrackets(span: Span, bytes: Uint8Array, shift: number, options: MarkingOptions): Doubt[] {
  return new Marker(span, bytes, shift, options).markAll();
}

class Marker {
  private readonly text: string;
  private readonly doubts: Doubt[] = [];
  private readonly levels: Level[];
  private level: Level;
  /** The current token and the next one, with their offsets in the span. */
  private token = "";
  private at = 0;
  private next = "";
  private nextAt = 0;

  constructor(
    private readonly span: Span,
    private readonly bytes: Uint8Array,
    private readonly shift: number,
    private readonly options: MarkingOptions,
  ) {
    this.text = span.source.text.slice(span.start, span.end);
    this.level = new Level("", { start: span.start, end: span.end }, options.holdsMembers);
    this.levels = [this.level];
  }

  markAll(): Doubt[] {
    this.resumeAt(0);
    while (this.next !== "") {
      this.advance();
      this.take();
    }
    for (const level of this.levels.toReversed()) this.endRun(level);
    return this.doubts;
  }

  private resumeAt(offset: number): void {
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(this.text);
    this.next = match?.[0] ?? "";
    this.nextAt = match?.index ?? this.text.length;
  }

  private advance(): void {
    this.token = this.next;
    this.at = this.nextAt;
    this.resumeAt(this.at + this.token.length);
  }

  private mark(at: number, byte: number): void {
    this.bytes[this.shift + at] = byte;
  }

  private take(): void {
    const { token, level, at } = this;
    const last = level.tokens.at(-1) ?? "";
    if (token[0] === "#") return;
    if (token === ";") return this.endRun(level);
    if (token === ")" || token === "]" || token === "}") return this.close();
    if (token === "[" && this.next === "[" && this.takeAttribute()) return;
    if (token === "{") return this.openBrace();
    if (last === "operator" && token === ">" && this.nextAt === at + 1 && this.next === ">") this.advance();
    else if (last !== "operator" && token === "<") this.openAngle(last);
    else if (last !== "operator" && token === ">") level.angles.push({ offset: at, next: this.next });
    else if (token === "..." && (last === "..." || this.endsParameters())) this.mark(at, HINTS.secondEllipsis);
    else if (!this.options.isCpp20 && RESERVED_IN_20.has(token)) this.mark(at, HINTS.notKeyword);
    else if (token === "requires" && last === "") this.markRequirement();
    else if (last === ">" && CLASS_KEY.test(token)) this.noteClassName();
    else if (this.next === "(" && token[0] === "_") this.mark(at, traitMarks.get(token) ?? HINTS.notKeyword);
    level.tokens.push(token);
    level.offsets.push(at);
    if (token === "(" || token === "[") this.open(new Level(CLOSERS[token], level.run, false));
  }

  /**
   * Records a class template's name as soon as it appears. In `template <template <class> class List>`, the
   * parameter is a template too.
   */
  private noteClassName(): void {
    const ahead = this.text.slice(this.nextAt, this.nextAt + LONGEST_NAME);
    const name = (this.token === "typename" ? PARAMETER_NAME : CLASS_NAME).exec(ahead)?.[1];
    if (name !== undefined) this.options.templates.raise(name, Odds.type);
  }

  /** In `void f(T &last...)` the ellipsis is C's, without its comma. In a call the same tokens would expand a pack. */
  private endsParameters(): boolean {
    const outer = this.levels.at(-2);
    if (this.next !== ")" || !outer?.holdsMembers || outer.tokens.some((token) => token === ":" || token === "="))
      return false;
    const [before = "", last = ""] = this.level.tokens.slice(-2);
    return (
      NAME.test(last) &&
      !QUALIFIER.test(last) &&
      (before === "&" || before === "*" || (NAME.test(before) && !QUALIFIER.test(before)))
    );
  }

  private markRequirement(): void {
    if (this.level.closer === "}") this.mark(this.at, HINTS.nestedRequirement);
  }

  /**
   * Hides an attribute that we do not need: one between a function's name and its parameters, or another vendor's
   * inside a body.
   */
  private takeAttribute(): boolean {
    const { text, at, shift } = this;
    const patterns = this.level.holdsMembers
      ? [ATTRIBUTE_OF_NAME]
      : [STATEMENT_ATTRIBUTE, ATTRIBUTE_OF_NAME, FOREIGN_ATTRIBUTE];
    for (const pattern of patterns) {
      pattern.lastIndex = at;
      if (!pattern.test(text)) continue;
      if (pattern === STATEMENT_ATTRIBUTE) this.mark(at, HINTS.statementAttribute);
      else this.bytes.fill(" ".charCodeAt(0), shift + at, shift + pattern.lastIndex);
      this.resumeAt(pattern.lastIndex);
      return true;
    }
    return false;
  }

  private oddsAfter(last: string): number | undefined {
    const { tokens } = this.level;
    const pin = this.options.pins.get(this.span.start + this.at);
    if (pin !== undefined) return pin ? Odds.certain : undefined;
    const before = tokens.at(-2) ?? "";
    const isLambda = last === "[" && this.startsLambda(before) && /^[A-Za-z_]/.test(this.next);
    if (OPEN_ARGUMENTS.has(last) || before === "template" || isLambda) return Odds.certain;
    if (before === "operator" || (last === "[" && tokens.at(-3) === "operator")) return Odds.type;
    if (!NAME.test(last)) return undefined;
    const odds = this.options.templates.of(last);
    return before === "." || before === "->" ? Math.min(odds, Odds.function) : odds;
  }

  /** A subscript follows an operand, and a lambda does not. */
  private startsLambda(before: string): boolean {
    return before === "return" || !/^[\w$\x80-\xff"'([>]/.test(before);
  }

  private openAngle(last: string): void {
    const odds = this.oddsAfter(last);
    if (odds !== undefined) this.level.angles.push({ offset: this.at, odds });
  }

  private open(level: Level): void {
    this.levels.push(level);
    this.level = level;
  }

  /** Closes the current level. The parser reports a bracket that closes nothing. */
  private close(): void {
    const { level, levels } = this;
    if (level.closer !== this.token) return;
    this.endRun(level);
    levels.pop();
    this.level = levels[levels.length - 1];
    if (level.endsRun) this.endRun(this.level);
  }

  /** Returns the tokens of a run that lie outside its angle brackets, or undefined if one of those is still open. */
  private headOf({ tokens, offsets, angles }: Level): string[] | undefined {
    if (angles.length === 0) return tokens;
    const { pairs } = pairAngles(angles);
    const ends = new Map(pairs.map(([opening, closing]) => [opening.offset, closing.offset]));
    const isOpen = (angle: Angle): boolean => "odds" in angle && angle.odds >= Odds.type && !ends.has(angle.offset);
    if (angles.some(isOpen)) return undefined;
    let hiddenUntil = -1;
    return tokens.filter((_, at) => {
      if (offsets[at] <= hiddenUntil) return false;
      hiddenUntil = ends.get(offsets[at]) ?? -1;
      return true;
    });
  }

  private openBrace(): void {
    const { level, at, span } = this;
    const isInList = level.closer === ")" || level.closer === "]";
    const head = isInList ? undefined : this.headOf(level);
    const kind = head ? braceAfter(head) : "list";
    if (head && kind !== "list") this.noteTemplate(head);
    const endsRun = kind === "namespace" || kind === "function" || kind === "block";
    const isDeferred = kind === "function" || (kind === "class" && head?.includes("template") === true);
    const end =
      isDeferred && level.holdsMembers && this.options.skips?.(span.start + at) ? this.endOfBody() : undefined;
    level.tokens.push("{");
    level.offsets.push(at);
    if (end === undefined) {
      const holdsMembers = kind === "namespace" || kind === "class" || (at === 0 && level.holdsMembers);
      return this.open(new Level("}", { start: span.start + at, end: span.end }, holdsMembers, endsRun));
    }
    this.mark(at, HINTS.skipFrom);
    this.mark(end, HINTS.skipTo);
    this.at = end;
    this.resumeAt(end + 1);
    if (endsRun) this.endRun(level);
  }

  private endOfBody(): number | undefined {
    BRACE.lastIndex = this.at;
    let depth = 0;
    for (let match = BRACE.exec(this.text); match; match = BRACE.exec(this.text)) {
      if (match[0] === "{") depth++;
      else if (match[0] === "}" && --depth === 0) return match.index;
    }
    return undefined;
  }

  private noteTemplate(head: readonly string[]): void {
    const [name, odds = Odds.unknown] = (head.includes("template") && templateIn(head)) || [];
    if (name !== undefined) this.options.templates.raise(name, odds);
  }

  private endRun(level: Level): void {
    const { start } = this.span;
    const { run, tokens, angles } = level;
    if (tokens.includes("template")) this.noteTemplate(this.headOf(level) ?? []);
    if (angles.length > 1) {
      const { pairs, doubtful } = pairAngles(angles);
      const opened = new Set<Opening>();
      for (const [opening, closing] of pairs) {
        this.mark(opening.offset, HINTS.arguments);
        this.mark(closing.offset, HINTS.argumentsEnd);
        opened.add(opening);
      }
      for (const opening of doubtful)
        this.doubts.push({ offset: start + opening.offset, opens: opened.has(opening), run });
    }
    level.tokens = [];
    level.offsets = [];
    level.angles = [];
    if (level.closer === ")" || level.closer === "]") return;
    run.end = start + this.at + 1;
    level.run = { start: run.end, end: this.span.end };
  }
}
