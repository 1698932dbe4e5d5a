/** FIR's ops for `do concurrent` and its locality specifiers. */
import { defineOp, optional, variadic } from "../../ir/definition.ts";
import { symbolName } from "../../ir/literals.ts";
import type { Value } from "../../ir/operation.ts";
import { anyAttribute, arrayOf, attributeOf, denseBools, symbol, symbolDefinition, type } from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { index } from "../../ir/types.ts";
import { LocalityAttr, ReduceAttr } from "./attributes.ts";
import { declareLike, many, spaced } from "./syntax.ts";

export const YieldOp = defineOp("fir.yield", {
  summary: "Ends a region of `fir.local` or `fir.declare_reduction`.",
  operands: { results: many },
  traits: ["terminator", "pure"],
  format: "{{($results : type($results))}} attr-dict",
});

export const LocalitySpecifierOp = defineOp("fir.local", {
  summary: "How to make, fill and drop an iteration's copy of a variable.",
  properties: { sym_name: symbolDefinition, type, locality_specifier_type: attributeOf(LocalityAttr) },
  regions: ["init_region", "copy_region", "dealloc_region"],
  traits: ["symbol", "isolated"],
  format:
    "$locality_specifier_type $sym_name : $type {{init $init_region}} {{copy $copy_region}} " +
    "{{dealloc $dealloc_region}} attr-dict",
});

export const DeclareReductionOp = defineOp("fir.declare_reduction", {
  summary: "How to start and combine the copies of a reduction variable.",
  properties: { sym_name: symbolDefinition, type, byref_element_type: optional(type) },
  regions: ["alloc", "initializer", "reduction", "atomicReduction", "cleanup", "dataPtrPtr"],
  traits: ["symbol", "isolated"],
  format:
    "$sym_name : $type attr-dict-with-keyword {{alloc $alloc}} init $initializer combiner $reduction " +
    "{{atomic $atomicReduction}} {{cleanup $cleanup}} {{data_ptr_ptr $dataPtrPtr}}",
});

export const DoConcurrentOp = defineOp("fir.do_concurrent", {
  summary: "Holds a concurrent loop and the memory of its indices.",
  regions: ["region"],
  traits: ["singleBlock"],
  format: "$region attr-dict",
});

const operator = attributeOf(ReduceAttr);

/** `keyword(prefix %outer -> %inner, ... : types)`. Gives the values and the arguments' names. */
function parseLocals(parser: Parser, keyword: string, readPrefix: () => void): [Value[], string[]] {
  if (!parser.accept(keyword)) return [[], []];
  return parser.between("(", ")", () => {
    const names: string[] = [];
    const values = parser.list(() => {
      readPrefix();
      const value = parser.value();
      parser.expect("->");
      names.push(parser.argumentName());
      return value;
    });
    parser.expect(":");
    parser.typed(
      values,
      parser.list(() => parser.type()),
    );
    return [values, names];
  });
}

const shownProperties = ["local_syms", "reduce_byref", "reduce_syms", "reduce_attrs"];

export const DoConcurrentLoopOp = defineOp("fir.do_concurrent.loop", {
  summary: "A nest of loops whose iterations may run in any order.",
  operands: {
    lowerBound: variadic(index),
    upperBound: variadic(index),
    step: variadic(index),
    local_vars: many,
    reduce_vars: many,
  },
  properties: {
    loopAnnotation: optional(anyAttribute),
    local_syms: optional(arrayOf(symbol)),
    reduce_byref: optional(denseBools),
    reduce_syms: optional(arrayOf(symbol)),
    reduce_attrs: optional(arrayOf(operator)),
  },
  regions: ["region"],
  traits: ["terminator", "loop", "noTerminator"],
  format: {
    print(op, printer) {
      const { fields } = op;
      const pending = [...op.body.arguments];
      const locals = (keyword: string, values: readonly Value[], prefix: (at: number) => string): string => {
        const items = values.map(
          (value, at) => `${prefix(at)} ${printer.value(value)} -> ${printer.value(pending.shift()!)}`,
        );
        return items.length > 0
          ? ` ${keyword}(${items.join(", ")} : ${printer.types(values.map((value) => value.type))})`
          : "";
      };
      const lists = [pending.splice(0, fields.step.length), fields.lowerBound, fields.upperBound, fields.step];
      const [counters, first, last, step] = lists.map((values) => `(${printer.values(values)})`);
      let text = ` ${counters} = ${first} to ${last} step ${step}`;
      text += locals("local", fields.local_vars, (at) => symbolName(fields.local_syms![at]));
      text += locals("reduce", fields.reduce_vars, (at) => {
        const reduction = printer.attribute(ReduceAttr.get(fields.reduce_attrs![at]));
        return `${fields.reduce_byref?.[at] ? "byref " : ""}${symbolName(fields.reduce_syms![at])} ${reduction}`;
      });
      text += ` ${printer.region(op.regions[0], { entryArguments: false })}`;
      return text + spaced(printer.attributeDictionary(op.untyped, shownProperties));
    },
    parse(parser, state) {
      const counters = parser.delimited("(", ")", () => ({ name: parser.argumentName(), type: index }));
      const [lowerBound, upperBound, step] = ["=", "to", "step"].map((token) => {
        parser.expect(token);
        const values = parser.between("(", ")", () => parser.values());
        parser.typed(
          values,
          counters.map(() => index),
        );
        return values;
      });
      const local_syms: string[] = [];
      const reduce = { reduce_byref: [] as boolean[], reduce_syms: [] as string[], reduce_attrs: [] as string[] };
      const [local_vars, localNames] = parseLocals(parser, "local", () => local_syms.push(parser.symbol()));
      const [reduce_vars, reduceNames] = parseLocals(parser, "reduce", () => {
        reduce.reduce_byref.push(parser.accept("byref"));
        reduce.reduce_syms.push(parser.symbol());
        reduce.reduce_attrs.push(operator.inline!.parse(parser));
      });
      Object.assign(state.fields, { lowerBound, upperBound, step, local_vars, reduce_vars });
      Object.assign(state.fields, local_vars.length > 0 && { local_syms }, reduce_vars.length > 0 && reduce);
      const locals = declareLike([...localNames, ...reduceNames], [...local_vars, ...reduce_vars]);
      state.regions[0] = parser.region([...counters, ...locals]);
      parser.attributeDictionary(state);
    },
  },
});
