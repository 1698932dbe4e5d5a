/** Keeps the trees of system headers from one file to the next, for as long as the process lives. */
import { SourceFile, spanText, type Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { Odds } from "./angles.ts";

/** The most bytes of text whose trees are cached. Beyond that, the whole cache is dropped. */
const MOST_TEXT = 2 ** 25;

/**
 * Records how likely a `<` after each name is to open arguments. A tree depends on its text, and on the answers
 * that this gave while it was parsed.
 */
export class TemplateNames {
  private readonly odds = new Map<string, number>();
  private log: { readonly asked: Map<string, number>; readonly raised: Map<string, number> } | undefined;

  of(name: string): number {
    const odds = this.odds.get(name) ?? Odds.unknown;
    if (this.log && !this.log.asked.has(name) && !this.log.raised.has(name)) this.log.asked.set(name, odds);
    return odds;
  }

  raise(name: string, odds: number): void {
    if (odds <= this.of(name)) return;
    this.odds.set(name, odds);
    this.log?.raised.set(name, odds);
  }

  /**
   * Runs `work`, and returns its result with a replay function. That function repeats the work's changes to a set of
   * names, but only if the set would give the same answers as before.
   */
  recording<T>(work: () => T): [T, (names: TemplateNames) => boolean] {
    const log = { asked: new Map<string, number>(), raised: new Map<string, number>() };
    this.log = log;
    const result = work();
    this.log = undefined;
    return [result, replaying([...log.asked], [...log.raised])];
  }
}

type Entries = readonly (readonly [name: string, odds: number])[];

function replaying(asked: Entries, raised: Entries): (names: TemplateNames) => boolean {
  return (names) => {
    if (asked.some(([name, odds]) => names.of(name) !== odds)) return false;
    for (const [name, odds] of raised) names.raise(name, odds);
    return true;
  };
}

interface Kept {
  /** The cached tree has no source, and starts at offset zero. */
  readonly root: SyntaxNode;
  readonly isFaulty: boolean;
  readonly replay: (names: TemplateNames) => boolean;
}

const NOWHERE = new SourceFile("", "");
const stores = new WeakMap<Parser, { size: number; readonly byManner: Map<string, Map<string, Kept>> }>();

/**
 * Returns the cached tree of a span, or parses it. `manner` is a key for everything but the text that `parse`
 * depends on.
 */
export function keptTree(
  parser: Parser,
  names: TemplateNames,
  span: Span,
  manner: string,
  parse: () => SyntaxNode,
): { root: SyntaxNode; isFaulty: boolean } {
  const known = stores.get(parser);
  const store = known && known.size < MOST_TEXT ? known : { size: 0, byManner: new Map<string, Map<string, Kept>>() };
  stores.set(parser, store);
  const trees = store.byManner.get(manner) ?? new Map<string, Kept>();
  store.byManner.set(manner, trees);

  const text = spanText(span);
  const kept = trees.get(text);
  if (kept?.replay(names)) return { root: kept.root.movedTo(span.source, span.start), isFaulty: kept.isFaulty };
  const [root, replay] = names.recording(parse);
  const isFaulty = root.faults().length > 0;
  // A slice would keep the whole of its unit's text alive.
  trees.set(structuredClone(text), { root: root.movedTo(NOWHERE, -span.start), isFaulty, replay });
  store.size += text.length;
  return { root, isFaulty };
}
