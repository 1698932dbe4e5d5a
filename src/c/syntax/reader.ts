/** Parses a unit, and pieces of it again once scope has shown that the parser chose the wrong reading. */
import type { Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { markBrackets, type Doubt } from "./brackets.ts";
import { HINTS, type Hint } from "./hints.ts";
import { keptTree, TemplateNames } from "./library-trees.ts";
import type * as Syntax from "./nodes.ts";

/** The control bytes that select a grammar's entry point. */
const ENTRIES = { unit: "", expression: "\x10", statement: "\x11", type: "\x12", declaration: "\x13", members: "\x14" };
type Entry = keyof typeof ENTRIES;

/** The kinds of node that each entry point gives for a piece. */
export interface Pieces {
  expression: Syntax.AnyExpression | Syntax.InitializerList;
  statement: Syntax.BlockItem;
  type: Syntax.TypeDescriptor;
  declaration: Syntax.Declaration;
}

/** The entry point decides the kind of a piece without faults. Only C's entry for declarations accepts other items too. */
function isPiece<E extends keyof Pieces>(node: SyntaxNode | undefined, entry: E): node is Pieces[E] {
  return node !== undefined && (entry !== "declaration" || node.kind === "declaration");
}

/** The most alternative readings of `<` that are tried for one declaration or statement that does not parse. */
const MOST_RETRIES = 12;

export type ReaderLanguage = "c" | "c++17" | "c++20";

interface Reading {
  readonly root: SyntaxNode;
  readonly faults: readonly SyntaxNode[];
  readonly doubts: readonly Doubt[];
}

interface Request {
  readonly span: Span;
  readonly entry: Entry;
  readonly hints: readonly Hint[];
  readonly skips?: (offset: number) => boolean;
}

/** How far a reading gets before its first fault ends. */
const progressOf = ({ faults: [first] }: Reading): number => first?.end ?? Infinity;

export class Reader {
  private readonly templates = new TemplateNames();
  /** A template's syntax is analysed for each instance, and needs the same pieces each time. */
  private readonly pieces = new Map<string, SyntaxNode | undefined>();

  constructor(
    private readonly parser: Parser,
    private readonly language: ReaderLanguage,
    private readonly isInLibrary: (offset: number) => boolean = () => false,
  ) {}

  /**
   * Parses whole declarations, and keeps any faults in the tree. The bodies of a library's functions and class
   * templates are skipped.
   */
  unit(span: Span, isAllLibrary = false): SyntaxNode {
    const request = { span, entry: "unit", hints: [], skips: this.isInLibrary } as const;
    return (isAllLibrary ? this.readKept(request) : this.read(request)).root;
  }

  /** Whether some text is a whole unit with no fault. */
  accepts(span: Span): boolean {
    return this.readOnce({ span, entry: "unit", hints: [] }).faults.length === 0;
  }

  /** Parses a span as one expression, statement, type name or declaration. Returns undefined if it is not one. */
  piece<E extends keyof Pieces>(span: Span, entry: E, hints: readonly Hint[] = []): Pieces[E] | undefined {
    const node = this.faultlessPiece(span, entry, hints);
    return isPiece(node, entry) ? node : undefined;
  }

  private faultlessPiece(span: Span, entry: Entry, hints: readonly Hint[]): SyntaxNode | undefined {
    const key = `${span.start} ${span.end} ${entry} ${hints.join()}`;
    if (this.language !== "c" && this.pieces.has(key)) return this.pieces.get(key);
    const { root, faults } = this.readAny({ span, entry, hints });
    const node = faults.length === 0 ? root.first : undefined;
    if (this.language !== "c") this.pieces.set(key, node);
    return node;
  }

  /**
   * Parses a body that was skipped, and returns its tree or else its first fault. In a class, the members' bodies
   * are skipped in turn.
   */
  body(span: Span, entry: "statement" | "members"): SyntaxNode {
    const key = `${span.start}`;
    const known = this.pieces.get(key);
    if (known) return known;
    const skips = entry === "members" ? (offset: number): boolean => offset > span.start : undefined;
    const { root, faults } = this.readAny({ span, entry, hints: [], skips });
    const node = faults[0] ?? root.first ?? root;
    this.pieces.set(key, node);
    return node;
  }

  private readAny(request: Request): Omit<Reading, "doubts"> {
    return this.language !== "c" && this.isInLibrary(request.span.start) ? this.readKept(request) : this.read(request);
  }

  private readKept(request: Request): Omit<Reading, "doubts"> {
    const { span, entry, hints, skips } = request;
    const manner = [
      this.language,
      entry,
      skips !== undefined,
      hints.map(([offset, byte]) => [offset - span.start, byte]),
    ].join();
    const { root, isFaulty } = keptTree(this.parser, this.templates, span, manner, () => this.read(request).root);
    return { root, faults: isFaulty ? root.faults() : [] };
  }

  /**
   * Parses a request. If it has a fault, each doubtful `<` near the fault is tried the other way, and a change is
   * kept if the parser then gets further.
   */

  private read(request: Request): Reading {
    let best = this.readOnce(request);
    let { hints } = request;
    while (best.faults.length > 0) {
      const [{ start, end }] = best.faults;
      const isPinned = (offset: number): boolean => hints.some(([at]) => at === offset);
      const near = best.doubts.filter(({ run, offset }) => run.start <= end && run.end >= start && !isPinned(offset));
      const nearestFirst = near.sort((a, b) => Math.abs(a.offset - end) - Math.abs(b.offset - end));
      const before = best;
      for (const { offset, opens } of nearestFirst.slice(0, MOST_RETRIES)) {
        const flipped: Hint[] = [...hints, [offset, opens ? HINTS.less : HINTS.arguments]];
        const other = this.readOnce({ ...request, hints: flipped });
        if (progressOf(other) <= progressOf(best) || other.faults[0]?.start <= Math.max(start, offset)) continue;
        [best, hints] = [other, flipped];
        break;
      }
      if (best === before) break;
    }
    return best;
  }

  private readOnce({ span, entry, hints, skips }: Request): Reading {
    const prefix = ENTRIES[entry];
    let doubts: Doubt[] = [];
    const adjust = (bytes: Uint8Array): void => {
      const pins = new Map<number, boolean>();
      const isAngle = (byte: number): boolean => byte === HINTS.less || byte === HINTS.arguments;
      for (const [offset, byte] of hints) if (isAngle(byte)) pins.set(offset, byte === HINTS.arguments);
      if (this.language !== "c") {
        const holdsMembers = entry === "unit" || entry === "members";
        const options = { isCpp20: this.language === "c++20", holdsMembers, templates: this.templates, pins, skips };
        doubts = markBrackets(span, bytes, prefix.length, options);
      }
      for (const [offset, byte] of hints) if (!isAngle(byte)) bytes[prefix.length + offset - span.start] = byte;
    };
    const root = this.parser.parse(span, { prefix, adjust });
    return { root, faults: root.faults(), doubts };
  }
}
