/** The one directive grammar: a name, then clauses, as the tables describe them. */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import { InputError, type Diagnostics } from "../source/diagnostic.ts";
import { known } from "../source/invariant.ts";
import { nearest } from "../source/spelling.ts";
import { isKeyOf, keysOf } from "../source/tables.ts";
import { spanText, type Span } from "../source/text.ts";
import { clauseAliases, clauseForms, type ClauseName } from "./clauses.ts";
import { deviceNames } from "./devices.ts";
import { directives, formOf, type DirectiveName } from "./directives.ts";
import { misspelt, replacing } from "./fixes.ts";
import type { Argument, Clause, ParsedDirective } from "./model.ts";
import { parseContents } from "./parse-arguments.ts";
import { Scanner, type DirectiveSyntax } from "./scanner.ts";

const DEFAULTS: readonly DeviceType[] = ["none"];

const longestFirst = keysOf(directives).sort((a, b) => b.length - a.length);
const namePattern = (blank: string, flags: string): RegExp =>
  new RegExp(`(?:${longestFirst.join("|").replaceAll(" ", blank)})\\b`, flags);
const SPACED_NAME = namePattern("\\s+", "y");
const RUN_TOGETHER_NAME = namePattern("\\s*", "iy");
const namesByLetters = new Map(longestFirst.map((name) => [name.replace(" ", ""), name]));

/** Reads a directive's name if one comes next. Fortran's `end` directives use this too. */
export function parseDirectiveName(scanner: Scanner): DirectiveName | undefined {
  const written = scanner.match(scanner.syntax.blanksOptional ? RUN_TOGETHER_NAME : SPACED_NAME);
  return written === undefined ? undefined : namesByLetters.get(written.replace(/\s+/, ""));
}

/**
 * Parses the text after a sentinel, which has no comments. It returns undefined, after a diagnostic, if the text names
 * no directive.
 */
export function parseDirective(
  span: Span,
  syntax: DirectiveSyntax,
  diagnostics: Diagnostics,
): ParsedDirective | undefined {
  const scanner = new Scanner(span, syntax);
  const start = scanner.at;
  const name = parseDirectiveName(scanner);
  if (name) return new ClauseListParser(scanner, name, diagnostics).parse(start);
  const word = scanner.word();
  if (word === "compare") {
    diagnostics.extension(
      scanner.spanFrom(start),
      "'compare' is for a debugging mode of NVIDIA's compilers, and is ignored",
    );
    return undefined;
  }
  const message = word ? `unknown directive '${word}'` : "expected a directive";
  const meant = word && (nearest(word, longestFirst) ?? longestFirst.find((each) => each.startsWith(`${word} `)));
  diagnostics.report(misspelt("unknown-directive", scanner.spanFrom(start), message, meant).diagnostic);
  return undefined;
}

class ClauseListParser {
  private readonly clauses: Clause<never>[] = [];
  private devices = DEFAULTS;
  private valid = true;

  constructor(
    private readonly scanner: Scanner,
    private readonly name: DirectiveName,
    private readonly diagnostics: Diagnostics,
  ) {}

  parse(start: number): ParsedDirective {
    const { scanner, name } = this;
    const own = directives[name].ownArguments;
    let target: Argument<never> | undefined;
    if (own) this.recovering(() => this.addClause(own, start));
    if (name === "routine" && scanner.next === "(") {
      this.recovering(() => {
        target = this.parseTarget();
      });
    }
    while (!scanner.done) {
      const comma = scanner.at;
      const first = this.clauses.length === 0 && this.valid && !target;
      if (scanner.accept(",") && (scanner.done || first)) {
        this.diagnostics.extension(scanner.spanFrom(comma), "a comma belongs only between clauses");
      }
      if (!scanner.done) this.parseClause();
    }
    return { name, span: scanner.spanFrom(start), clauses: this.clauses, target, valid: this.valid };
  }

  private parseTarget(): Argument<never> {
    const [target] = parseContents(this.scanner, "routine", clauseForms.bind).arguments;
    return target.word === undefined ? target : this.scanner.fail("expected a name", target.span.start);
  }

  private parseClause(): void {
    const { scanner } = this;
    const start = scanner.at;
    const word = scanner.word();
    if (word?.startsWith("__") || (word === "shortloop" && directives[this.name].appliesTo === "loop")) {
      this.diagnostics.extension(scanner.spanFrom(start), `'${word}' is another compiler's clause, and is ignored`);
      return void (scanner.next === "(" && scanner.skipItem());
    }
    this.recovering(() => {
      if (word === undefined) return scanner.fail("expected a clause");
      const name = Object.hasOwn(clauseAliases, word) ? clauseAliases[word] : word;
      if (!isKeyOf(clauseForms, name)) {
        const meant = nearest(word, Object.keys(directives[this.name].clauses));
        throw misspelt("unknown-clause", scanner.spanFrom(start), `unknown clause '${word}'`, meant);
      }
      if (!directives[this.name].clauses[name]) {
        scanner.fail(`'${word}' is not allowed on '${this.name}'`, start, "clause-not-allowed");
      }
      if (name !== word && name !== "device_type") {
        const span = scanner.spanFrom(start);
        this.diagnostics.extension(span, `'${word}' is an old spelling of '${name}'`, [], replacing(span, name, true));
      }
      // Should the list of devices be faulty, what follows it is for no device, and so conflicts with nothing.
      if (name === "device_type" && !directives[this.name].selectsDevice) this.devices = [];
      this.addClause(name, start);
    });
    if (word === undefined) while (!scanner.done) scanner.skipItem();
  }

  private addClause(name: ClauseName, start: number): void {
    const { modifiers, operator, arguments: given } = parseContents(this.scanner, name, formOf(this.name, name));
    const span = this.scanner.spanFrom(start);
    const devices = name === "device_type" ? given.map(deviceOf) : this.devices;
    if (!directives[this.name].selectsDevice) this.devices = devices;
    const minus = operator && /^\w+\s*\(\s*-/.exec(spanText(span));
    if (minus) {
      const sign = { ...span, start: start + minus[0].length - 1, end: start + minus[0].length };
      const message = "'-' is not a reduction operator; it is taken as '+'";
      this.diagnostics.extension(sign, message, [], replacing(sign, "+", true));
    }
    this.clauses.push({ name, span, devices, modifiers, operator, arguments: given });
  }

  /** Reports a fault in one clause, and goes on after its parentheses. */
  private recovering(parse: () => void): void {
    const { scanner } = this;
    const start = scanner.at;
    try {
      parse();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.diagnostics.report(error.diagnostic);
      this.valid = false;
      scanner.at = start;
      while (scanner.next === "(" || scanner.next === "[") scanner.skipItem();
    }
  }
}

/** The device that an argument of `device_type` names. */
function deviceOf({ word }: Argument<never>): DeviceType {
  return known(
    [...deviceNames.values()].find((device) => device === word),
    "the device of an argument",
  );
}
