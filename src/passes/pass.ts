/** A pass does one job on a module. It is declared once; its flag, options and reference page derive from that. */
import type { Operation } from "../ir/operation.ts";
import type { Diagnostics } from "../source/diagnostic.ts";

export interface PassOption<T> {
  readonly summary: string;
  readonly initial: T;
  /** The words that a string option may be. */
  readonly choices?: readonly string[];
}

export type OptionValue = boolean | number | string;
type OptionSpecs = Readonly<Record<string, PassOption<OptionValue>>>;
type Widened<T> = T extends boolean ? boolean : T;
export type OptionsOf<S extends OptionSpecs> = { readonly [K in keyof S]: Widened<S[K]["initial"]> };

export interface PassContext<O> {
  readonly options: O;
  /** For what cannot be lowered, at the op's location, and for remarks on what was decided. */
  readonly diagnostics: Diagnostics;
}

export interface Pass<S extends OptionSpecs = OptionSpecs> {
  /** Upstream's, where upstream has the pass. */
  readonly name: string;
  readonly summary: string;
  /** More about it, as Markdown, for its reference page. */
  readonly description?: string;
  /** Whether it can be given a function in place of a module, so that a pipeline may nest it. */
  readonly local?: boolean;
  /** By the name used on the command line. */
  readonly options?: S;
  run(module: Operation, context: PassContext<OptionsOf<S>>): void;
}

export function definePass<S extends OptionSpecs = Record<never, never>>(
  name: string,
  spec: Omit<Pass<S>, "name">,
): Pass<S> {
  return { name, ...spec };
}

/** Runs a pass, with its default for each option not given. */
export function runPass<S extends OptionSpecs>(
  pass: Pass<S>,
  module: Operation,
  diagnostics: Diagnostics,
  given: Partial<OptionsOf<S>> = {},
): void {
  const defaults = Object.entries(pass.options ?? {}).map(([name, { initial }]) => [name, initial]);
  pass.run(module, { options: { ...Object.fromEntries(defaults), ...given }, diagnostics });
}
