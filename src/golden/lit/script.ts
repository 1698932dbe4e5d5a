/** Reads the `RUN:` lines of a test that is written for LLVM's lit, and the conditions beside them. */
import { split } from "shlex";
import { decode } from "../../source/text.ts";

/** This is thrown when a line asks for something that we cannot do. The test is then reported as skipped. */
export class CannotRun extends Error {}

export interface RunLine {
  readonly line: number;
  readonly text: string;
}

export interface Script {
  readonly lines: readonly RunLine[];
  /** The condition that is not met, if the whole test is skipped. */
  readonly unmet?: string;
  readonly expectsFailure: boolean;
}

export interface Redirection {
  /** The operator, such as `<`, `>>`, `2>` or `2>&1`. */
  readonly operator: string;
  readonly path: string;
}

export interface SimpleCommand {
  readonly words: string[];
  readonly redirections: Redirection[];
}

export interface Pipeline {
  /** The operator between this pipeline and the one before: `;`, `&&` or `||`. */
  readonly joiner: string;
  readonly commands: SimpleCommand[];
}

const KEYWORD = /(?<![\w-])(RUN:|REQUIRES:|UNSUPPORTED:|XFAIL:|(?:RE)?DEFINE:|END\.)(.*)/;
const features = ["*", "true", "asserts", "shell", "system-linux", "x86_64-linux", "x86-registered-target"];

/** Reads a test's script, or returns undefined if the text has no `RUN:` line. */
export function readScript(bytes: string): Script | undefined {
  if (!bytes.includes("RUN:")) return undefined;
  const lines: RunLine[] = [];
  let unmet: string | undefined;
  let expectsFailure = false;
  for (const [at, line] of bytes.split("\n").entries()) {
    const [, keyword, rest] = KEYWORD.exec(line) ?? [];
    if (keyword === undefined) continue;
    if (keyword === "END.") break;
    const text = decode(rest).trim();
    const holds = text.split(",").map((feature) => features.includes(feature.trim()));
    const last = lines.at(-1);
    if (keyword === "RUN:" && last?.text.endsWith("\\")) {
      lines[lines.length - 1] = { line: last.line, text: `${last.text.slice(0, -1)} ${text}` };
    } else if (keyword === "RUN:") lines.push({ line: at + 1, text });
    else if (keyword === "XFAIL:") expectsFailure ||= holds.includes(true);
    else if (keyword === "REQUIRES:" && holds.includes(false)) unmet ??= `it requires ${text}`;
    else if (keyword === "UNSUPPORTED:" && holds.includes(true)) unmet ??= `it is unsupported for ${text}`;
    else if (keyword.endsWith("DEFINE:")) unmet ??= `'${keyword}' lines are not read`;
  }
  return lines.length > 0 ? { lines, unmet, expectsFailure } : undefined;
}

const TOKEN = /(&&|\|\||[|;])|(2>&1|[12&]?>>?|<)|((?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\|;&<>])+)|\S/g;

/** Parses a line into pipelines. Substitution comes later, so that a path with spaces in it stays one word. */
export function readPipelines(text: string): Pipeline[] {
  let command: SimpleCommand = { words: [], redirections: [] };
  const pipelines: Pipeline[] = [{ joiner: ";", commands: [command] }];
  let operator: string | undefined;
  for (const [token, joiner, redirection, quoted] of text.matchAll(TOKEN)) {
    const isShell = quoted !== undefined && /`|\$\(/.test(quoted.replace(/'[^']*'/g, ""));
    if ((joiner ?? redirection ?? quoted) === undefined || isShell) throw new CannotRun(`'${token}' needs a shell`);
    if (joiner) {
      command = { words: [], redirections: [] };
      if (joiner === "|") pipelines[pipelines.length - 1].commands.push(command);
      else pipelines.push({ joiner, commands: [command] });
    } else if (redirection === "2>&1") command.redirections.push({ operator: redirection, path: "" });
    else if (redirection) operator = redirection;
    else if (operator === undefined) command.words.push(split(quoted).join(""));
    else {
      command.redirections.push({ operator, path: split(quoted).join("") });
      operator = undefined;
    }
  }
  const isWhole = pipelines.every(({ commands }) => commands.every(({ words }) => words.length > 0));
  if (operator !== undefined || !isWhole) throw new CannotRun("the command is not whole");
  return pipelines;
}
