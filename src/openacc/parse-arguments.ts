/** Parses what stands between a clause's parentheses, as its `ClauseForm` describes it. */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import { suggestion } from "../source/spelling.ts";
import { decode, spanText } from "../source/text.ts";
import type { ArgumentKind, ClauseForm } from "./clauses.ts";
import { deviceNames, nearestDevice } from "./devices.ts";
import { misspelt } from "./fixes.ts";
import type { Argument, Clause } from "./model.ts";
import type { Scanner } from "./scanner.ts";

export type Contents = Pick<Clause<never>, "modifiers" | "operator" | "arguments">;

const NO_CONTENTS: Contents = { modifiers: [], arguments: [] };

const MODIFIER_LIST = /(?=\w+\s*(,\s*\w+\s*)*:(?!:))/y;
const LABEL = /(?=[A-Za-z_]\w*\s*:(?!:))/y;
const LONE_STAR = /\*(?=\s*[,)])/y;
const NAME = /^[^\d"'][^]*(?<!\))$/;
const OPERATOR = /[^\s:,()]+(?=\s*:)/y;

const nouns: Readonly<Record<ArgumentKind, string>> = {
  variable: "a variable",
  integer: "an expression",
  constant: "a constant",
  size: "a size or '*'",
  condition: "a condition",
  word: "a keyword",
  device: "a device type or '*'",
  procedure: "a name",
};

/** Starts at the opening parenthesis, if there is one. */
export function parseContents(scanner: Scanner, name: string, form: ClauseForm): Contents {
  const start = scanner.at;
  if (!scanner.accept("(")) {
    if (form.takes && !form.parenthesesOptional) scanner.fail(`expected '(' after '${name}'`);
    return NO_CONTENTS;
  }
  const takes = form.takes ?? scanner.fail(`'${name}' takes no arguments here`, start);
  const operator = name === "reduction" ? parseOperator(scanner) : undefined;
  const modifiers = takes === "variable" || form.modifiers ? parseModifiers(scanner, name, form) : [];
  const parsed: Argument<never>[] = [];
  do {
    const at = scanner.at;
    parsed.push(parseArgument(scanner, name, form, takes));
    if (parsed.length > 1 && parsed.at(-1)?.label === "devnum") scanner.fail("'devnum:' must come first", at);
    if (parsed.length > (form.most ?? Infinity)) {
      scanner.fail(`'${name}' takes ${form.most === 1 ? "one argument" : `at most ${form.most} arguments`}`, at);
    }
  } while (parsed.at(-1)?.label === "devnum" ? expectColon(scanner) : scanner.accept(","));
  if (!scanner.accept(")")) scanner.fail(`expected ')' to close '${name}'`);
  return { modifiers, operator, arguments: parsed };
}

function expectColon(scanner: Scanner): true {
  return scanner.accept(":") || scanner.fail("expected ':'");
}

function parseOperator(scanner: Scanner): ReductionOperator {
  const start = scanner.at;
  const spelling = scanner.match(OPERATOR) ?? scanner.fail("expected a reduction operator and ':'");
  const known = scanner.syntax.reductionOperators;
  if (!Object.hasOwn(known, spelling)) {
    const choices = Object.keys(known).filter((each) => each !== "-");
    scanner.fail(`'${decode(spelling)}' is not a reduction operator; they are ${choices.join(" ")}`, start);
  }
  expectColon(scanner);
  return known[spelling];
}

function parseModifiers(scanner: Scanner, name: string, { modifiers: known = [] }: ClauseForm): string[] {
  const modifiers: string[] = [];
  if (scanner.match(MODIFIER_LIST) === undefined) return modifiers;
  do {
    const start = scanner.at;
    const word = scanner.word() ?? scanner.fail("expected a modifier");
    if (!known.includes(word))
      scanner.fail(`'${word}' is not a modifier of '${name}'${suggestion(word, known)}`, start);
    if (modifiers.includes(word)) scanner.fail(`the modifier '${word}' is repeated`, start);
    modifiers.push(word);
  } while (scanner.accept(","));
  expectColon(scanner);
  return modifiers;
}

function parseLabel(scanner: Scanner, name: string, form: ClauseForm): string | undefined {
  const start = scanner.at;
  const known = Object.keys(form.labels ?? {});
  if (known.length === 0) return undefined;
  if (scanner.match(LABEL) === undefined) {
    return form.impliedLabel ?? scanner.fail(`'${name}' takes only a '${known[0]}:' argument here`);
  }
  const label = scanner.word() ?? "";
  if (!known.includes(label))
    scanner.fail(`'${name}' has no '${label}:' argument here${suggestion(label, known)}`, start);
  expectColon(scanner);
  return label;
}

function parseArgument(scanner: Scanner, name: string, form: ClauseForm, takes: ArgumentKind): Argument<never> {
  const label = parseLabel(scanner, name, form);
  const labelled = (label === undefined ? undefined : form.labels?.[label]) ?? takes;
  const kind = labelled === "integerOrStar" ? "integer" : labelled;
  const start = scanner.at;
  if ((labelled === "integerOrStar" || kind === "size") && scanner.match(LONE_STAR)) {
    return { span: scanner.spanFrom(start), kind, label, word: "*" };
  }
  const span = scanner.operand() ?? scanner.fail(`expected ${nouns[kind]} in '${name}'`);
  if (kind !== "device" && kind !== "word" && kind !== "procedure") return { span, kind, label };

  const text = spanText(span);
  if (kind === "procedure") {
    const quoted = /^(["'])(.+)\1$/.exec(text)?.[2];
    return quoted || NAME.test(text) ? { span, kind, word: quoted } : scanner.fail("expected a name", start);
  }
  const word = kind === "device" || scanner.syntax.ignoresCase ? text.toLowerCase() : text;
  if (kind === "device") {
    if (deviceNames.has(word)) return { span, kind, word: deviceNames.get(word) };
    throw misspelt("unknown-device-type", span, `unknown device type '${decode(text)}'`, nearestDevice(word));
  }
  const { words = [] } = form;
  if (!words.includes(word)) scanner.fail(`'${name}' takes '${words.join("' or '")}'`, start);
  return { span, kind, word };
}
