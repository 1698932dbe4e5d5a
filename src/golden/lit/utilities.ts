/** The small programs that `RUN:` lines use beside a compiler. */
import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs, type ParseArgsConfig } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { isFolder } from "../../node/files.ts";
import { messageOf } from "../../source/errors.ts";
import { decode, encode } from "../../source/text.ts";
import { fileCheck } from "../filecheck/index.ts";
import { CannotRun } from "./script.ts";
import type { Workspace } from "./workspace.ts";

/** The result of a command. The outputs are byte strings. */
export interface Result {
  readonly status: number;
  readonly stdout?: string;
  readonly stderr?: string;
}

type Utility = (args: string[], input: string, workspace: Workspace) => Result;
type Options = NonNullable<ParseArgsConfig["options"]>;
type Parsed<O extends Options> = ReturnType<typeof parseArgs<{ options: O; allowPositionals: true }>>;

function parse<const O extends Options>(args: string[], options: O): Parsed<O> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new CannotRun(messageOf(error).replace(/\. .*/s, ""));
  }
}

/** LLVM's tools take a long option after one dash too. */
export const withTwoDashes = (arg: string): string => arg.replace(/^-(?=[a-z][a-z-])/, "--");

const flag = { type: "boolean" } as const;
const text = { type: "string" } as const;
const texts = { type: "string", multiple: true } as const;

const checkOptions = {
  "check-prefix": texts,
  "check-prefixes": texts,
  "comment-prefixes": texts,
  "implicit-check-not": texts,
  "input-file": text,
  define: { ...texts, short: "D" },
  "allow-empty": flag,
  "allow-unused-prefixes": flag,
  "enable-var-scope": flag,
  "ignore-case": flag,
  "match-full-lines": flag,
  "strict-whitespace": flag,
} as const;

/** Matches the flags that change only what FileCheck prints. */
const QUIET = /^--?(?:vv?|color|dump-input(?:-context|-filter)?=.*)$/;

const check: Utility = (args, input, workspace) => {
  const { values, positionals } = parse(args.filter((arg) => !QUIET.test(arg)).map(withTwoDashes), checkOptions);
  if (positionals.length !== 1) return { status: 2, stderr: "FileCheck takes one file of directives\n" };
  const listed = (...lists: (string[] | undefined)[]): string[] | undefined => {
    const names = lists.flatMap((list) => list ?? []).flatMap((each) => each.split(","));
    return names.length > 0 ? names : undefined;
  };
  const read = (path: string): { name: string; text: string } => ({ name: encode(path), text: workspace.read(path) });
  const file = values["input-file"] ?? "-";
  const { status, messages } = fileCheck(
    read(positionals[0]),
    file === "-" ? { name: "<stdin>", text: input } : read(file),
    {
      prefixes: listed(values["check-prefix"], values["check-prefixes"]) ?? ["CHECK"],
      commentPrefixes: listed(values["comment-prefixes"]) ?? ["COM", "RUN"],
      implicitNots: (values["implicit-check-not"] ?? []).map(encode),
      definitions: (values.define ?? []).map(encode),
      allowEmpty: values["allow-empty"],
      allowUnusedPrefixes: values["allow-unused-prefixes"],
      enableVarScope: values["enable-var-scope"],
      ignoreCase: values["ignore-case"],
      matchFullLines: values["match-full-lines"],
      strictWhitespace: values["strict-whitespace"],
    },
  );
  return { status, stderr: messages };
};

/** Splits a file into parts, each of which starts after a line such as `//--- name`. */
const splitFile: Utility = (args, _, workspace) => {
  const { values, positionals } = parse(args.map(withTwoDashes), { "leading-lines": flag, "no-leading-lines": flag });
  if (positionals.length !== 2) return { status: 1, stderr: "split-file takes a file and a folder\n" };
  const [file, folder] = positionals;
  const whole = workspace.read(file);
  const headings = [...whole.matchAll(/^(?:\/\/|.)--- (.*)\r?\n?/gm)];
  headings.forEach(({ 0: heading, 1: name, index }, at) => {
    const start = index + heading.length;
    const lead = values["leading-lines"] ? whole.slice(0, start).replace(/[^\n]+/g, "") : "";
    workspace.write(join(folder, decode(name).trim()), lead + whole.slice(start, headings[at + 1]?.index));
  });
  return { status: 0 };
};

const diff: Utility = (args, input, workspace) => {
  const { positionals: names } = parse(args, { unified: { ...flag, short: "u" } });
  if (names.length !== 2) return { status: 2, stderr: "diff takes two files\n" };
  const [left, right] = names.map((name) => (name === "-" ? input : workspace.read(name)));
  if (left === right) return { status: 0 };
  const options = { headerOptions: FILE_HEADERS_ONLY, maxEditLength: 2000 };
  return { status: 1, stdout: createTwoFilesPatch(encode(names[0]), encode(names[1]), left, right, "", "", options) };
};

const cat: Utility = (args, input, workspace) => {
  const { positionals: names } = parse(args, {});
  return { status: 0, stdout: names.length > 0 ? names.map((name) => workspace.read(name)).join("") : input };
};

const count: Utility = ([expected], input) => {
  const lines = input.split("\n").length - 1;
  return lines === Number(expected) ? { status: 0 } : { status: 1, stderr: `there are ${lines} lines\n` };
};

const cd: Utility = ([folder = "."], _, workspace) => {
  workspace.folder = resolve(workspace.folder, folder);
  return isFolder(workspace.folder) ? { status: 0 } : { status: 1, stderr: encode(`'${folder}' is no folder\n`) };
};

const mkdir: Utility = (args, _, workspace) => {
  const { positionals } = parse(args, { parents: { ...flag, short: "p" } });
  for (const folder of positionals) mkdirSync(workspace.own(folder), { recursive: true });
  return { status: 0 };
};

const rm: Utility = (args, _, workspace) => {
  const { positionals } = parse(args, { recursive: { ...flag, short: "r" }, force: { ...flag, short: "f" } });
  for (const path of positionals) rmSync(workspace.own(path), { recursive: true, force: true });
  return { status: 0 };
};

export const utilities = new Map<string, Utility>([
  ...Object.entries({ FileCheck: check, "split-file": splitFile, cat, cd, count, diff, mkdir, rm }),
  ["echo", (args) => ({ status: 0, stdout: encode(`${args.join(" ")}\n`) })],
  ["true", () => ({ status: 0 })],
  ["false", () => ({ status: 1 })],
]);
