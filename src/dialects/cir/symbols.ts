/** Functions, globals and calls. */
import { anyType, defineOp, haveTypes, optional, variadic } from "../../ir/definition.ts";
import { untypedState } from "../../ir/fields.ts";
import {
  callTarget,
  functionProperties,
  parseFunctionTail,
  parseSignature,
  printFunctionTail,
  printSignature,
  verifyEntryBlock,
} from "../../ir/functions.ts";
import type { Type } from "../../ir/entity.ts";
import { symbolName } from "../../ir/literals.ts";
import type { Operation } from "../../ir/operation.ts";
import {
  anyAttribute,
  flag,
  int32,
  int64,
  numberedEnum,
  string,
  symbol,
  symbolDefinition,
  type,
  withDefault,
} from "../../ir/properties.ts";
import { constantType } from "./attributes.ts";
import { anyPointer, FunctionType, targetOf, type Prototype } from "./types.ts";

// prettier-ignore
const linkages = [
  "external", "available_externally", "linkonce_odr", "weak", "internal", "cir_private", "extern_weak", "common",
] as const;
export type Linkage = (typeof linkages)[number];
const linkage = numberedEnum(linkages, int32);

const placement = {
  section: optional(string),
  aliasee: optional(symbol),
  alignment: optional(int64),
  global_visibility: optional(numberedEnum(["default", "hidden", "protected"], int32)),
  used: flag,
};

export const FuncOp = defineOp("cir.func", {
  summary:
    "A function, or its declaration. With `sret`, its first argument is the address for its result, which it returns.",
  properties: {
    ...functionProperties,
    ...placement,
    function_type: type,
    linkage: withDefault(linkage, "external"),
    inline_kind: optional(numberedEnum(["no_inline", "always_inline", "inline_hint"], int32)),
    sret: flag,
    lambda: flag,
    noreturn: flag,
    returns_twice: flag,
    global_ctor_priority: optional(int32),
    global_dtor_priority: optional(int32),
  },
  regions: ["body"],
  traits: ["symbol", "function", "isolated"],
  meaning: { isOverridable: ({ linkage }) => linkage === "weak" },
  format: "{{$inline_kind}} {{lambda $lambda}} {{$linkage}} custom(rest)",
  custom: {
    rest: {
      print(op, printer) {
        const { sym_name, sym_visibility, function_type } = op.fields;
        const { inputs, result, variadic } = function_type.cast(FunctionType);
        return (
          (sym_visibility ? `${sym_visibility} ` : "") +
          symbolName(sym_name) +
          printSignature(op.untyped, printer, { inputs, results: result ? [result] : [], variadic }) +
          printFunctionTail(op.untyped, printer, ["inline_kind", "lambda", "linkage", "sym_visibility"])
        );
      },
      parse(parser, state) {
        Object.assign(state.fields, { sym_visibility: parser.acceptOneOf(["private"]), sym_name: parser.symbol() });
        const { inputs, results, variadic = false, declared } = parseSignature(parser, untypedState(state), true);
        if (results.length > 1) parser.fail("a CIR function has at most one result");
        Object.assign(state.fields, { function_type: FunctionType.get({ inputs, result: results[0], variadic }) });
        parseFunctionTail(parser, untypedState(state), declared);
      },
    },
  },
  verify(op, report) {
    const prototype = op.fields.function_type.as(FunctionType);
    if (prototype) verifyEntryBlock(op.untyped, prototype.inputs, report);
    else report("requires 'function_type' to be a CIR function type");
  },
});

export const GlobalOp = defineOp("cir.global", {
  summary: "A variable with static or thread storage. Without a value, it is a declaration.",
  properties: {
    ...placement,
    sym_name: symbolDefinition,
    sym_visibility: optional(string),
    sym_type: type,
    linkage,
    constant: flag,
    tls: flag,
    dso_local: flag,
    initial_value: optional(anyAttribute),
  },
  traits: ["symbol", "global"],
  roles: { initializer: "initial_value" },
  format:
    "{{$sym_visibility}} {{constant $constant}} $linkage {{tls_dyn $tls}} {{dso_local $dso_local}} $sym_name custom(value) attr-dict",
  custom: {
    value: {
      fields: ["sym_type", "initial_value"],
      print: ({ fields: { sym_type, initial_value } }, printer) =>
        initial_value ? `= ${printer.attribute(initial_value)}` : `: ${printer.type(sym_type)}`,
      parse(parser, { fields }) {
        if (parser.accept(":")) return void Object.assign(fields, { sym_type: parser.type() });
        parser.expect("=");
        const initial_value = parser.attribute();
        const sym_type = constantType(initial_value) ?? parser.fail("expected a CIR constant");
        Object.assign(fields, { initial_value, sym_type });
      },
    },
  },
});

export const GetGlobalOp = defineOp("cir.get_global", {
  summary: "The address of a global or function.",
  properties: { name: symbol, tls: flag },
  results: { addr: anyPointer },
  traits: ["pure"],
  roles: { addressOf: "name" },
  format: "{{thread_local $tls}} $name : type($addr) attr-dict",
  verify({ fields }, report, symbols) {
    if (!symbols(fields.name)) report(`'${fields.name}' does not name a global or function`);
  },
});

export const CallOp = defineOp("cir.call", {
  summary:
    "Calls `callee`, or else the first operand. An exception goes to the label `unwind`. `sret` is as in `cir.func`.",
  operands: { args: variadic(anyType) },
  properties: { callee: optional(symbol), unwind: optional(string), sret: flag },
  results: { result: optional(anyType) },
  roles: { callee: "callee" },
  format: "custom(target) attr-dict : signature()",
  custom: {
    target: callTarget(),
  },
  verify({ fields: { callee, args }, results }, report, symbols) {
    const prototype = callee === undefined ? args[0] && pointedPrototype(args[0].type) : prototypeOf(symbols(callee));
    if (!prototype) return report("does not call a CIR function");
    const given = args.slice(callee === undefined ? 1 : 0);
    const fixed = prototype.variadic ? given.slice(0, prototype.inputs.length) : given;
    if (!haveTypes(fixed, prototype.inputs) || results[0]?.type !== prototype.result) {
      report("has types that differ from its callee's");
    }
  },
});

export function prototypeOf(callee: Operation | undefined): Prototype | undefined {
  return callee?.is(FuncOp) ? callee.fields.function_type.as(FunctionType) : undefined;
}

export function pointedPrototype(pointer: Type): Prototype | undefined {
  return anyPointer.test(pointer) ? targetOf(pointer).as(FunctionType) : undefined;
}
