/** The caller's side of the calling convention. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { InitialOf, OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import type { Passing } from "./convention.ts";
import type { Lowering } from "./lowering.ts";
import { gather, joinPieces, reload, signatureOf, spill, splitPieces, takeApart } from "./signature.ts";
import type { CirSignature, Signature } from "./signature.ts";

/** Copies an argument to memory that is aligned to at least 8 bytes and that the callee may change. */
function ownCopy(lowering: Lowering, value: Value): Value {
  if (!cir.isAggregate(value.type)) return spill(lowering, value);
  const copy = lowering.temporary(value.type);
  lowering.copy(copy, value, value.type);
  return copy;
}

function operandsFor(lowering: Lowering, value: Value, passing: Passing): Value[] {
  switch (passing.kind) {
    case "direct":
      return [value];
    case "pieces":
      return takeApart(lowering, value, passing.pieces);
    case "array":
      return [joinPieces(lowering.builder, takeApart(lowering, value, passing.pieces), passing)];
    case "memory":
      // `byval` copies it, and promises that the caller's memory is aligned as the stack slot is.
      return [cir.alignmentOf(value.type) >= 8 ? spill(lowering, value) : ownCopy(lowering, value)];
    case "reference":
      return [ownCopy(lowering, value)];
  }
}

/** Passes CIR values to the call that `call` makes, and gives its result as a value of the CIR type. */
export function callWithConvention(
  lowering: Lowering,
  values: readonly Value[],
  { result: resultType, sret }: Pick<CirSignature, "result" | "sret">,
  call: (lowered: { result: Type; operands: Value[]; signature: Signature }) => Value | undefined,
): Value | undefined {
  const inputs = values.map((value) => value.type);
  const signature = signatureOf(lowering.convention, { inputs, result: resultType, sret });
  const { returned, passings } = signature;
  const slot = resultType && returned?.kind === "memory" ? lowering.temporary(resultType) : undefined;
  const operands = slot ? [slot] : [];
  passings.forEach((passing, at) => operands.push(...operandsFor(lowering, values[at], passing)));
  const container = call({ result: signature.result, operands, signature });
  if (sret) return values[0];
  if (!resultType || !returned || returned.kind === "direct") return container;
  const { pieces } = returned;
  let parts = container ? [container] : [];
  if (container && pieces.length > 1) parts = splitPieces(lowering.builder, container, pieces);
  return reload(lowering, slot ?? gather(lowering, parts, pieces, resultType), resultType);
}

function invoke(
  lowering: Lowering,
  fields: InitialOf<typeof llvm.CallOp>,
  results: Type[],
  label: string,
): OpOf<typeof llvm.InvokeOp> {
  const { builder, labels } = lowering;
  const successors = {
    normalDest: new Block(),
    unwindDest: labels.target(lowering.function?.name ?? "", label, builder),
  };
  const op = builder.create(llvm.InvokeOp, { ...fields, ...successors }, results);
  lowering.start(successors.normalDest);
  return op;
}

export function lowerCall(op: OpOf<typeof cir.CallOp>, lowering: Lowering): void {
  const { callee, args, unwind, sret } = op.fields;
  const prototype = callee === undefined ? cir.pointedPrototype(args[0].type) : lowering.prototypes.get(callee);
  if (!prototype) return lowering.error(op, "this call names no CIR function");
  const values = callee === undefined ? args.slice(1) : args;
  const isAlias = callee !== undefined && lowering.aliases.has(callee);
  const target = isAlias ? lowering.builder.value(llvm.AddressOfOp, { global_name: callee }) : (callee ?? args[0]);
  const written = { ...prototype, sret };
  const value = callWithConvention(lowering, values, written, ({ result, operands, signature }) => {
    const fixed = prototype.variadic ? signatureOf(lowering.convention, written) : undefined;
    const fields = {
      callee: typeof target === "string" ? target : undefined,
      callee_operands: typeof target === "string" ? operands : [target, ...operands],
      var_callee_type: fixed && llvm.functionType(fixed.result, fixed.inputs, true),
      arg_attrs: signature.arg_attrs,
      res_attrs: signature.res_attrs,
    };
    const results = result === llvm.voidType ? [] : [result];
    const call =
      unwind === undefined
        ? lowering.builder.create(llvm.CallOp, fields, results)
        : invoke(lowering, fields, results, unwind);
    call.attributes = op.attributes;
    return call.results[0];
  });
  lowering.replace(op, ...(value ? [value] : []));
}
