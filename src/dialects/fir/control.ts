/** FIR's structured control flow. */
import { anyType, defineOp, haveTypes, optional, variadic, type Report } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { typesOf, type Operation, type Value } from "../../ir/operation.ts";
import { anyAttribute, arrayOf, attributeOf, flag, inlineOf } from "../../ir/properties.ts";
import type { ArgumentDeclaration, Parser, Printer } from "../../ir/syntax.ts";
import { i1, index } from "../../ir/types.ts";
import {
  arrowResults,
  assignedArguments,
  assignedValues,
  parseAssignment,
  parseAssignments,
  parseRange,
  printAssignments,
  printRange,
  spaced,
  takes,
  type Assignment,
} from "../syntax.ts";
import { ReduceAttr } from "./attributes.ts";
import { many } from "./syntax.ts";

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
  traits: ["terminator", "unreachable"],
  format: "attr-dict",
});

export const IfOp = defineOp("fir.if", {
  summary: "Runs one of two regions. The second may be empty if there are no results.",
  operands: { condition: i1 },
  results: { results: many },
  regions: ["thenRegion", "elseRegion"],
  traits: ["singleBlock", "conditional"],
  implicitTerminator: "fir.result",
  inferResults: () => [],
  format: "$condition custom(results) $thenRegion {{else $elseRegion}} attr-dict",
  custom: { results: arrowResults(true) },
});

const range = { lowerBound: index, upperBound: index, step: index };

function parseIndexRange(parser: Parser, fields: Parameters<typeof parseRange>[1]): ArgumentDeclaration {
  const [name, values] = parseRange(parser, fields);
  parser.typed(values, [index, index, index]);
  return { name, type: index };
}

/** `iter_args(%x = %first) -> (types)`, of which either half may be missing. */
function parseCarried(parser: Parser): { carried: Assignment[]; initArgs: Value[]; types: Type[] } {
  const carried = parser.accept("iter_args") ? parseAssignments(parser) : [];
  const initArgs = assignedValues(carried);
  const types = parser.accept("->") ? parser.resultTypes() : [];
  parser.typed(initArgs, types.slice(Math.max(types.length - initArgs.length, 0)));
  return { carried, initArgs, types };
}

/**
 * Verifies a loop. `given` holds the initial values of the block's arguments. The first of those, the counter, is a
 * result only with `finalValue`.
 */
function verifyLoop(op: Operation<{ finalValue: boolean }>, given: readonly Value[], report: Report): void {
  if (!takes(op.regions[0], given))
    report("expects its block to take the induction variable and the loop-carried values");
  else if (!haveTypes(op.results, typesOf(given.slice(op.fields.finalValue ? 0 : 1))))
    report("mismatch in number or types of loop-carried values and defined values");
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
      let text = ` ${printRange(printer, op.body.arguments[0], op.fields)}${unordered ? " unordered" : ""}`;
      if (reduceOperands.length > 0) {
        const items = reduceOperands.map(
          (value, at) => `${printer.attribute(ReduceAttr.get(reduceAttrs[at]))} -> ${printer.typedValues([value])}`,
        );
        text += ` reduce(${items.join(", ")})`;
      }
      const types = printer.types(typesOf(op.results));
      if (initArgs.length > 0) {
        text += ` iter_args${printAssignments(printer, op.body.arguments.slice(1), initArgs)} -> (${types})`;
      } else if (finalValue) {
        text += ` -> ${types}`;
      }
      return text + printBody(op.untyped, ["unordered", "finalValue", "reduceAttrs"], printer);
    },
    parse(parser, state) {
      const counter = parseIndexRange(parser, state.fields);
      const unordered = parser.accept("unordered");
      if (parser.accept("reduce")) {
        const items = parser.delimited("(", ")", () => {
          const operator = inlineOf(attributeOf(ReduceAttr)).parse(parser);
          parser.expect("->");
          return { operator, value: parser.typedValue() };
        });
        const reduceAttrs = items.map(({ operator }) => operator);
        Object.assign(state.fields, { reduceAttrs, reduceOperands: items.map(({ value }) => value) });
      }
      const { carried, initArgs, types } = parseCarried(parser);
      Object.assign(state.fields, { unordered, initArgs, finalValue: types.length > initArgs.length });
      state.resultTypes = types;
      parser.attributeDictionary(state, "attributes");
      state.regions[0] = parser.region([counter, ...assignedArguments(carried)]);
    },
  },
  verify(op, report) {
    const { lowerBound, initArgs, reduceOperands, reduceAttrs = [] } = op.fields;
    if (reduceOperands.length !== reduceAttrs.length)
      report("mismatch in number of reduction variables and reduction attributes");
    else verifyLoop(op, [lowerBound, ...initArgs], report);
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
      let text = ` (${printRange(printer, op.body.arguments[0], op.fields)}) and ${printAssignments(printer, [going], [iterateIn])}`;
      if (initArgs.length > 0) text += ` iter_args${printAssignments(printer, carried, initArgs)}`;
      const types = printer.types(typesOf(finalValue ? op.results : initArgs));
      return text + spaced(types && `-> (${types})`) + printBody(op.untyped, ["finalValue"], printer);
    },
    parse(parser, state) {
      const counter = parser.between("(", ")", () => parseIndexRange(parser, state.fields));
      parser.expect("and");
      const going = parser.between("(", ")", () => parseAssignment(parser));
      parser.typed([going.value], [i1]);
      const { carried, initArgs, types } = parseCarried(parser);
      const finalValue = types.length > initArgs.length;
      Object.assign(state.fields, { iterateIn: going.value, initArgs, finalValue });
      state.resultTypes = finalValue ? types : [i1, ...types];
      parser.attributeDictionary(state, "attributes");
      state.regions[0] = parser.region([counter, ...assignedArguments([going, ...carried])]);
    },
  },
  verify: (op, report) => verifyLoop(op, [op.fields.lowerBound, op.fields.iterateIn, ...op.fields.initArgs], report),
});
