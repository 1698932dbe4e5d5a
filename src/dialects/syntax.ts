/** Pieces of custom syntax that the ops of several dialects share, and the checks that printing them relies on. */
import { haveTypes, variadic, type CustomSyntax } from "../ir/definition.ts";
import { valueIn } from "../ir/fields.ts";
import { typesOf, type Region, type Value } from "../ir/operation.ts";
import type { ArgumentDeclaration, Parser, Printer } from "../ir/syntax.ts";
import { index } from "../ir/types.ts";

/** Prefixes a space to a text, unless it is empty. */
export function spaced(text: string): string {
  return text && ` ${text}`;
}

/** Reads a token, then what follows it. */
export function after<T>(parser: Parser, token: string, read: () => T): T {
  parser.expect(token);
  return read();
}

/** Reads `before key = value`. */
export function keyed<T>(parser: Parser, before: string, key: string, read: () => T): T {
  parser.expect(before);
  parser.expect(key);
  return after(parser, "=", read);
}

/** Reads the `>` that ends a type's or an attribute's parameters. */
export function closed<T>(parser: Parser, params: T): T {
  parser.expect(">");
  return params;
}

/** The syntax for one type that all of these operands have. */
export function commonType<F extends object>(...names: readonly string[]): CustomSyntax<F> {
  const valuesIn = (fields: object): Value[] => names.map((name) => valueIn(fields, name));
  return {
    print: ({ fields }, printer) => printer.type(valuesIn(fields)[0].type),
    parse: (parser, { fields }) => parser.typed(valuesIn(fields), Array(names.length).fill(parser.type())),
  };
}

/** `-> (i32, f32)`, or nothing. Unless `parenthesized`, a single type stands bare. */
export function arrowResults(parenthesized: boolean): CustomSyntax<unknown> {
  return {
    print({ results }, printer) {
      if (results.length === 0) return "";
      return parenthesized ? `-> (${printer.types(typesOf(results))})` : `-> ${printer.resultTypes(typesOf(results))}`;
    },
    parse(parser, state) {
      state.resultTypes = parser.accept("->") ? parser.resultTypes() : [];
    },
  };
}

/** `%argument : type` */
export function parseArgument(parser: Parser): ArgumentDeclaration {
  return { name: parser.argumentName(), type: after(parser, ":", () => parser.type()) };
}

/** A block argument, with the value that it starts from. */
export interface Assignment {
  readonly name: string;
  readonly value: Value;
}

/** `(%a = %x, %b = %y)` */
export function printAssignments(printer: Printer, names: readonly Value[], values: readonly Value[]): string {
  return `(${values.map((value, at) => `${printer.value(names[at])} = ${printer.value(value)}`).join(", ")})`;
}

export function parseAssignments(parser: Parser): Assignment[] {
  return parser.delimited("(", ")", () => parseAssignment(parser));
}

export function parseAssignment(parser: Parser): Assignment {
  return { name: parser.argumentName(), value: after(parser, "=", () => parser.value()) };
}

export function assignedValues(assignments: readonly Assignment[]): Value[] {
  return assignments.map(({ value }) => value);
}

/** Returns the block arguments of some assignments. Their values must already have types. */
export function assignedArguments(assignments: readonly Assignment[]): ArgumentDeclaration[] {
  return assignments.map(({ name, value }) => ({ name, type: value.type }));
}

/** Whether a region has an entry block, whose arguments have the types of these values. */
export function takes({ blocks: [entry] }: Region, values: readonly Value[]): boolean {
  return entry !== undefined && haveTypes(entry.arguments, typesOf(values));
}

interface Range {
  readonly lowerBound: Value;
  readonly upperBound: Value;
  readonly step: Value;
}

/** `%i = %first to %last step %step` */
export function printRange(printer: Printer, counter: Value, { lowerBound, upperBound, step }: Range): string {
  const from = `${printer.value(counter)} = ${printer.value(lowerBound)}`;
  return `${from} to ${printer.value(upperBound)} step ${printer.value(step)}`;
}

/** Parses a range, and returns the counter's name and the three values, which have no types yet. */
export function parseRange(parser: Parser, fields: Partial<Range>): [counter: string, values: Value[]] {
  const { name, value: lowerBound } = parseAssignment(parser);
  const [upperBound, step] = ["to", "step"].map((word) => after(parser, word, () => parser.value()));
  Object.assign(fields, { lowerBound, upperBound, step });
  return [name, [lowerBound, upperBound, step]];
}

type Ranges = Readonly<Record<keyof Range, readonly Value[]>>;

/** A nest of loops in one op. Reading its `counters` leaves them in the state's `entryArguments`. */
export const loopNest = {
  operands: { lowerBound: variadic(index), upperBound: variadic(index), step: variadic(index) },
  format: "custom(counters) = ($lowerBound) to ($upperBound) step ($step)",
  counters: <F extends Ranges>(): CustomSyntax<F> => ({
    print: ({ body, fields }, printer) => `(${printer.values(body.arguments.slice(0, fields.step.length))})`,
    parse(parser, state) {
      state.entryArguments = parser.delimited("(", ")", () => ({ name: parser.argumentName(), type: index }));
    },
  }),
  /**
   * Returns what is wrong with a nest, if anything. Its block must take the counters, and then arguments of the types
   * of `others`.
   */
  fault({ lowerBound, upperBound, step }: Ranges, region: Region, others: readonly Value[] = []): string | undefined {
    if (step.length === 0) return "needs at least one tuple element for lowerBound, upperBound and step";
    if (lowerBound.length === step.length && upperBound.length === step.length && takes(region, [...step, ...others]))
      return undefined;
    return "expects the same number of induction variables as bound and step values";
  },
};
