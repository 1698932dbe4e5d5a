/** FIR's globals, type tables and calls. */
import { anyType, defineOp, optional } from "../../ir/definition.ts";
import { callTarget } from "../../ir/functions.ts";
import { symbolName } from "../../ir/literals.ts";
import { typesOf } from "../../ir/operation.ts";
import {
  anyAttribute,
  asKeyword,
  attributeOf,
  denseInt64s,
  flag,
  int32,
  int64,
  string,
  symbol,
  symbolDefinition,
  type,
} from "../../ir/properties.ts";
import { FunctionType } from "../../ir/types.ts";
import { fastmath } from "../arith.ts";
import { InlineAttr, ProcedureFlagsAttr } from "./attributes.ts";
import { anyBox, many } from "./syntax.ts";

const linkages = ["common", "internal", "linkonce", "linkonce_odr", "weak"] as const;
export type Linkage = (typeof linkages)[number];

export const GlobalOp = defineOp("fir.global", {
  summary: "A variable with static storage. `symref` repeats its name; `initVal` or the region gives its first value.",
  properties: {
    sym_name: symbolDefinition,
    symref: symbol,
    type,
    initVal: optional(anyAttribute),
    constant: flag,
    target: flag,
    linkName: optional(asKeyword<string>(string, linkages)),
    alignment: optional(int64),
  },
  regions: ["region"],
  traits: ["symbol", "global", "isolated"],
  roles: { initializer: "initVal" },
  format:
    "{{$linkName}} custom(name){{($initVal)}} attr-dict {{constant $constant}} {{target $target}} : $type {{$region}}",
  custom: {
    name: {
      fields: ["sym_name", "symref"],
      print: ({ fields }) => symbolName(fields.sym_name),
      parse(parser, { fields }) {
        const name = parser.symbol();
        Object.assign(fields, { sym_name: name, symref: name });
      },
    },
  },
});

export const HasValueOp = defineOp("fir.has_value", {
  summary: "Gives a global its first value.",
  operands: { resval: anyType },
  traits: ["terminator"],
  format: "$resval attr-dict : type($resval)",
});

export const TypeInfoOp = defineOp("fir.type_info", {
  summary: "Facts about a derived type: its parent, bindings and components, and what the runtime need not do for it.",
  properties: {
    sym_name: symbolDefinition,
    type,
    parent_type: optional(type),
    abstract: flag,
    no_init: flag,
    no_destroy: flag,
    no_final: flag,
  },
  regions: ["dispatch_table", "component_info"],
  traits: ["symbol", "isolated"],
  implicitTerminator: "fir.end",
  format:
    "$sym_name {{abstract $abstract}} {{noinit $no_init}} {{nodestroy $no_destroy}} {{nofinal $no_final}} " +
    "{{extends $parent_type}} attr-dict : $type {{dispatch_table $dispatch_table}} {{component_info $component_info}}",
});

export const DTEntryOp = defineOp("fir.dt_entry", {
  summary: "A type-bound procedure.",
  properties: { method: string, proc: symbol, deferred: flag },
  format: "$method, $proc {{deferred $deferred}}",
});

const bracketed: typeof denseInt64s = {
  ...denseInt64s,
  inline: {
    print: (numbers) => `[${numbers.join(", ")}]`,
    parse: (parser) => parser.delimited("[", "]", () => parser.integer()),
  },
};

export const DTComponentOp = defineOp("fir.dt_component", {
  summary: "A component's lower bounds and default value.",
  properties: {
    name: string,
    lower_bounds: optional(bracketed),
    init_val: optional(symbol),
  },
  format: "$name {{lbs $lower_bounds}} {{init $init_val}} attr-dict",
});

export const UseStmtOp = defineOp("fir.use_stmt", {
  summary: "Records a `use` statement for the debugger.",
  properties: { module_name: string, only_symbols: optional(anyAttribute), renames: optional(anyAttribute) },
  format: "$module_name {{only_symbols[$only_symbols]}} {{renames[$renames]}} attr-dict",
});

const callProperties = {
  arg_attrs: optional(anyAttribute),
  res_attrs: optional(anyAttribute),
  procedure_attrs: optional(attributeOf(ProcedureFlagsAttr)),
};

export const CallOp = defineOp("fir.call", {
  summary: "Calls `callee`, or without one the first operand.",
  operands: { args: many },
  properties: { callee: optional(symbol), ...callProperties, inline_attr: optional(attributeOf(InlineAttr)), fastmath },
  results: { results: many },
  roles: { callee: "callee" },
  inferResults: () => [],
  verify: ({ fields: { callee, args } }, report) =>
    void (callee === undefined && args.length === 0 && report("must have a callee")),
  format: "custom(call) {{proc_attrs$procedure_attrs}} {{fastmath$fastmath}} attr-dict : custom(signature)",
  custom: {
    call: callTarget(),
    signature: {
      print: ({ fields: { callee, args }, results }, printer) =>
        printer.signature(typesOf(callee === undefined ? args.slice(1) : args), typesOf(results)),
      parse(parser, state) {
        const { inputs, results } = parser.signature();
        const target = state.fields.callee === undefined ? [FunctionType.get({ inputs, results })] : [];
        parser.typed(state.fields.args ?? [], [...target, ...inputs]);
        state.resultTypes = [...results];
      },
    },
  },
});

export const DispatchOp = defineOp("fir.dispatch", {
  summary: "Calls a type-bound procedure of an object's dynamic type.",
  operands: { object: anyBox, args: many },
  properties: { method: string, pass_arg_pos: optional(int32), ...callProperties },
  results: { results: many },
  inferResults: () => [],
  format:
    "$method($object : type($object)) {{($args : type($args))}} {{-> type($results)}} " +
    "{{proc_attrs $procedure_attrs}} attr-dict",
});
