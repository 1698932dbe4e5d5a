/** Tells the `<`s of nested template arguments from comparisons before parsing, by the names that templates have. */
import { Preprocessed } from "../../preprocess/index.ts";
import type { SourceText, Span } from "../../source/text.ts";
import { HINTS, type Hint } from "./hints.ts";

const TEMPLATE_HEAD = /\btemplate\s*<(?:[^;{]|\{\s*\}(?=\s*[,>)]))*./g;
const MAYBE_DECLARED = /\b(?:class|struct|union|using|typename)\W+(\w+)|(\w+)\s*(?=[(=;{:[)]|final\b|__attribute__)/g;
const NESTING = /(?<!<)<(?![<=])(?:[^<>;{}]|<[<=]|(?<=\s)>>?(?!>))*<(?![<=])/g;
const TOKEN = /<[<=]|->|[<>()[\];{}]/g;
const NAME_BEFORE = /(?:\b(template|operator)\b\W*)?(\w*)\s*$/;
const DEEP = 3;

const namesBySource = new WeakMap<SourceText, ReadonlySet<string>>();

/** Every template's name, among others. */
function templateNames(source: SourceText): ReadonlySet<string> {
  let names = namesBySource.get(source);
  if (names) return names;
  const heads = source.text.match(TEMPLATE_HEAD)?.join(" ") ?? "";
  names = new Set(Array.from(heads.matchAll(MAYBE_DECLARED), (match) => match[1] ?? match[2]));
  namesBySource.set(source, names);
  return names;
}

/** Whether a program's own C++ has a `<` after another that is still open, and all its templates are known. */
export function nestsAngles({ source, start, end }: Span): boolean {
  if (!(source instanceof Preprocessed) || source.missingIncludes.length > 0) return false;
  for (const { index } of source.text.slice(start, end).matchAll(NESTING)) {
    if (!source.inSystemHeader(start + index)) return templateNames(source).size > 0;
  }
  return false;
}

interface Bracket {
  /** Of a `<` that may take a hint. */
  readonly offset?: number;
  readonly angle: boolean;
  /** The comparisons within it, the lists within it, and how deep those nest. */
  readonly comparisons: Hint[];
  readonly lists: Hint[];
  depth: number;
}

/** Hints for the comparisons within template arguments, and for the lists that nest deep. */
export function angleHints({ source, start, end }: Span): Hint[] {
  const bracket = (angle: boolean, offset?: number): Bracket => ({
    offset,
    angle,
    comparisons: [],
    lists: [],
    depth: 0,
  });
  const hints: Hint[] = [];
  let open: Bracket[] = [];
  const close = (): void => {
    const { offset, comparisons, lists, depth } = open.pop()!;
    const outer = open.findLast((one) => one.angle);
    if (offset !== undefined) lists.push([offset, HINTS.arguments]);
    hints.push(...comparisons);
    if (!outer) return void (depth + 1 >= DEEP && hints.push(...lists));
    outer.lists.push(...lists);
    outer.depth = Math.max(outer.depth, depth + 1);
  };
  for (const { 0: token, index } of source.text.slice(start, end).matchAll(TOKEN)) {
    const at = start + index;
    if (token === "<") {
      const [, keyword, name] = NAME_BEFORE.exec(source.text.slice(Math.max(at - 100, 0), at))!;
      if (keyword === "operator" && name === "" && /operator\s*$/.test(source.text.slice(at - 12, at))) continue;
      if ((keyword === "template" && name === "") || name.endsWith("_cast")) open.push(bracket(true));
      else if (keyword || templateNames(source).has(name)) open.push(bracket(true, at));
      else open.findLast((one) => one.angle)?.comparisons.push([at, HINTS.less]);
    } else if (token === ">") {
      if (open.at(-1)?.angle) close();
    } else if (token === "(" || token === "[") open.push(bracket(false));
    else if (token === ")" || token === "]")
      open.length = Math.max(
        open.findLastIndex((one) => !one.angle),
        0,
      );
    else if (token.length === 1) open = [];
  }
  return hints;
}
