/** The callee's side of the calling convention, and the functions that run before and after `main`. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr, StringAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Block, Value } from "../../ir/operation.ts";
import { lowerCall } from "./calls.ts";
import { linkageOf, lowerAlias } from "./globals.ts";
import { rule, type Lowering, type Rule } from "./lowering.ts";
import { argumentTypes, gather, reload, signatureOf, splitPieces, takeApart, type Signature } from "./signature.ts";

/** Gives the entry block the arguments of the LLVM signature, and rebuilds the CIR ones from them. */
function receiveArguments(lowering: Lowering, entry: Block, { passings, returned }: Signature): void {
  const originals = entry.arguments.splice(0);
  if (returned?.kind === "memory") entry.addArgument(llvm.ptr);
  passings.forEach((passing, at) => {
    const { kind, pieces } = passing;
    const original = originals[at];
    if (kind === "direct") return void entry.arguments.push(original);
    const given = argumentTypes(passing).map((type) => entry.addArgument(type));
    const values = kind === "array" ? splitPieces(lowering.builder, given[0], pieces) : given;
    const isAddress = kind === "memory" || kind === "reference";
    const address = isAddress ? given[0] : gather(lowering, values, pieces, original.type);
    lowering.substitute(original, reload(lowering, address, original.type));
  });
}

function emitReturn(lowering: Lowering, entry: Block, { returned, result }: Signature, value: Value | undefined): void {
  const { builder } = lowering;
  let arg = returned && value;
  if (value && returned?.kind === "memory") {
    if (cir.isAggregate(value.type)) lowering.copy(entry.arguments[0], value, value.type);
    else builder.create(llvm.StoreOp, { value, addr: entry.arguments[0] });
    arg = undefined;
  } else if (value && returned?.kind === "pieces") {
    const parts = takeApart(lowering, value, returned.pieces);
    arg = parts.length > 1 ? llvm.aggregate(builder, parts, result) : parts[0];
  }
  builder.create(llvm.ReturnOp, { arg });
}

function lowerFunction(op: OpOf<typeof cir.FuncOp>, lowering: Lowering): void {
  const { fields } = op;
  const { sym_name, inline_kind } = fields;
  const { inputs, result, variadic } = fields.function_type.cast(cir.FunctionType);
  const signature = signatureOf(lowering.convention, {
    inputs,
    result,
    sret: fields.sret,
    arg_attrs: fields.arg_attrs,
  });
  const function_type = llvm.functionType(signature.result, signature.inputs, variadic);
  if (fields.used) lowering.retained.push(sym_name);
  if (fields.aliasee !== undefined) return lowerAlias(op, function_type, lowering);
  if (fields.global_ctor_priority !== undefined) lowering.structors.ctors.set(sym_name, fields.global_ctor_priority);
  if (fields.global_dtor_priority !== undefined) lowering.structors.dtors.set(sym_name, fields.global_dtor_priority);
  const traits = (["noreturn", "returns_twice"] as const).filter((name) => fields[name]);
  lowering.become(op, llvm.FuncOp, {
    sym_name,
    function_type,
    linkage: linkageOf(fields.linkage),
    visibility_: fields.global_visibility,
    section: fields.section,
    alignment: fields.alignment,
    arg_attrs: signature.arg_attrs,
    res_attrs: signature.res_attrs,
    passthrough: traits.length > 0 ? ArrayAttr.get(traits.map((name) => StringAttr.get(name))) : undefined,
    ...(inline_kind && { [inline_kind]: true }),
  });
  const entry = op.body;
  lowering.function = { name: sym_name, emitReturn: (value) => emitReturn(lowering, entry, signature, value) };
  lowering.lowerRegion(op.regions[0], true, () => receiveArguments(lowering, entry, signature));
  lowering.function = undefined;
}

export function listStructors({ module, structors: { ctors, dtors } }: Lowering): void {
  const builder = new Builder(module.body, undefined, module.location);
  const common = (list: Map<string, number>): { priorities: number[]; data: (typeof llvm.noData)[] } => ({
    priorities: [...list.values()],
    data: Array.from(list, () => llvm.noData),
  });
  if (ctors.size > 0) builder.create(llvm.GlobalCtorsOp, { ctors: [...ctors.keys()], ...common(ctors) });
  if (dtors.size > 0) builder.create(llvm.GlobalDtorsOp, { dtors: [...dtors.keys()], ...common(dtors) });
}

export function functionRules(): Rule[] {
  return [
    rule(cir.FuncOp, lowerFunction),
    rule(cir.CallOp, lowerCall),
    rule(cir.ReturnOp, (op, lowering) => {
      const owner = lowering.builder.block.parentOp.has("function") ? lowering.function : undefined;
      if (owner) owner.emitReturn(op.fields.input);
      else lowering.error(op, "this 'return' leaves an OpenACC construct");
      op.erase();
    }),
  ];
}
