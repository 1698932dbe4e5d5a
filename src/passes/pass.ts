/** A pass does one job on a module. It is declared once; its flag, options and reference page derive from that. */
import type { Operation } from "../ir/operation.ts";
import type { Diagnostics } from "../source/diagnostic.ts";

export interface PassOption<T> {
  readonly summary: string;
  readonly initial: T;
  /** The words that a string option may be. */
  readonly choices?: readonly T[];
}

export type OptionValue = boolean | number | string;
type OptionSpecs = Readonly<Record<string, PassOption<OptionValue>>>;
type Widened<T> = T extends boolean ? boolean : T;
export type OptionsOf<S extends OptionSpecs> = { readonly [K in keyof S]: Widened<S[K]["initial"]> };

export interface PassContext<O> {
  readonly options: O;
  /** The pass reports here what it cannot lower, and its remarks on what it decided. */
  readonly diagnostics: Diagnostics;
  /** Prints a line of output, for a pass whose job is to show something. */
  readonly print: PrintLine;
}

/** Prints a byte string and a line break. */
export type PrintLine = (line: string, stream: "stdout" | "stderr") => void;

export interface Pass<S extends OptionSpecs = OptionSpecs> {
  /** The pass's flag. If MLIR has the same pass, this is MLIR's name for it. */
  readonly name: string;
  readonly summary: string;
  /** Further Markdown for the pass's reference page. */
  readonly description?: string;
  /**
   * Whether it can be given a function in place of a module, so that a pipeline may nest it. It then changes no other
   * function, though it may read the module's symbols and add declarations.
   */
  readonly local?: boolean;
  /** The pass's options, keyed by their names on the command line. */
  readonly options?: S;
  run(module: Operation, context: PassContext<OptionsOf<S>>): void;
}

export function definePass<S extends OptionSpecs = Record<never, never>>(
  name: string,
  spec: Omit<Pass<S>, "name">,
): Pass<S> {
  return { name, ...spec };
}

/** A pass with the options that it is to run with. */
export interface PassStep {
  readonly pass: Pass;
  readonly options?: Readonly<Partial<Record<string, OptionValue>>>;
}

export function step<S extends OptionSpecs>(pass: Pass<S>, options?: Partial<OptionsOf<S>>): PassStep {
  return { pass, options };
}

/** Returns the value of every option of a step, with defaults for those that the step leaves out. */
export function optionsOf({ pass, options = {} }: PassStep): Record<string, OptionValue> {
  const declared = Object.entries(pass.options ?? {});
  return Object.fromEntries(declared.map(([name, { initial }]) => [name, options[name] ?? initial]));
}
