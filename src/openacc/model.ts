/** A directive, as every language has it. `E` is the front end's own kind of expression, which shared code only passes back. */
import type { DeviceType, ReductionOperator } from "../dialects/acc/attributes.ts";
import { known } from "../source/invariant.ts";
import type { Span } from "../source/text.ts";
import type { ArgumentKind, ClauseName } from "./clauses.ts";
import type { DirectiveName } from "./directives.ts";

/** `unknown` is the type of what depends on a missing header or on a template parameter. No rule faults it. */
export type TypeClass =
  | "integer"
  | "real"
  | "complex"
  | "logical"
  | "character"
  | "pointer"
  | "array"
  | "composite"
  | "procedure"
  | "unknown";

/** An expression, variable or procedure name, with what the rules need to know of it. */
export interface Operand<E> {
  readonly expr: E;
  readonly type: TypeClass;
  /** Its value, if it is an integer constant expression. */
  readonly constant?: number;
}

export interface Argument<E> {
  /** The argument's span, without its label. */
  readonly span: Span;
  readonly kind: ArgumentKind;
  /** `dim` in `gang(dim: 2)`; also given where the clause implies one. */
  readonly label?: string;
  /**
   * The text of an argument that is not an expression: `*`, a keyword, a `DeviceType`, or the bytes of a quoted `bind`
   * name.
   */
  readonly word?: string;
  /** `resolveDirective` sets this, unless the argument is a word. */
  readonly operand?: Operand<E>;
}

export interface Clause<E> {
  /** The standard name, whichever alias was written. */
  readonly name: ClauseName;
  readonly span: Span;
  /** The devices of the `device_type` clause that it follows, or just `none`. */
  readonly devices: readonly DeviceType[];
  readonly modifiers: readonly string[];
  readonly operator?: ReductionOperator;
  readonly arguments: readonly Argument<E>[];
}

export interface Directive<E> {
  readonly name: DirectiveName;
  /** The span runs from the name to the end of the last clause. */
  readonly span: Span;
  /** The arguments of `wait` and `cache` are a clause of the same name. */
  readonly clauses: readonly Clause<E>[];
  /** The procedure in `routine(name)`. */
  readonly target?: Argument<E>;
  /** It is false if an error was reported, and part of the directive was left out. */
  readonly valid: boolean;
}

/** A directive whose names have not been looked up. */
export type ParsedDirective = Directive<never>;

/** The expression of an argument that is not a word, in a valid directive. */
export function expressionOf<E>({ operand }: Argument<E>): E {
  return known(operand, "the operand of an argument").expr;
}

/** The operator of a `reduction` clause. */
export function operatorOf({ operator }: Clause<unknown>): ReductionOperator {
  return known(operator, "the operator of a reduction");
}

export function findClause<E>(directive: Directive<E>, name: ClauseName): Clause<E> | undefined {
  return directive.clauses.find((clause) => clause.name === name);
}

export function clausesNamed<E>(directive: Directive<E>, name: ClauseName): Clause<E>[] {
  return directive.clauses.filter((clause) => clause.name === name);
}

const atomicKinds = ["read", "write", "update", "capture"] as const;

/** What an `atomic` directive asks for. Without a clause that says, it is an update (OpenACC 2.12). */
export function atomicKind({ clauses }: Directive<unknown>): (typeof atomicKinds)[number] {
  return atomicKinds.find((kind) => clauses.some(({ name }) => name === kind)) ?? "update";
}

/** How many nested loops a loop directive applies to, on the device where it applies to most. */
export function loopDepth(directive: Directive<unknown>): number {
  const collapsed = clausesNamed(directive, "collapse").map((clause) => clause.arguments[0].operand?.constant ?? 1);
  const tiled = clausesNamed(directive, "tile").map((clause) => clause.arguments.length);
  return Math.max(1, ...collapsed, ...tiled);
}
