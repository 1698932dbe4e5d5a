/** What one directive looks for: text, `{{regular expressions}}` and `[[variables]]`. */
import { BadCheck, BadValue } from "./fault.ts";
import { anyNumber, printNumber, readNumber, readNumericBlock, type Format } from "./numbers.ts";
import { literal, longestMatch, translate } from "./posix.ts";

export interface Variables {
  readonly texts: Map<string, string>;
  readonly numbers: Map<string, bigint>;
}

export interface PatternOptions {
  readonly line: number;
  /** The formats of the numeric variables that earlier patterns define. */
  readonly formats: Map<string, Format>;
  readonly isLiteral?: boolean;
  readonly ignoreCase?: boolean;
  /** Regular expressions for what comes before and after. */
  readonly around?: readonly [string, string];
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A piece of a regular expression, which may need the values of variables. */
type Part = string | ((variables: Variables) => string);

/** A variable that the pattern defines. Each is a capture group, in the order of the definitions. */
interface Definition {
  readonly name: string;
  /** Only a numeric variable has a format. */
  readonly format?: Format;
}

/** Finds the `]]` that closes a block. Brackets within the block come in pairs. */
function endOfBlock(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (depth === 0 && text.startsWith("]]", at)) return at;
    if (text[at] === "\\") at++;
    else if (text[at] === "[") depth++;
    else if (text[at] === "]" && --depth < 0) break;
  }
  throw new BadCheck("'[[' has no ']]'");
}

export class Pattern {
  /** The names of the variables that earlier patterns must have set. */
  readonly uses: string[] = [];
  readonly definitions: Definition[] = [];
  private readonly parts: Part[] = [];
  private readonly earlierNumbers: ReadonlySet<string>;

  constructor(
    text: string,
    private readonly options: PatternOptions,
  ) {
    this.earlierNumbers = new Set(text.includes("[[#") ? options.formats.keys() : []);
    let rest = text;
    while (rest !== "") rest = rest.slice(this.readPart(rest));
  }

  /** Parses the first part of a text, and returns the number of characters that it read. */
  private readPart(text: string): number {
    const start = this.options.isLiteral ? -1 : text.search(/\{\{|\[\[(?!\[)/);
    if (start !== 0) {
      const plain = start < 0 ? text : text.slice(0, start);
      this.parts.push(literal(plain));
      return plain.length;
    }
    const isBlock = text[0] === "[";
    const end = isBlock ? endOfBlock(text, 2) : text.indexOf("}}");
    if (end < 0) throw new BadCheck("'{{' has no '}}'");
    const content = text.slice(2, end);
    if (!isBlock) this.parts.push(translate(content));
    else if (/^[#@]/.test(content)) this.readNumeric(content.replace(/^#/, ""));
    else this.readVariable(content);
    return end + 2;
  }

  private readVariable(content: string): void {
    const [, name, expression] = /^(\$?[A-Za-z_]\w*)(?::(.*))?$/.exec(content) ?? [];
    if (name === undefined) throw new BadCheck(`'[[${content}]]' does not name a variable`);
    if (expression !== undefined) return this.define({ name }, translate(expression));
    const group = this.definitions.findLastIndex((each) => each.name === name && !each.format) + 1;
    if (group > 0) {
      this.parts.push(`(?:\\${group})`);
      return;
    }
    this.uses.push(name);
    this.parts.push(({ texts }) => {
      const value = texts.get(name);
      if (value === undefined) throw new BadValue(`'${name}' is not defined`);
      return literal(value);
    });
  }

  private readNumeric(content: string): void {
    const { format, defines, evaluate, uses } = readNumericBlock(content, this.options.line, this.options.formats);
    const early = this.definitions.find(({ name }) => uses.includes(name) && !this.earlierNumbers.has(name));
    if (early) throw new BadCheck(`'${early.name}' is used in the directive that defines it`);
    this.uses.push(...uses);
    const part: Part = evaluate ? ({ numbers }) => printNumber(evaluate(numbers), format) : anyNumber(format);
    if (defines) this.define({ name: defines, format }, part);
    else this.parts.push(part);
  }

  private define(definition: Definition, part: Part): void {
    this.definitions.push(definition);
    this.parts.push("(", part, ")");
  }

  /** Finds the first match within a range of the input, and sets the variables that the pattern defines. */
  find(input: string, { start, end }: Range, variables: Variables): Range | undefined {
    const { around: [before, after] = ["", ""], ignoreCase } = this.options;
    const source = this.parts.map((part) => (typeof part === "string" ? part : part(variables))).join("");
    const match = longestMatch(before + source + after, ignoreCase ? "mi" : "m", input.slice(start, end));
    if (!match) return undefined;
    this.definitions.forEach(({ name, format }, at) => {
      if (format) variables.numbers.set(name, readNumber(match[at + 1], format));
      else variables.texts.set(name, match[at + 1]);
    });
    return { start: start + match.index, end: start + match.index + match[0].length };
  }
}
