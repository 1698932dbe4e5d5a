/** The syntax and rules that the functions of all dialects share: a signature with attributes, and a body. */
import { known } from "../source/invariant.ts";
import { DictionaryAttr, type NamedAttribute } from "./attributes.ts";
import { optional, type CustomSyntax, type Report } from "./definition.ts";
import type { Type } from "./entity.ts";
import { functionTypeOf, listIn, untypedState, valuesIn } from "./fields.ts";
import { symbolName } from "./literals.ts";
import { definedName } from "./module.ts";
import { typesOf, type Operation, type Value } from "./operation.ts";
import { typeText } from "./print/entities.ts";
import { arrayOf, attributeOf, string, symbolDefinition } from "./properties.ts";
import type { ArgumentDeclaration, OpState, Parser, Printer } from "./syntax.ts";
import { FunctionType, type Signature } from "./types.ts";

type Dictionaries = readonly (readonly NamedAttribute[])[];

/** A dictionary for each argument and result. Calls have these too. */
export const signatureAttributes = {
  arg_attrs: optional(arrayOf(attributeOf(DictionaryAttr))),
  res_attrs: optional(arrayOf(attributeOf(DictionaryAttr))),
};

/** Returns the attributes of each argument of a function of any dialect, if it has any. */
export function argumentAttributesOf(procedure: Operation): Dictionaries | undefined {
  return procedure.fields.arg_attrs ? listIn(procedure.fields, "arg_attrs") : undefined;
}

/** Spread these into a function's properties, beside its `function_type`. */
export const functionProperties = {
  sym_name: symbolDefinition,
  sym_visibility: optional(string),
  ...signatureAttributes,
};

/** The properties that a name and a signature show. */
export const SIGNATURE_FIELDS = ["sym_name", "function_type", "arg_attrs", "res_attrs"] as const;

export const VISIBILITIES = ["public", "private", "nested"] as const;

export interface FunctionSignature extends Signature {
  readonly variadic?: boolean;
}

/** `(%arg0: i32 {a}, ...) -> f32`; without a body, the arguments have no names. */
export function printSignature(op: Operation, printer: Printer, signature: FunctionSignature): string {
  const entry = op.regions[0].blocks[0];
  const inputs = decorate(op, printer, signature.inputs, "arg_attrs").map((text, position) =>
    entry ? `${printer.value(entry.arguments[position])}: ${text}${printer.parameterLocation(op)}` : text,
  );
  if (signature.variadic) inputs.push("...");
  const head = `(${inputs.join(", ")})`;
  return signature.results.length === 0 ? head : `${head} -> ${printResults(op, printer, signature.results)}`;
}

/** `(i32 {a}) -> (i32 {b})`, which `parseSignature` also reads. */
export function printCallSignature(op: Operation, printer: Printer, values: readonly Value[]): string {
  const inputs = decorate(op, printer, typesOf(values), "arg_attrs");
  return `(${inputs.join(", ")}) -> ${printResults(op, printer, typesOf(op.results))}`;
}

function printResults(op: Operation, printer: Printer, types: readonly Type[]): string {
  return op.fields.res_attrs ? `(${decorate(op, printer, types, "res_attrs").join(", ")})` : printer.resultTypes(types);
}

function decorate(op: Operation, printer: Printer, types: readonly Type[], field: string): string[] {
  return types.map((type, position) => {
    const entries = listIn<Dictionaries[number]>(op.fields, field).at(position);
    return printer.type(type) + (entries?.length ? ` ${printer.dictionary(entries)}` : "");
  });
}

export interface ParsedSignature extends FunctionSignature {
  /** The declarations of the arguments. The list is empty if the arguments have no names. */
  readonly declared: readonly ArgumentDeclaration[];
}

