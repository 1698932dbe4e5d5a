/** FIR's ops for `do concurrent` and its locality specifiers. */
import { defineOp, optional } from "../../ir/definition.ts";
import { symbolName } from "../../ir/literals.ts";
import { typesOf, type Value } from "../../ir/operation.ts";
import {
  anyAttribute,
  arrayOf,
  attributeOf,
  denseBools,
  inlineOf,
  symbol,
  symbolDefinition,
  type,
} from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { after, assignedArguments, assignedValues, loopNest, type Assignment } from "../syntax.ts";
import { LocalityAttr, ReduceAttr } from "./attributes.ts";
import { many } from "./syntax.ts";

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
  traits: ["singleBlock", "transparent"],
  format: "$region attr-dict",
});

const operator = attributeOf(ReduceAttr);

/** `keyword(prefix %outer -> %inner, ... : types)`, if it comes next. */
function parseLocals(parser: Parser, keyword: string, readPrefix: () => void): Assignment[] {
  if (!parser.accept(keyword)) return [];
  return parser.between("(", ")", () => {
    const locals = parser.list(() => {
      readPrefix();
      return { value: parser.value(), name: after(parser, "->", () => parser.argumentName()) };
    });
    const types = after(parser, ":", () => parser.list(() => parser.type()));
    parser.typed(assignedValues(locals), types);
    return locals;
  });
}

export const DoConcurrentLoopOp = defineOp("fir.do_concurrent.loop", {
  summary: "A nest of loops whose iterations may run in any order.",
  operands: { ...loopNest.operands, local_vars: many, reduce_vars: many },
  properties: {
    loopAnnotation: optional(anyAttribute),
    local_syms: optional(arrayOf(symbol)),
    reduce_byref: optional(denseBools),
    reduce_syms: optional(arrayOf(symbol)),
    reduce_attrs: optional(arrayOf(operator)),
  },
  regions: ["region"],
  traits: ["terminator", "loop", "noTerminator"],
  format: `${loopNest.format} custom(body) attr-dict`,
  custom: {
    counters: loopNest.counters(),
    body: {
      fields: ["local_syms", "reduce_byref", "reduce_syms", "reduce_attrs"],
      print({ fields, body, regions }, printer) {
        let next = fields.step.length;
        const list = (keyword: string, values: readonly Value[], prefix: (at: number) => string): string => {
          const items = values.map(
            (value, at) => `${prefix(at)} ${printer.value(value)} -> ${printer.value(body.arguments[next++])}`,
          );
          return items.length > 0 ? `${keyword}(${items.join(", ")} : ${printer.types(typesOf(values))}) ` : "";
        };
        const { local_syms = [], reduce_syms = [], reduce_attrs = [] } = fields;
        const locals = list("local", fields.local_vars, (at) => symbolName(local_syms[at]));
        const reductions = list("reduce", fields.reduce_vars, (at) => {
          const reduction = printer.attribute(ReduceAttr.get(reduce_attrs[at]));
          return `${fields.reduce_byref?.[at] ? "byref " : ""}${symbolName(reduce_syms[at])} ${reduction}`;
        });
        return locals + reductions + printer.region(regions[0], { entryArguments: false });
      },
      parse(parser, { fields, regions, entryArguments = [] }) {
        const local_syms: string[] = [];
        const reduce: { reduce_byref: boolean[]; reduce_syms: string[]; reduce_attrs: string[] } = {
          reduce_byref: [],
          reduce_syms: [],
          reduce_attrs: [],
        };
        const locals = parseLocals(parser, "local", () => local_syms.push(parser.symbol()));
        const reductions = parseLocals(parser, "reduce", () => {
          reduce.reduce_byref.push(parser.accept("byref"));
          reduce.reduce_syms.push(parser.symbol());
          reduce.reduce_attrs.push(inlineOf(operator).parse(parser));
        });
        Object.assign(fields, { local_vars: assignedValues(locals), reduce_vars: assignedValues(reductions) });
        Object.assign(fields, locals.length > 0 && { local_syms }, reductions.length > 0 && reduce);
        regions[0] = parser.region([...entryArguments, ...assignedArguments([...locals, ...reductions])]);
      },
    },
  },
  verify({ fields, regions }, report) {
    const { local_vars, reduce_vars, local_syms = [], reduce_syms = [], reduce_attrs = [] } = fields;
    const fault = loopNest.fault(fields, regions[0], [...local_vars, ...reduce_vars]);
    const named =
      local_syms.length === local_vars.length &&
      [reduce_syms, reduce_attrs].every(({ length }) => length === reduce_vars.length);
    if (fault || !named)
      report(fault ?? "expects a symbol for each local and reduction variable, and an operator for each reduction");
  },
});
