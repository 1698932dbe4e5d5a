/**
 * Emits calls. A later pass applies the calling convention, except that C++'s indirect records are passed by address
 * here.
 */
import * as cir from "../../dialects/cir/index.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import { directCallee, type CallExpr } from "../model/expressions.ts";
import { emitAddress, globalAddress } from "./access.ts";
import { landingPadFor } from "./exceptions.ts";
import type { FunctionEmitter } from "./function.ts";
import { isIndirect } from "./types.ts";

/** Whether the calling convention passes two types in the same way. */
function areAlike(a: IrType | undefined, b: IrType | undefined): boolean {
  if (a === b) return true;
  if (a?.kind === cir.PointerType) return b?.kind === cir.PointerType;
  return (a?.as(cir.IntType)?.width ?? 0) >= 32 && a?.as(cir.IntType)?.width === b?.as(cir.IntType)?.width;
}

function accepts({ inputs, result, variadic }: cir.Prototype, args: readonly Value[], wanted?: IrType): boolean {
  if (args.length < inputs.length || (!variadic && args.length > inputs.length)) return false;
  return (!wanted || areAlike(result, wanted)) && inputs.every((input, at) => areAlike(input, args[at].type));
}

/** An indirect result is built at `destination`, or else in a temporary. */
export function emitCall(f: FunctionEmitter, expr: CallExpr, destination?: Value): Value | undefined {
  const { signature } = expr;
  const written = f.type(signature).cast(cir.FunctionType);
  const symbol = directCallee(expr);
  const pointer = symbol ? undefined : f.value(expr.callee);
  const given = expr.arguments.map((each) => (isIndirect(each.type) ? emitAddress(f, each) : f.value(each)));
  if (isIndirect(signature.result)) given.unshift(destination ?? f.temporary(signature.result));
  const builder = f.at(expr);
  const unwind = landingPadFor(f, expr);

  // A declaration without a prototype, or one of several with the same link name, may differ from the function.
  const op = symbol && f.unit.symbolOp(symbol);
  const own = cir.prototypeOf(op);
  const direct = own && accepts(own, given, written.result);
  const { inputs, result } = direct ? own : written;
  const args = given.map((value, at) => (at < inputs.length ? f.fit(value, inputs[at]) : value));
  if (!direct) {
    const address = pointer ?? globalAddress(f, known(op, "a call's function"), { type: signature, span: expr.span });
    args.unshift(f.fit(address, f.unit.types.pointerTo(signature)));
  }
  const call = builder.create(
    cir.CallOp,
    { callee: direct ? symbol?.linkName : undefined, args, unwind, sret: f.unit.types.usesResultRegister(signature) },
    result ? [result] : [],
  );
  return written.result && f.fit(call.result, written.result);
}
