/** Conversions by constructors and conversion functions. */
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { callExpr } from "../../expressions/calls.ts";
import { quoted, type Sema } from "../../sema.ts";
import { EXPLICIT } from "../../declarations/specifiers.ts";
import { conversionFunctions, scalarConversions } from "../classes/members.ts";
import { callViable } from "../expressions/calls.ts";
import { convertOperand, implicitConversion } from "./conversions.ts";
import { about, classOf } from "../entities.ts";
import { instanceForConversion } from "../templates/function-templates.ts";
import { constructWith } from "./initialization.ts";
import { closureToPointer } from "../expressions/lambdas.ts";
import { bestOf, viableFunctions, type Viable } from "./overloads.ts";
import { constructorsOf } from "../classes/special-members.ts";
import { useFunction } from "../declarations/usage.ts";
import { EXACT, USER, type Conversion, type ConversionOptions } from "./ranks.ts";

function byConversionFunctions(sema: Sema, from: Expr, to: Type, direct: boolean | undefined): Viable[] {
  const info = classOf(from.type);
  return (info ? conversionFunctions(info) : []).flatMap((one) => {
    const symbol = one.kind === "function" ? one : instanceForConversion(sema, one, to, from.span);
    if (!symbol) return [];
    sema.withoutEvaluating(() => useFunction(sema, symbol, from.span));
    const result = callExpr(from, symbol.type, [], from.span);
    const after = implicitConversion(sema, result, to, { standardOnly: true });
    if (!after || (about(symbol).flags & EXPLICIT && (!direct || after.rank !== EXACT))) return [];
    // A reference binds only to what the function gives; a converted copy is the caller's next attempt.
    if (types.isReference(to) && result.type.unqualified !== to.target.unqualified && result.type.kind !== "record")
      return [];
    return viableFunctions(sema, [symbol], [], from.span, { object: from }).map((viable) => ({ ...viable, after }));
  });
}

/** Finds the user-defined conversion from a class or to one. `to` is unqualified, or is a reference. */
export function userConversion(
  sema: Sema,
  from: Expr,
  to: Type,
  { direct }: ConversionOptions,
): Conversion | undefined {
  const info = classOf(to);
  const options = { standardOnly: true, noExplicit: true };
  const constructors = info?.type.record.complete
    ? viableFunctions(sema, constructorsOf(sema, info), [from], from.span, options)
    : [];
  const viable = [...constructors, ...byConversionFunctions(sema, from, to, direct && !info)];
  if (viable.length === 0) return closureToPointer(sema, from, to);
  const best = bestOf(sema, viable);
  const apply = (): Expr => {
    if (!best)
      return sema.mistyped(from.span, `${quoted(from.type)} can be converted to ${quoted(to)} in several ways`, from);
    if (info && !best.after) return constructWith(sema, info, best, from.span);
    return convertOperand(sema, callViable(sema, best, from.span), to, { standardOnly: true });
  };
  return { rank: USER, via: best?.symbol, after: best?.after ?? { rank: EXACT, apply }, apply };
}

/** Converts an object of a class to a number or a pointer, if exactly one such conversion is best. */
export function scalarOf(sema: Sema, object: Expr): Expr | undefined {
  const info = classOf(object.type);
  const candidates = scalarConversions(object.type);
  if (candidates.length === 0) {
    const call = info?.closure?.call;
    const signature = call?.kind === "function" ? about(call).signature : undefined;
    return (
      signature &&
      closureToPointer(sema, object, types.pointerTo(types.functionOf(signature.result, signature.parameters)))?.apply()
    );
  }
  const best = bestOf(sema, viableFunctions(sema, candidates, [], object.span, { object }));
  return best && callViable(sema, best, object.span);
}
