/** Emits calls. The calling convention is applied later, but for C++'s indirect records, whose addresses are passed. */
import * as cir from "../../dialects/cir/index.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { directCallee, type CallExpr } from "../model/expressions.ts";
import { landingPadFor } from "./exceptions.ts";
import type { FunctionEmitter } from "./function.ts";
import { emitAddress, globalAddress } from "./places.ts";
import { isIndirect } from "./types.ts";
import { emitValue } from "./values.ts";

/** Whether the convention passes the two alike. */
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
  const written = f.type(signature).as(cir.FunctionType)!;
  const symbol = directCallee(expr);
  const pointer = symbol ? undefined : emitValue(f, expr.callee);
  const given = expr.arguments.map((each) => (isIndirect(each.type) ? emitAddress(f, each) : emitValue(f, each)));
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
    const address = pointer ?? globalAddress(f, op!, { type: signature, span: expr.span });
    args.unshift(f.fit(address, f.unit.types.pointerTo(signature)));
  }
  const call = builder.create(
    cir.CallOp,
    { callee: direct ? symbol!.linkName : undefined, args, unwind, sret: f.unit.types.usesResultRegister(signature) },
    result ? [result] : [],
  );
  return written.result && f.fit(call.result, written.result);
}
