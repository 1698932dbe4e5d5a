/** The `func` dialect: functions and calls. */
import type { Builder } from "../ir/builder.ts";
import { anyType, defineOp, haveTypes, variadic, type OpOf, type Report } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import { functionProperties, functionSyntax, signatureAttributes, verifyEntryBlock } from "../ir/functions.ts";
import type { Operation, Value } from "../ir/operation.ts";
import { flag, symbol, type, type Codec } from "../ir/properties.ts";
import { FunctionType, type Signature } from "../ir/types.ts";

/** A property that is a builtin function type: its `params` are the signature. */
export const functionType: Codec<Type<Signature>> = {
  description: "type attribute of function type",
  toAttribute: type.toAttribute,
  fromAttribute(attribute) {
    const given = type.fromAttribute(attribute);
    return given?.is(FunctionType) ? given : undefined;
  },
};

export const FuncOp = defineOp("func.func", {
  summary: "Defines a function, or declares one if it has no body.",
  properties: { ...functionProperties, function_type: functionType, no_inline: flag },
  regions: ["body"],
  traits: ["function", "symbol", "isolated"],
  defaultDialect: "func",
  format: functionSyntax(),
  verify(op, report) {
    const { function_type, sym_visibility = "public" } = op.fields;
    if (!op.body && sym_visibility === "public") report("symbol declaration cannot have public visibility");
    verifyEntryBlock(op.untyped, function_type.params.inputs, report);
  },
});

export const ReturnOp = defineOp("func.return", {
  summary: "Leaves a function, with its results.",
  operands: { operands: variadic(anyType) },
  traits: ["terminator", "return"],
  format: "attr-dict {{$operands : type($operands)}}",
  verify({ parent, operands }, report) {
    if (!parent?.is(FuncOp)) return report("expects parent op 'func.func'");
    const { function_type, sym_name } = parent.fields;
    const { results } = function_type.params;
    if (operands.length !== results.length) {
      report(`has ${operands.length} operands, but enclosing function (@${sym_name}) returns ${results.length}`);
    } else if (!haveTypes(operands, results)) {
      report(`has operands whose types don't match the result types of function @${sym_name}`);
    }
  },
});

function verifyCall(operands: readonly Value[], call: Operation<unknown>, callee: Signature, report: Report): void {
  if (operands.length !== callee.inputs.length) report("incorrect number of operands for callee");
  else if (!haveTypes(operands, callee.inputs)) report("operand type mismatch");
  else if (call.results.length !== callee.results.length) report("incorrect number of results for callee");
  else if (!haveTypes(call.results, callee.results)) report("result type mismatch");
}

export const CallOp = defineOp("func.call", {
  summary: "Calls a function by name.",
  operands: { operands: variadic(anyType) },
  properties: { callee: symbol, ...signatureAttributes, no_inline: flag },
  results: { results: variadic(anyType) },
  roles: { callee: "callee" },
  format: "$callee($operands) attr-dict : signature()",
  verify(op, report, symbols) {
    const callee = symbols(op.fields.callee);
    if (!callee?.is(FuncOp)) return report(`'${op.fields.callee}' does not reference a valid function`);
    verifyCall(op.operands, op, callee.fields.function_type.params, report);
  },
});

export const CallIndirectOp = defineOp("func.call_indirect", {
  summary: "Calls a function value.",
  operands: {
    callee: { description: "function type", test: (given: Type) => given.is(FunctionType) },
    callee_operands: variadic(anyType),
  },
  properties: signatureAttributes,
  results: { results: variadic(anyType) },
  format: "$callee($callee_operands) attr-dict : type($callee)",
  inferResults: ({ callee }) => callee.type.as(FunctionType)?.results ?? [],
  verify: (op, report) => verifyCall(op.fields.callee_operands, op, op.fields.callee.type.cast(FunctionType), report),
});

export const ConstantOp = defineOp("func.constant", {
  summary: "A function as a value.",
  properties: { value: symbol },
  results: { result: anyType },
  traits: ["pure"],
  roles: { addressOf: "value" },
  format: "attr-dict $value : type($result)",
  resultName: () => "f",
  verify({ fields, result }, report, symbols) {
    const target = symbols(fields.value);
    if (!target?.is(FuncOp)) report(`reference to undefined function '${fields.value}'`);
    else if (target.fields.function_type !== result.type) report("reference to function with mismatched type");
  },
});

/** Creates a private declaration. Filling its region turns it into a definition. */
export function declareFunction(builder: Builder, name: string, signature: Signature): OpOf<typeof FuncOp> {
  return builder.create(FuncOp, {
    sym_name: name,
    function_type: FunctionType.get(signature),
    sym_visibility: "private",
  });
}
