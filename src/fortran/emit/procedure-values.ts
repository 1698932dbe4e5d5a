/** Procedures as actual arguments and as the targets of pointers. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Value } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import { Context, type FunctionOp, type ModuleContext } from "./context.ts";
import { lengthOf, load } from "./entity.ts";
import { emitLength, emitReference } from "./expressions.ts";
import { hostLinkFor } from "./host-association.ts";
import { emitElementalIntrinsic } from "./intrinsics/index.ts";
import { declareProcedure, resultTypeOf, signatureOf, stringFunction } from "./signatures.ts";
import { anyProcedure } from "./types.ts";

export function makeInternal(op: FunctionOp): void {
  op.setAttribute("llvm.linkage", llvm.LinkageAttr.get("internal"));
}

/** A function that applies an intrinsic to its arguments. */
function intrinsicWrapper(unit: ModuleContext, { name, type, span }: model.Procedure): FunctionOp {
  const { dummies, result } = type.signature!;
  const signature = signatureOf(unit.types, type.signature!);
  const kinds = dummies.map(({ type: each }) => `${each.category}${"kind" in each ? each.kind : ""}`);
  const op = unit.function(`_QQintrinsic.${name}.${kinds.join(".")}.${result!.type.category}`, signature);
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
    type: result!.type,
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

/** A value of function type. */
export function procedureAddress(cx: Context, procedure: model.Procedure): Value {
  if (procedure.type.signature?.dummies.some(({ gfortran }) => gfortran)) {
    cx.unsupported(`passing or pointing to '${procedure.name}', which takes gfortran's descriptors,`);
  }
  const op =
    procedure.linkage === "intrinsic" ? intrinsicWrapper(cx.unit, procedure) : declareProcedure(cx.unit, procedure);
  return cx.builder.value(fir.AddrOfOp, { symbol: op.fields.sym_name }, op.fields.function_type);
}

export function nullProcedure(cx: Context): Value {
  const none = fir.zero(cx.builder, anyProcedure.as(fir.BoxProcType)!);
  return cx.builder.value(fir.EmboxProcOp, { func: none }, anyProcedure);
}

/** The `!fir.boxproc` of a named procedure, a dummy procedure, a procedure pointer or `null()`. */
export function emitProcedure(cx: Context, expr: model.Expr): Value {
  if (expr.kind === "null") return nullProcedure(cx);
  if (expr.kind === "procedure") {
    const fields = { func: procedureAddress(cx, expr.symbol), host: hostLinkFor(cx, expr.symbol) };
    return cx.builder.value(fir.EmboxProcOp, fields, anyProcedure);
  }
  const value = emitReference(cx, expr);
  return fir.isAddress(value.type) ? fir.load(cx.builder, value) : value;
}

/** A dummy procedure stands for its `!fir.boxproc`, even if it came with a length. */
export function unpackProcedure(cx: Context, adt: Value): Value {
  if (adt.type !== stringFunction) return adt;
  return cx.builder.value(fir.ExtractValueOp, { adt, coor: fir.partPath(0) }, anyProcedure);
}

/** The length of a function's result, as far as it is known without calling the function. */
export function resultLength(cx: Context, type: model.ProcedureType, procedure?: Value): Value {
  const result = resultTypeOf(type) as model.CharacterType;
  if (typeof result.length === "number" || (!type.signature && result.length !== "*")) return emitLength(cx, result)!;
  const op = procedure?.definingOp;
  if (!op?.is(fir.ExtractValueOp)) return cx.index(0);
  return cx.builder.value(fir.ExtractValueOp, { adt: op.fields.adt, coor: fir.partPath(1) }, i64);
}

/** A function with the length of its result. */
export function packProcedure(cx: Context, type: model.ProcedureType, procedure: Value): Value {
  const length = resultTypeOf(type)?.category === "character" ? resultLength(cx, type, procedure) : cx.index(0);
  return fir.aggregate(cx.builder, stringFunction, [procedure, convert(cx, length, i64)]);
}
