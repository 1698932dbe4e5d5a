/** FIR's structured control flow. */
import { anyType, defineOp, optional, variadic } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { typesOf, type Operation, type Value } from "../../ir/operation.ts";
import { anyAttribute, arrayOf, attributeOf, flag } from "../../ir/properties.ts";
import type { Parser, Printer } from "../../ir/syntax.ts";
import { i1, index } from "../../ir/types.ts";
import { ReduceAttr } from "./attributes.ts";
import { declareLike, many, parseAssignment, printAssignments, spaced } from "./syntax.ts";

export const ResultOp = defineOp("fir.result", {
  summary: "Ends the body of a loop or a conditional, and gives its values.",
  operands: { results: many },
  traits: ["terminator", "pure"],
  format: "{{$results : type($results)}} attr-dict",
});

export const FirEndOp = defineOp("fir.end", {
  summary: "Ends a region that has no value.",
  traits: ["terminator"],
  format: "attr-dict",
});

export const UnreachableOp = defineOp("fir.unreachable", {
  summary: "Ends a block that control never leaves.",
  traits: ["terminator"],
  format: "attr-dict",
});

export const IfOp = defineOp("fir.if", {
  summary: "Runs one of two regions. The second may be empty if there are no results.",
  operands: { condition: i1 },
  results: { results: many },
  regions: ["thenRegion", "elseRegion"],
  traits: ["singleBlock"],
  implicitTerminator: "fir.result",
  inferResults: () => [],
  format: "$condition custom(results) $thenRegion {{else $elseRegion}} attr-dict",
  custom: {
    results: {
      print: ({ results }, printer) => (results.length > 0 ? `-> (${printer.types(typesOf(results))})` : ""),
      parse: (parser, state) => void (state.resultTypes = parser.accept("->") ? parser.resultTypes() : []),
    },
  },
});

interface Range {
  readonly lowerBound: Value;
  readonly upperBound: Value;
  readonly step: Value;
}

const range = { lowerBound: index, upperBound: index, step: index };

/** `%i = %first to %last step %step` */
function printRange({ fields, body }: Operation<Range>, printer: Printer): string {
  const start = printAssignments(printer, body.arguments, [fields.lowerBound]);
  return `${start} to ${printer.value(fields.upperBound)} step ${printer.value(fields.step)}`;
}

function parseRange(parser: Parser, fields: Partial<Range>): string {
  const { name, value: lowerBound } = parseAssignment(parser);
  const [upperBound, step] = ["to", "step"].map((keyword) => {
    parser.expect(keyword);
    return parser.value();
  });
  parser.typed([lowerBound, upperBound, step], [index, index, index]);
  Object.assign(fields, { lowerBound, upperBound, step });
  return name;
}

/** `iter_args(%x = %first) -> (types)`, of which either half may be missing. */
function parseCarried(parser: Parser): { names: string[]; initArgs: Value[]; types: Type[] } {
  const carried = parser.accept("iter_args") ? parser.delimited("(", ")", () => parseAssignment(parser)) : [];
  const initArgs = carried.map(({ value }) => value);
  const types = parser.accept("->") ? parser.resultTypes() : [];
  parser.typed(initArgs, types.slice(Math.max(types.length - initArgs.length, 0)));
  return { names: carried.map(({ name }) => name), initArgs, types };
}

function printBody(op: Operation, shown: readonly string[], printer: Printer): string {
  const attributes = printer.attributeDictionary(op, shown);
  return `${attributes && ` attributes ${attributes}`} ${printer.region(op.regions[0], { entryArguments: false })}`;
}

export const DoLoopOp = defineOp("fir.do_loop", {
  summary: "A loop that includes its upper bound. With `finalValue`, its first result is the index after the loop.",
  operands: { ...range, reduceOperands: many, initArgs: many },
  properties: {
    unordered: flag,
    finalValue: flag,
    reduceAttrs: optional(arrayOf(attributeOf(ReduceAttr))),
    loopAnnotation: optional(anyAttribute),
  },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["loop", "singleBlock"],
  implicitTerminator: "fir.result",
  inferResults: ({ finalValue, initArgs = [] }) => [...(finalValue ? [index] : []), ...typesOf(initArgs)],
  format: {
    print(op, printer) {
      const { unordered, finalValue, reduceOperands, reduceAttrs = [], initArgs } = op.fields;
      let text = ` ${printRange(op, printer)}${unordered ? " unordered" : ""}`;
      if (reduceOperands.length > 0) {
        const items = reduceOperands.map(
          (value, at) => `${printer.attribute(ReduceAttr.get(reduceAttrs[at]))} -> ${printer.typedValues([value])}`,
        );
        text += ` reduce(${items.join(", ")})`;
      }
      const types = printer.types(typesOf(op.results));
      if (initArgs.length > 0) {
        text += ` iter_args(${printAssignments(printer, op.body.arguments.slice(1), initArgs)}) -> (${types})`;
      } else if (finalValue) {
        text += ` -> ${types}`;
      }
      return text + printBody(op.untyped, ["unordered", "finalValue", "reduceAttrs"], printer);
    },
    parse(parser, state) {
      const counter = parseRange(parser, state.fields);
      const unordered = parser.accept("unordered");
      if (parser.accept("reduce")) {
        const items = parser.delimited("(", ")", () => {
          const operator = attributeOf(ReduceAttr).inline!.parse(parser);
          parser.expect("->");
          return { operator, value: parser.typedValue() };
        });
        const reduceAttrs = items.map(({ operator }) => operator);
        Object.assign(state.fields, { reduceAttrs, reduceOperands: items.map(({ value }) => value) });
      }
      const { names, initArgs, types } = parseCarried(parser);
      Object.assign(state.fields, { unordered, initArgs, finalValue: types.length > initArgs.length });
      state.resultTypes = types;
      parser.attributeDictionary(state, "attributes");
      state.regions[0] = parser.region([{ name: counter, type: index }, ...declareLike(names, initArgs)]);
    },
  },
});

export const IterWhileOp = defineOp("fir.iterate_while", {
  summary: "A counted loop that also ends once its condition is false.",
  operands: { ...range, iterateIn: i1, initArgs: many },
  properties: { finalValue: flag },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["loop", "singleBlock"],
  inferResults: ({ finalValue, initArgs = [] }) => [...(finalValue ? [index] : []), i1, ...typesOf(initArgs)],
  format: {
    print(op, printer) {
      const { iterateIn, initArgs, finalValue } = op.fields;
      const [, going, ...carried] = op.body.arguments;
      let text = ` (${printRange(op, printer)}) and (${printAssignments(printer, [going], [iterateIn])})`;
      if (initArgs.length > 0) text += ` iter_args(${printAssignments(printer, carried, initArgs)})`;
      const types = printer.types(typesOf(finalValue ? op.results : initArgs));
      return text + spaced(types && `-> (${types})`) + printBody(op.untyped, ["finalValue"], printer);
    },
    parse(parser, state) {
      const counter = parser.between("(", ")", () => parseRange(parser, state.fields));
      parser.expect("and");
      const going = parser.between("(", ")", () => parseAssignment(parser));
      parser.typed([going.value], [i1]);
      const { names, initArgs, types } = parseCarried(parser);
      const finalValue = types.length > initArgs.length;
      Object.assign(state.fields, { iterateIn: going.value, initArgs, finalValue });
      state.resultTypes = finalValue ? types : [i1, ...types];
      parser.attributeDictionary(state, "attributes");
      const rest = declareLike([going.name, ...names], [going.value, ...initArgs]);
      state.regions[0] = parser.region([{ name: counter, type: index }, ...rest]);
    },
  },
});
