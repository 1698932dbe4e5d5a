/** Calls of functions, of intrinsics and of inline assembly. */
import type * as llvm from "../dialects/llvm/index.ts";
import { ArrayAttr, DictionaryAttr } from "../ir/attributes.ts";
import type { OpOf } from "../ir/definition.ts";
import { listIn } from "../ir/fields.ts";
import { quote } from "../ir/literals.ts";
import type { Operation, Value } from "../ir/operation.ts";
import type { Body } from "./body.ts";
import { words } from "./constants.ts";
import { conventionOf } from "./context.ts";
import { identifier } from "./types.ts";

const resultType = (body: Body, op: Operation<unknown>): string => (op.resultCount > 0 ? body.type(op.result) : "void");

/** Returns the text that follows `call` or `invoke`. */
export function callText(body: Body, op: OpOf<typeof llvm.CallOp> | OpOf<typeof llvm.InvokeOp>): string {
  const { callee, callee_operands: operands, var_callee_type, arg_attrs, res_attrs, CConv, fastmathFlags } = op.fields;
  const { context } = body;
  const target = callee === undefined ? body.name(operands[0]) : `@${identifier(callee)}`;
  const given = callee === undefined ? operands.slice(1) : operands;
  const list = given.map(
    (value, at) => `${body.type(value)} ${context.attributes(arg_attrs?.[at])}${body.name(value)}`,
  );
  const type = var_callee_type ? context.types.of(var_callee_type) : resultType(body, op);
  return `${words(fastmathFlags)}${conventionOf(CConv)}${context.attributes(res_attrs?.[0])}${type} ${target}(${list.join(", ")})`;
}

/** The types of `overloads` end the intrinsic's name. `isVolatile` is its last argument, if it takes one. */
export function intrinsicText(
  body: Body,
  op: Operation,
  name: string,
  overloads: readonly Value[],
  isVolatile?: boolean,
): string {
  const { operands, fields } = op;
  const { types, intrinsics } = body.context;
  const head = `${resultType(body, op)} @${[name, ...overloads.map(({ type }) => types.suffix(type))].join(".")}`;
  const last = (text: string): string[] => (isVolatile === undefined ? [] : [text]);
  intrinsics.add(`declare ${head}(${[...operands.map((value) => body.type(value)), ...last("i1")].join(", ")})`);
  const flags = words(listIn<string>(fields, fields.fastmathFlags ? "fastmathFlags" : "fastmath"));
  return `call ${flags}${head}(${[...operands.map(body.typed), ...last(`i1 ${isVolatile}`)].join(", ")})`;
}

export function assemblyText(body: Body, op: OpOf<typeof llvm.InlineAsmOp>): string {
  const { operands, asm_string, constraints, has_side_effects, is_align_stack, operand_attrs } = op.fields;
  // Without a result, the first dictionary stands for one.
  const dictionaries = operand_attrs?.as(ArrayAttr)?.slice(1 - op.resultCount);
  const list = operands.map(
    (value, at) =>
      `${body.type(value)} ${body.context.attributes(dictionaries?.[at]?.as(DictionaryAttr))}${body.name(value)}`,
  );
  const flags = `${has_side_effects ? "sideeffect " : ""}${is_align_stack ? "alignstack " : ""}`;
  return `call ${resultType(body, op)} asm ${flags}${quote(asm_string)}, ${quote(constraints)}(${list.join(", ")})`;
}

export function assumptionText(body: Body, { fields }: OpOf<typeof llvm.AssumeOp>): string {
  const operands = fields.op_bundle_operands.map(body.typed);
  const bundles = (fields.op_bundle_tags ?? []).map(
    (tag, at) => `${quote(tag)}(${operands.splice(0, fields.op_bundle_sizes[at]).join(", ")})`,
  );
  body.context.intrinsics.add("declare void @llvm.assume(i1)");
  return `call void @llvm.assume(${body.typed(fields.cond)})${bundles.length > 0 ? ` [ ${bundles.join(", ")} ]` : ""}`;
}
