/** Calls of functions, of intrinsics by name, and of inline assembly. */
import { Builder } from "../../ir/builder.ts";
import { anyType, defineOp, haveTypes, optional, variadic, type CustomSyntax } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { functionTypeOf, untypedState, valuesIn } from "../../ir/fields.ts";
import { callTarget, parseSignature, printCallSignature, signatureAttributes } from "../../ir/functions.ts";
import { nameOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { arrayOf, anyAttribute, denseInt32s, flag, string, symbol, type, withDefault } from "../../ir/properties.ts";
import { i1 } from "../../ir/types.ts";
import { properties } from "./attributes.ts";
import { AddressOfOp, FuncOp } from "./symbols.ts";
import { FunctionType, voidType } from "./types.ts";

/** Operand bundles are declared only so that the generic form has their segment. */
const callProperties = {
  ...signatureAttributes,
  fastmathFlags: properties.fastMath,
  op_bundle_sizes: withDefault(denseInt32s, []),
};

interface CallFields {
  readonly callee: string | undefined;
  readonly callee_operands: readonly Value[];
}

function verifyCall(
  { fields: { callee, callee_operands: values }, results }: Operation<CallFields>,
  report: (message: string) => void,
  symbols: (name: string) => Operation | undefined,
): void {
  if (callee === undefined) {
    if (values.length === 0) report("must have a callee");
    return;
  }
  const target = symbols(callee);
  if (!target) return report(`'${callee}' does not reference a symbol in the current scope`);
  const prototype = target.name === "llvm.func" && functionTypeOf(target)?.as(FunctionType);
  if (!prototype) {
    if (target.has("function")) report(`'${callee}' does not reference a valid LLVM function`);
    return;
  }
  const { inputs, variadic, result } = prototype;
  if (!haveTypes(variadic ? values.slice(0, inputs.length) : values, inputs))
    report(`operands do not match the type of '${callee}'`);
  else if (!haveTypes(results, result === voidType ? [] : [result]))
    report(`result does not match the type of '${callee}'`);
}

function callSyntax<F extends CallFields>(): Record<"target" | "types", CustomSyntax<F>> {
  return {
    target: callTarget("callee_operands"),
    types: {
      fields: ["arg_attrs", "res_attrs"],
      print(op, printer) {
        const { callee, callee_operands: values } = op.fields;
        if (callee !== undefined) return printCallSignature(op.untyped, printer, values);
        return `${printer.type(values[0].type)}, ${printCallSignature(op.untyped, printer, values.slice(1))}`;
      },
      parse(parser, state) {
        const pointer = state.fields.callee === undefined ? [parser.type()] : [];
        if (pointer.length > 0) parser.expect(",");
        const { inputs, results } = parseSignature(parser, untypedState(state));
        parser.typed(valuesIn(state.fields, "callee_operands"), [...pointer, ...inputs]);
        state.resultTypes = [...results];
      },
    },
  };
}

const calleeProperties = {
  ...callProperties,
  callee: optional(symbol),
  var_callee_type: optional(type),
  CConv: properties.convention,
};

export const CallOp = defineOp("llvm.call", {
  summary: "Calls `callee`, or else the first operand. `var_callee_type` is the type of a variadic callee.",
  operands: { callee_operands: variadic(anyType), op_bundle_operands: variadic(anyType) },
  properties: { ...calleeProperties, TailCallKind: properties.tailCall },
  results: { result: optional(anyType) },
  roles: { callee: "callee" },
  verify: verifyCall,
  format: "{{$CConv}} {{$TailCallKind}} custom(target) {{vararg($var_callee_type)}} attr-dict : custom(types)",
  custom: callSyntax(),
});

export const InvokeOp = defineOp("llvm.invoke", {
  summary: "A call that goes on at `normalDest`, or with an exception at the landing pad `unwindDest`.",
  operands: {
    callee_operands: variadic(anyType),
    normalDestOperands: variadic(anyType),
    unwindDestOperands: variadic(anyType),
    op_bundle_operands: variadic(anyType),
  },
  properties: calleeProperties,
  results: { result: optional(anyType) },
  successors: { normalDest: "one", unwindDest: "one" },
  successorOperands: (fields) => [fields.normalDestOperands, fields.unwindDestOperands],
  traits: ["terminator"],
  roles: { callee: "callee" },
  verify: verifyCall,
  format:
    "{{$CConv}} custom(target) to $normalDest{{($normalDestOperands : type($normalDestOperands))}} " +
    "unwind $unwindDest{{($unwindDestOperands : type($unwindDestOperands))}} " +
    "{{vararg($var_callee_type)}} attr-dict : custom(types)",
  custom: callSyntax(),
});

/** Emits a call of a function of the given type, by name or through a pointer. Returns its result, if it has one. */
export function call(
  builder: Builder,
  callee: string | Value,
  type: Type,
  values: readonly Value[],
): Value | undefined {
  const { result, variadic } = type.cast(FunctionType);
  const target =
    typeof callee === "string" ? { callee, callee_operands: values } : { callee_operands: [callee, ...values] };
  const fields = { ...target, var_callee_type: variadic ? type : undefined };
  return builder.create(CallOp, fields, result === voidType ? [] : [result]).results[0];
}

/** Calls a library function, declaring it in the module unless `existing` is the module's symbol of that name. */
export function callLibrary(
  builder: Builder,
  module: Operation,
  existing: Operation | undefined,
  [name, type]: readonly [name: string, type: Type],
  values: readonly Value[],
): Value | undefined {
  if (!existing)
    new Builder(module.body, undefined, module.location).create(FuncOp, { sym_name: name, function_type: type });
  const direct = !existing || existing.fields.function_type === type;
  return call(builder, direct ? name : builder.value(AddressOfOp, { global_name: name }), type, values);
}

export const CallIntrinsicOp = defineOp("llvm.call_intrinsic", {
  summary: "Calls any intrinsic by its name.",
  operands: { args: variadic(anyType), op_bundle_operands: variadic(anyType) },
  properties: { ...callProperties, intrin: string },
  results: { results: optional(anyType) },
  meaning: { hasNoEffect: ({ intrin }) => /^llvm\.(?:ct[lt]z|\w+\.with\.overflow)$/.test(intrin) },
  format: "$intrin($args) attr-dict : signature($args)",
});

export const AssumeOp = defineOp("llvm.intr.assume", {
  summary: "Tells the optimiser that a condition holds, and what its operand bundles state.",
  operands: { cond: i1, op_bundle_operands: variadic(anyType) },
  properties: { op_bundle_sizes: denseInt32s, op_bundle_tags: optional(arrayOf(string)) },
  traits: ["inquiry", "transparent"],
});

export const InlineAsmOp = defineOp("llvm.inline_asm", {
  summary: "Runs assembly text.",
  operands: { operands: variadic(anyType) },
  properties: {
    asm_string: string,
    constraints: string,
    has_side_effects: flag,
    is_align_stack: flag,
    tail_call_kind: properties.tailCall,
    operand_attrs: optional(anyAttribute),
  },
  results: { res: optional(anyType) },
  format:
    "{{has_side_effects $has_side_effects}} {{is_align_stack $is_align_stack}} {{operand_attrs = $operand_attrs}} " +
    "attr-dict $asm_string, $constraints $operands : signature()",
});

/** Whether a function of any dialect is only the declaration of one that LLVM itself provides on every target. */
export function declaresIntrinsic(procedure: Operation): boolean {
  return !procedure.body && (nameOf(procedure)?.startsWith("llvm.") ?? false);
}
