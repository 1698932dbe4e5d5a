/** Reads which passes to run, from pass flags or from the text of `--pass-pipeline`, and writes that text. */
import { ModuleOp } from "../ir/module.ts";
import { UsageError } from "../source/failure.ts";
import { suggestion } from "../source/spelling.ts";
import { optionsOf, type OptionValue, type Pass, type PassOption, type PassStep } from "./pass.ts";

/** A pass with its options, or steps for each op of one name that lies directly within the current op. */
export type Step = PassStep | { readonly anchor: string; readonly steps: readonly Step[] };

/** Parses a pass flag: `--name` or `--name=option=value option=value`, with one dash or two. */
export function parsePassFlag(flag: string, passes: readonly Pass[]): Step {
  const [, name, options = ""] = /^--?([^=]*)(?:=(.*))?$/s.exec(flag) ?? [];
  return passStep(name, options.replace(/^\{(.*)\}$/s, "$1"), passes, "option or pass");
}

/** Parses a pipeline such as `builtin.module(pass{option=value}, func.func(pass))`. */
export function parsePipeline(text: string, passes: readonly Pass[]): readonly Step[] {
  const tokens = text.match(/\{(?:[^{}]|\{[^{}]*\})*\}|[\w.-]+|\S/g) ?? [];
  let at = 0;
  function accept(token: string): boolean {
    if (tokens[at] !== token) return false;
    at++;
    return true;
  }
  const fail = (expected: string): never => {
    throw new UsageError(`expected ${expected} in the pass pipeline, but found ${tokens[at] ?? "its end"}`);
  };

  function step(enclosing: string): Step {
    const name = /^\w/.test(tokens[at] ?? "") ? tokens[at++] : fail("a name");
    if (accept("(")) {
      const steps: Step[] = [];
      while (!accept(")")) {
        if (steps.length > 0 && !accept(",")) fail("',' or ')'");
        steps.push(step(name));
      }
      return { anchor: name, steps };
    }
    const options = /^\{.*\}$/s.test(tokens[at] ?? "") ? tokens[at++].slice(1, -1) : "";
    const found = passStep(name, options, passes, "pass");
    if (found.pass.local || enclosing === ModuleOp.name || enclosing === "any") return found;
    throw new UsageError(`the pass '${name}' works on a whole module, so it cannot be nested in '${enclosing}'`);
  }

  const root = step(ModuleOp.name);
  if (at < tokens.length) fail("nothing more");
  if ("anchor" in root && [ModuleOp.name, "any"].includes(root.anchor)) return root.steps;
  throw new UsageError(`a pass pipeline must be wrapped in '${ModuleOp.name}(...)'`);
}

/** Prints a pipeline as `mlir-opt --dump-pass-pipeline` does, with a line for each pass and every option's value. */
export function printPipeline(steps: readonly Step[], anchor: string = ModuleOp.name): string {
  const lines = steps.map((step) => ("pass" in step ? printStep(step) : printPipeline(step.steps, step.anchor)));
  return `${anchor}(\n${lines.join(",\n").replace(/^/gm, "  ")}\n)`;
}

function printStep(step: PassStep): string {
  const quoted = (value: OptionValue): string => (/^[\w.-]+$/.test(String(value)) ? String(value) : `"${value}"`);
  const options = Object.entries(optionsOf(step)).map(([name, value]) => `${name}=${quoted(value)}`);
  return step.pass.name + (options.length > 0 ? `{${options.join(" ")}}` : "");
}

function passStep(name: string, text: string, passes: readonly Pass[], noun: string): PassStep {
  const pass = passes.find((each) => each.name === name);
  const names = passes.map((each) => each.name);
  if (!pass) throw new UsageError(`unknown ${noun} '${name}'${suggestion(name, names)}`);
  const declared = pass.options ?? {};
  const options: Record<string, OptionValue> = {};
  for (const [, key, value] of text.matchAll(/([^\s=]+)(?:=("[^"]*"|'[^']*'|\{[^{}]*\}|\S*))?/g)) {
    if (!Object.hasOwn(declared, key)) {
      throw new UsageError(`the pass '${name}' has no option '${key}'${suggestion(key, Object.keys(declared))}`);
    }
    options[key] = optionValue(declared[key], value && unwrapped(value), `'${key}' of '${name}'`);
  }
  return { pass, options };
}

/** Strips the quotes around a value, or the braces around a list. */
function unwrapped(value: string): string {
  return /^(?:".*"|'.*'|\{.*\})$/s.test(value) ? value.slice(1, -1) : value;
}

function optionValue(
  { initial, choices }: PassOption<OptionValue>,
  text: string | undefined,
  what: string,
): OptionValue {
  const wrong = (expected: string): never => {
    throw new UsageError(`the option ${what} takes ${expected}, not '${text ?? ""}'`);
  };
  if (typeof initial === "number") return /^-?\d{1,10}$/.test(text ?? "") ? Number(text) : wrong("an integer");
  if (typeof initial === "boolean") {
    const word = text?.toLowerCase() ?? "true";
    if (word === "true" || word === "1") return true;
    return word === "false" || word === "0" ? false : wrong("true or false");
  }
  return text !== undefined && (choices?.includes(text) ?? true) ? text : wrong(choices?.join(", ") ?? "a value");
}
