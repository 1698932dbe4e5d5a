/** Parses text with one tree-sitter grammar. */
import { Buffer } from "node:buffer";
import { InputError } from "../source/diagnostic.ts";
import type { Span } from "../source/text.ts";
import { SyntaxNode, type Vocabulary } from "./tree.ts";

export type GrammarName = "c" | "cpp" | "fortran";

/** What `grammars/shim` exports, as an addon or as WebAssembly. */
export interface ParserBinary {
  /** JSON of the grammar's `Vocabulary` and the hash of the sources that it was built from. */
  describe(): string;
  /** Bytes above 127 are read as a letter, and may be overwritten. Gives no nodes if it stalls on errors. */
  parse(bytes: Uint8Array): Int32Array;
}

export interface ParseOptions {
  /** Read before the span: selects one of the grammar's entry points, such as a lone expression. */
  readonly prefix?: string;
  /** Changes the bytes that the parser sees, which start with the prefix, to settle ambiguities. */
  readonly adjust?: (bytes: Uint8Array) => void;
}

export class Parser {
  private readonly vocabulary: Vocabulary;

  constructor(private readonly binary: ParserBinary) {
    this.vocabulary = JSON.parse(binary.describe());
  }

  /** The root of the span's tree. Its offsets are those of the span's source. */
  parse({ source, start, end }: Span, { prefix = "", adjust }: ParseOptions = {}): SyntaxNode {
    const bytes = Buffer.from(prefix + source.text.slice(start, end), "latin1");
    const shift = start - prefix.length;
    adjust?.(bytes);
    const { kinds, fields } = this.vocabulary;
    const nodes = this.binary.parse(bytes);
    if (nodes.length > 0) return new SyntaxNode({ kinds, fields, source, shift, nodes }, 0);
    throw new InputError("limit", { source, start, end: start }, "this text has too many syntax errors to be read");
  }
}