/** Reads what `printSignature` wrote, and sets `arg_attrs` and `res_attrs`. */
export function parseSignature(parser: Parser, state: OpState, allowVariadic = false): ParsedSignature {
  const declared: ArgumentDeclaration[] = [];
  let variadic = false;
  const decorated = (): { type: Type; entries: NamedAttribute[] } => ({
    type: parser.type(),
    entries: parser.at("{") ? parser.dictionary() : [],
  });
  const inputs = parser
    .delimited("(", ")", () => {
      if (variadic) parser.fail("variadic arguments must be in the end of the argument list");
      variadic = allowVariadic && parser.accept("...");
      if (variadic) return [];
      const name = parser.at("%") ? parser.argumentName() : undefined;
      if (name !== undefined) parser.expect(":");
      const input = decorated();
      if (name !== undefined) declared.push({ name, type: input.type });
      parser.skipLocation();
      return [input];
    })
    .flat();
  if (declared.length > 0 && declared.length < inputs.length) parser.fail("expected a name for every argument");
  let results: typeof inputs = [];
  if (parser.accept("->")) {
    results = parser.at("(") ? parser.delimited("(", ")", decorated) : [{ type: parser.type(), entries: [] }];
  }
  const split = (items: typeof inputs, field: string): Type[] => {
    if (items.some(({ entries }) => entries.length > 0)) state.fields[field] = items.map(({ entries }) => entries);
    return items.map(({ type }) => type);
  };
  return { inputs: split(inputs, "arg_attrs"), results: split(results, "res_attrs"), variadic, declared };
}

/** ` attributes {...} { body }`, each part only if there is one. `shown` adds to `SIGNATURE_FIELDS`. */
export function printFunctionTail(op: Operation, printer: Printer, shown: readonly string[] = []): string {
  const dictionary = printer.attributeDictionary(op, [...SIGNATURE_FIELDS, ...shown]);
  const body = op.regions[0].blocks.length > 0 ? ` ${printer.region(op.regions[0], { entryArguments: false })}` : "";
  return (dictionary && ` attributes ${dictionary}`) + body;
}

export function parseFunctionTail(parser: Parser, state: OpState, declared: readonly ArgumentDeclaration[]): void {
  parser.attributeDictionary(state, "attributes");
  if (!parser.at("{")) return;
  state.regions[0] = parser.region(declared);
  if (state.regions[0].blocks.length === 0) parser.fail("expected non-empty function body");
}

/** All of the syntax of a function whose `function_type` is a builtin one: `private @f(%a: i32) -> i32 {...}`. */
export function functionSyntax<F>(): CustomSyntax<F> {
  return {
    print({ untyped: op }, printer) {
      const visibility = op.fields.sym_visibility === undefined ? "" : ` ${op.fields.sym_visibility}`;
      const type = known(functionTypeOf(op), "a function's type");
      const signature = printSignature(op, printer, type.cast(FunctionType));
      return `${visibility} ${symbolName(definedName(op))}${signature}${printFunctionTail(op, printer, ["sym_visibility"])}`;
    },
    parse(parser, typedState) {
      const state = untypedState(typedState);
      state.fields.sym_visibility = parser.acceptOneOf(VISIBILITIES);
      state.fields.sym_name = parser.symbol();
      const { inputs, results, declared } = parseSignature(parser, state);
      state.fields.function_type = FunctionType.get({ inputs, results });
      parseFunctionTail(parser, state, declared);
    },
  };
}

/** Checks that a function's entry block starts with the arguments of its signature. */
export function verifyEntryBlock(op: Operation, inputs: readonly Type[], report: Report, extra = 0): void {
  const given = op.regions[0].blocks[0]?.arguments;
  if (!given) return;
  if (given.length < inputs.length || given.length > inputs.length + extra) {
    return report(`entry block must have ${inputs.length} arguments to match function signature`);
  }
  const wrong = inputs.findIndex((type, position) => given[position].type !== type);
  if (wrong < 0) return;
  report(
    `type of entry block argument #${wrong}('${typeText(given[wrong].type)}') must match the type of the ` +
      `corresponding argument in function signature('${typeText(inputs[wrong])}')`,
  );
}

/** `@callee(%args)`, or `%first(%rest)` for a call through its first operand. */
export function callTarget<F extends { callee: string | undefined }>(operands = "args"): CustomSyntax<F> {
  return {
    fields: ["callee"],
    print({ fields }, printer) {
      const args = valuesIn(fields, operands);
      return fields.callee === undefined
        ? `${printer.value(args[0])}(${printer.values(args.slice(1))})`
        : `${symbolName(fields.callee)}(${printer.values(args)})`;
    },
    parse(parser, { fields }) {
      const callee = parser.at("@") ? parser.symbol() : undefined;
      const pointer = callee === undefined ? [parser.value()] : [];
      Object.assign(fields, { callee, [operands]: [...pointer, ...parser.between("(", ")", () => parser.values())] });
    },
  };
}
