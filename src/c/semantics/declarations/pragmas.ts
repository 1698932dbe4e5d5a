/**
 * Reads the pragmas that are not directives. All are read before any declaration, and their settings are looked up by
 * position, because a template or a member function is analysed long after the pragmas around it.
 */
import { directives } from "../../../openacc/directives.ts";
import { visibilities } from "../../../source/options.ts";
import { spanText, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Liberty } from "../../model/symbols.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { addRoutine, isOpenAcc, readDirective } from "../acc/directives.ts";
import { isOpenMp, openMpDeclaration } from "../openmp/directives.ts";
import type { Sema } from "../sema.ts";
import { applyOptimizeOptions } from "./optimize-options.ts";

/** Applies a pragma, and returns whether it is well formed. `words` are the words after its name. */
type Reader = (sema: Sema, span: Span, words: readonly string[]) => boolean;

const pack: Reader = ({ pragmas: { packing } }, span, words) => {
  const number = words.find((word) => /^\d/.test(word));
  const [action, name] = words.filter((word) => word !== number);
  const value = Number(number) || undefined;
  const isKnown = [undefined, 1, 2, 4, 8, 16].includes(value) && [undefined, "push", "pop", "show"].includes(action);
  if (!isKnown || !/\([\w\s,]*\)/.test(spanText(span))) return false;
  if (action === "push") packing.push(name);
  if (action === "pop") packing.pop(span, name);
  if (number !== undefined || action === undefined) packing.set(value, span);
  return true;
};

const visibility: Reader = ({ pragmas }, span, [action, kind]) => {
  const value = visibilities.find((each) => each === kind);
  if (action === "pop") pragmas.visibility.pop(span);
  else if (action !== "push" || !value) return false;
  else {
    pragmas.visibility.push();
    pragmas.visibility.set(value, span);
  }
  return true;
};

/** Returns the reader of a standard `ON`, `OFF` or `DEFAULT` pragma, one of whose settings forbids an assumption. */
function switchOf(setting: string, liberty: Liberty): Reader {
  return (sema, _, [word]) => {
    if (word === setting) sema.forbidden.add(liberty);
    return ["ON", "OFF", "DEFAULT"].includes(word);
  };
}

const clangFloats: Reader = (sema, span, words) => {
  const says = (option: string, ...values: string[]): boolean =>
    words.some((word, at) => word === option && values.includes(words[at + 1]));
  if (says("contract", "off")) sema.forbidden.add("fp-contract");
  if (says("exceptions", "strict", "maytrap")) sema.forbidden.add("fp-folding");
  if (says("eval_method", "double", "extended")) sema.unsupported(span, "evaluating in a wider floating type");
  return words.length > 0;
};

const floatControl: Reader = (sema, span, [option, value]) => {
  if (option === "except" && value !== "off") sema.forbidden.add("fp-folding");
  if (option === "double" || option === "extended") sema.unsupported(span, "evaluating in a wider floating type");
  return option !== undefined;
};

/** Gives each pragma that the preprocessor keeps a reader, and the expected form for an error message. */
const readers: Readonly<Record<string, readonly [Reader, form: string]>> = {
  pack: [pack, "'pack(N)', 'pack()', 'pack(push, N)' or 'pack(pop)', where N is 1, 2, 4, 8 or 16"],
  "GCC visibility": [visibility, `'pop' or 'push(KIND)', where KIND is one of ${visibilities.join(", ")}`],
  "GCC optimize": [
    (sema, span, words) => {
      applyOptimizeOptions(sema, span);
      return words.length > 0;
    },
    "some options",
  ],
  "STDC FP_CONTRACT": [switchOf("OFF", "fp-contract"), "ON, OFF or DEFAULT"],
  "STDC FENV_ACCESS": [switchOf("ON", "fp-folding"), "ON, OFF or DEFAULT"],
  "clang fp": [clangFloats, "some options"],
  float_control: [floatControl, "some options"],
  weak: [
    ({ pragmas }, span, words) => {
      pragmas.weak.set(words[0], { span, target: words[1] });
      return words.length === 1 || words.length === 2;
    },
    "'weak NAME' or 'weak NAME = TARGET'",
  ],
  redefine_extname: [
    ({ pragmas }, _, words) => {
      pragmas.renamed.set(words[0], words[1]);
      return words.length === 2;
    },
    "'redefine_extname OLD NEW'",
  ],
};

export function readPragmas(sema: Sema, roots: readonly SyntaxNode[]): void {
  const { text: source } = sema;
  let parsed: Set<number> | undefined;
  for (const { 0: line, 1: name, 2: rest, index } of source.text.matchAll(
    /#(?<=^#)pragma ((?:GCC |STDC |clang )?\w+)(.*)/gm,
  )) {
    if (!Object.hasOwn(readers, name)) continue;
    // A raw string may have such a line too. The bodies in a library are not parsed yet.
    parsed ??= new Set(roots.flatMap((root) => root.all("pragma")).map(({ start }) => start));
    if (!parsed.has(index) && !source.inSystemHeader(index)) continue;
    const span = { source, start: index, end: index + line.length };
    const [read, form] = readers[name];
    if (!read(sema, span, rest.match(/[\w$]+/g) ?? [])) sema.error("syntax", span, `expected ${form}`);
  }
}

/** The greatest alignment that the members of a record may have, if there is a limit. */
export function packingAt(sema: Sema, record: Span): number | undefined {
  return sema.pragmas.packing.at(record.start) ?? sema.context.options.packing;
}

export function pragmaOutsideBlocks(sema: Sema, node: Syntax.Pragma): void {
  if (isOpenMp(node)) return openMpDeclaration(sema, node);
  const directive = isOpenAcc(node) ? readDirective(sema, node) : undefined;
  if (!directive) return;
  if (directive.name === "routine") addRoutine(sema, directive);
  else if (directives[directive.name].appliesTo === "nothing") sema.directives.push(directive);
  else sema.error("misplaced-directive", directive.span, `'${directive.name}' must be inside a function`);
}
