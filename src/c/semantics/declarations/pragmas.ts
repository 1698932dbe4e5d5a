/**
 * The pragmas that are no directives. They are all read before any declaration, and what they say is found by position,
 * since a template or a member function is analysed long after the pragmas around it.
 */
import { directives } from "../../../openacc/directives.ts";
import { visibilities } from "../../../source/options.ts";
import { spanText, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Liberty } from "../../model/symbols.ts";
import { addRoutine, readDirective } from "../acc/directives.ts";
import { isOpenMp, openMpDeclaration } from "../openmp/directives.ts";
import type { Sema } from "../sema.ts";

/** Says whether the pragma is well formed. `words` are those after its name. */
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

/** A standard pragma, which forbids something when it has one of its three settings. */
function switchOf(setting: string, liberty: Liberty): Reader {
  return (sema, _, [word]) => {
    if (word === setting) sema.forbidden.add(liberty);
    return ["ON", "OFF", "DEFAULT"].includes(word);
  };
}

/** GCC's options that may be set for one function, and that do more than choose among optimizations. */
const FORBIDDING_OPTIONS = new Map<string, Liberty>([
  ["no-strict-aliasing", "strict-aliasing"],
  ["fp-contract=off", "fp-contract"],
  ["wrapv", "strict-overflow"],
  ["no-strict-overflow", "strict-overflow"],
  ["rounding-math", "fp-folding"],
  ["trapping-math", "fp-folding"],
  ["signaling-nans", "fp-folding"],
]);
const REFUSED_OPTION =
  /^(?:trapv|short-enums|short-wchar|pack-struct.*|single-precision-constant|non-call-exceptions)$/;

/** Acts on the options that the pragma or the attribute `optimize` lists. */
export function applyOptimizeOptions(sema: Sema, span: Span): void {
  for (const written of spanText(span).match(/[\w=-]+/g) ?? []) {
    const option = written.replace(/^-f/, "");
    const liberty = FORBIDDING_OPTIONS.get(option);
    if (liberty) sema.forbidden.add(liberty);
    if (REFUSED_OPTION.test(option)) sema.unsupported(span, `the option '${option}' in 'optimize'`);
  }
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

/** For each pragma that the preprocessor keeps: its reader, and its form. */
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

export function isOpenAcc({ text }: SyntaxNode): boolean {
  return /^#pragma acc\b/.test(text);
}

export function pragmaOutsideBlocks(sema: Sema, node: SyntaxNode): void {
  if (isOpenMp(node)) return openMpDeclaration(sema, node);
  const directive = isOpenAcc(node) ? readDirective(sema, node) : undefined;
  if (!directive) return;
  if (directive.name === "routine") addRoutine(sema, directive);
  else if (directives[directive.name].appliesTo === "nothing") sema.directives.push(directive);
  else sema.error("misplaced-directive", directive.span, `'${directive.name}' must be inside a function`);
}
