/** Takes the address of a named procedure. An intrinsic procedure gets a wrapper function for that. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import { Context, type FunctionOp, type ModuleContext } from "./context.ts";
import { lengthOf, load } from "./entity.ts";
import { hostLinkFor } from "./host-association.ts";
import { emitElementalIntrinsic } from "./intrinsics/index.ts";
import { declareProcedure, signatureOf } from "./signatures.ts";
import { anyProcedure } from "./types.ts";

export function makeInternal(op: FunctionOp): void {
  op.setAttribute("llvm.linkage", llvm.LinkageAttr.get("internal"));
}

/** Defines a function that applies an intrinsic to its arguments. */
function intrinsicWrapper(unit: ModuleContext, { name, type, span }: model.Procedure): FunctionOp {
  const declared = known(type.signature, "the interface of an intrinsic");
  const { dummies } = declared;
  const result = known(declared.result, "the result of an intrinsic");
  const signature = signatureOf(unit.types, declared);
  const kinds = dummies.map(({ type: each }) => `${each.category}${"kind" in each ? each.kind : ""}`);
  const op = unit.function(`_QQintrinsic.${name}.${kinds.join(".")}.${result.type.category}`, signature);
  if (op.body) return op;
  makeInternal(op);
  const cx = new Context(unit, op.regions[0].append(), span);
  const given = signature.inputs.map((input) => op.body.addArgument(input));
  const args = dummies.map((symbol) => model.variableRef(symbol));
  const call: model.IntrinsicCall = {
    kind: "intrinsic",
    name,
    args,
    elemental: true,
    type: result.type,
    shape: [],
    span,
  };
  const value = cx.scoped(() => {
    const values = given.map((each) => load(cx, each));
    return name === "len" ? lengthOf(cx, given[0]) : emitElementalIntrinsic(cx, call, values);
  });
  cx.builder.create(func.ReturnOp, { operands: [convert(cx, value, signature.results[0])] });
  return op;
}

/** Emits a procedure's address, as a value of function type. */
export function procedureAddress(cx: Context, procedure: model.Procedure): Value {
  if (procedure.type.signature?.dummies.some(({ gfortran }) => gfortran)) {
    cx.unsupported(`passing or pointing to '${procedure.name}', which takes gfortran's descriptors,`);
  }
  const op =
    procedure.linkage === "intrinsic" ? intrinsicWrapper(cx.unit, procedure) : declareProcedure(cx.unit, procedure);
  return cx.builder.value(fir.AddrOfOp, { symbol: op.fields.sym_name }, op.fields.function_type);
}

/** Emits the `!fir.boxproc` of a named procedure, with its host link if it is internal. */
export function emitProcedureRef(cx: Context, { symbol }: model.ProcedureRef): Value {
  const fields = { func: procedureAddress(cx, symbol), host: hostLinkFor(cx, symbol) };
  return cx.builder.value(fir.EmboxProcOp, fields, anyProcedure);
}
