/** Syntax trees, as `grammars/shim` lays them out: nodes in preorder, in one array of integers. */
import type { SourceText, Span } from "../source/text.ts";

const KIND = 0;
const FIELD = 1;
const START = 2;
const END = 3;
const AFTER = 4;
const NODE_SIZE = 5;
const MISSING = 1 << 16;
const FIELD_MASK = MISSING - 1;

/** A grammar's names. The last kind is `ERROR`; field 0 is the empty string. */
export interface Vocabulary {
  readonly kinds: readonly string[];
  readonly fields: readonly string[];
}

export interface Tree extends Vocabulary {
  readonly source: SourceText;
  readonly nodes: Int32Array;
  /** Added to the parser's offsets to give offsets in `source`. */
  readonly shift: number;
}

/** A view of one node. The tree holds named nodes, tokens that have a field, and missing tokens; nothing else. */
export class SyntaxNode implements Span {
  readonly kind: string;
  readonly start: number;
  readonly end: number;

  constructor(
    private readonly tree: Tree,
    private readonly at: number,
  ) {
    this.kind = tree.kinds[tree.nodes[at + KIND]];
    this.start = tree.nodes[at + START] + tree.shift;
    this.end = tree.nodes[at + END] + tree.shift;
  }

  get source(): SourceText {
    return this.tree.source;
  }

  get text(): string {
    return this.tree.source.text.slice(this.start, this.end);
  }

  /** The name of the field that holds this node in its parent, or the empty string. */
  get role(): string {
    return this.tree.fields[this.tree.nodes[this.at + FIELD] & FIELD_MASK];
  }

  /** Whether the parser made this token up to recover from an error. */
  get missing(): boolean {
    return (this.tree.nodes[this.at + FIELD] & MISSING) !== 0;
  }

  get first(): SyntaxNode | undefined {
    const child = this.at + NODE_SIZE;
    return child < this.tree.nodes[this.at + AFTER] ? new SyntaxNode(this.tree, child) : undefined;
  }

  get children(): SyntaxNode[] {
    return this.select(undefined);
  }

  field(name: string): SyntaxNode | undefined {
    const { nodes, fields } = this.tree;
    for (let at = this.at + NODE_SIZE, end = nodes[this.at + AFTER]; at < end; at = nodes[at + AFTER]) {
      if (fields[nodes[at + FIELD] & FIELD_MASK] === name) return new SyntaxNode(this.tree, at);
    }
    return undefined;
  }

  fields(name: string): SyntaxNode[] {
    return this.select(name);
  }

  /** The nodes of one kind at or below this one, in order. */
  all(kind: string): SyntaxNode[] {
    const { nodes, kinds } = this.tree;
    const found: SyntaxNode[] = [];
    for (let at = this.at, end = nodes[this.at + AFTER]; at < end; at += NODE_SIZE) {
      if (kinds[nodes[at + KIND]] === kind) found.push(new SyntaxNode(this.tree, at));
    }
    return found;
  }

  /** The outermost `ERROR` and missing nodes at or below this one, in order. */
  faults(): SyntaxNode[] {
    const { nodes, kinds } = this.tree;
    const found: SyntaxNode[] = [];
    for (let at = this.at, end = nodes[this.at + AFTER]; at < end;) {
      const faulty = nodes[at + KIND] === kinds.length - 1 || nodes[at + FIELD] >= MISSING;
      if (faulty) found.push(new SyntaxNode(this.tree, at));
      at = faulty ? nodes[at + AFTER] : at + NODE_SIZE;
    }
    return found;
  }

  /** The same node of the same text, where that text starts `by` bytes later in another source. */
  movedTo(source: SourceText, by: number): SyntaxNode {
    return new SyntaxNode({ ...this.tree, source, shift: this.tree.shift + by }, this.at);
  }

  /** The tree as an S-expression, for tests. */
  toString(): string {
    const inside = this.first ? this.children.join(" ") : JSON.stringify(this.text);
    return `${this.role && `${this.role}: `}(${this.missing ? "MISSING " : ""}${this.kind} ${inside})`;
  }

  private select(field: string | undefined): SyntaxNode[] {
    const { nodes, fields } = this.tree;
    const found: SyntaxNode[] = [];
    for (let at = this.at + NODE_SIZE, end = nodes[this.at + AFTER]; at < end; at = nodes[at + AFTER]) {
      if (field === undefined || fields[nodes[at + FIELD] & FIELD_MASK] === field) {
        found.push(new SyntaxNode(this.tree, at));
      }
    }
    return found;
  }
}
