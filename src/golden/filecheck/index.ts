/** An implementation of LLVM's FileCheck. All text here is byte strings. */
import { BadDirective, readSteps, type CheckOptions } from "./directives.ts";
import { BadCheck, BadValue } from "./fault.ts";
import { Matcher, type Mismatch } from "./matcher.ts";
import { readNumericBlock, type Format } from "./numbers.ts";
import type { Variables } from "./pattern.ts";

export interface FileCheckOptions extends CheckOptions {
  /** Each is `NAME=TEXT` or `#NAME=EXPRESSION`. */
  readonly definitions: readonly string[];
  readonly enableVarScope?: boolean;
  readonly allowEmpty?: boolean;
}

export interface Text {
  readonly name: string;
  readonly text: string;
}

export interface CheckResult {
  /** The status is 1 if the input does not match, and 2 if the directives are invalid. */
  readonly status: 0 | 1 | 2;
  readonly messages: string;
}

const LINES_SHOWN = 6;

function defineVariables(definitions: readonly string[], formats: Map<string, Format>): Variables {
  const variables: Variables = { texts: new Map(), numbers: new Map() };
  for (const definition of definitions) {
    const [, isNumeric, name, value] = /^(#?)([^=]+)=(.*)$/s.exec(definition) ?? [];
    if (name === undefined) throw new BadCheck(`'-D${definition}' needs a name and '='`);
    const block = isNumeric ? readNumericBlock(`${name}:${value}`, 0, formats) : undefined;
    if (!block) variables.texts.set(name, value);
    else if (block.defines && block.evaluate) variables.numbers.set(block.defines, block.evaluate(variables.numbers));
    else throw new BadCheck(`'-D${definition}' defines no number`);
  }
  return variables;
}

function describe(mismatch: Mismatch, checks: Text, input: Text, { texts, numbers }: Variables): string {
  const { message, directive, offset, note } = mismatch;
  const values = [...new Set(directive.pattern.uses)].flatMap((name) => {
    const value = texts.get(name) ?? numbers.get(name);
    return value === undefined ? [] : `  with ${name} = '${value}'\n`;
  });
  const line = input.text.slice(0, offset).split("\n").length;
  const lines = input.text.split("\n", line - 1 + LINES_SHOWN).slice(line - 1);
  return [
    `${checks.name}:${directive.line}: error: ${message}\n  ${directive.text}\n`,
    ...values,
    `${input.name}:${line}: note: ${note}\n`,
    ...lines.map((text, at) => `${String(line + at).padStart(5)} | ${text}\n`),
  ].join("");
}

export function fileCheck(checks: Text, given: Text, options: FileCheckOptions): CheckResult {
  const plain = (text: string): string => {
    const unix = text.replaceAll("\r\n", "\n");
    return options.strictWhitespace ? unix : unix.replace(/[ \t]+/g, " ");
  };
  const input = { name: given.name, text: plain(given.text) };
  let messages = "";
  try {
    const formats = new Map<string, Format>();
    const variables = defineVariables(options.definitions, formats);
    const steps = readSteps(plain(checks.text), options, formats);
    if (input.text === "" && !options.allowEmpty) throw new BadCheck(`${input.name} is empty`);
    new Matcher(input.text, variables, options.enableVarScope ?? false).run(steps, (mismatch) => {
      messages += describe(mismatch, checks, input, variables);
    });
  } catch (error) {
    if (!(error instanceof BadDirective || error instanceof BadCheck || error instanceof BadValue)) throw error;
    const line = error instanceof BadDirective && error.line > 0 ? `:${error.line}` : "";
    return { status: 2, messages: `${checks.name}${line}: error: ${error.message}\n` };
  }
  return { status: messages === "" ? 0 : 1, messages };
}
