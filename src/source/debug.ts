/** What a front end tells a debugger about its source. The writer of LLVM IR puts it into the module's metadata. */
import type { Span } from "./text.ts";

/**
 * This attribute holds a position in `Description.entities`. It marks a function, a global, an argument, or an op that
 * yields a variable's address.
 */
export const DESCRIBED = "acclower.described";
/** The same, on an op that gives a variable's value. */
export const DESCRIBED_VALUE = "acclower.described_value";
/** This attribute of a kernel holds the position of the function that the kernel came from. */
export const OUTLINED_FROM = "acclower.outlined_from";

/** Makes metadata nodes from their text, and gives their names. */
export interface DebugNodes {
  /** Equal texts give one node. */
  of(content: string): string;
  /** The node of an object that may refer to itself. Its text is asked for once, and later. */
  lazily(key: object, content: (name: string) => string): string;
  /** The node of a variable of the function at hand, by its position, if the function has it. */
  local?(position: number): string | undefined;
}

export interface DescribedEntity {
  /** A byte string, which is empty for a variable that the compiler has made. */
  readonly name: string;
  readonly span: Span;
  /** A parameter's number, which counts from 1. */
  readonly argument?: number;
  /** A function's blocks, each before those within it. */
  readonly scopes?: readonly Span[];
  /** The position of the function that declares a static variable. */
  readonly owner?: number;
  type(nodes: DebugNodes): string;
}

export interface Description {
  /** The language as DWARF spells it, after `DW_LANG_`. */
  readonly language: string;
  readonly entities: readonly DescribedEntity[];
}
