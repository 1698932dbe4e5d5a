/** Defined input and output through generic interfaces. Type-bound procedures for it are in the types' descriptions. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32, i64, i8 } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import * as model from "../../model/index.ts";
import type { Context } from "../context.ts";
import { emitProcedure } from "../procedure-values.ts";
import { DEFINED_IO } from "../type-info/bindings.ts";
import { pointer, structures } from "./tables.ts";

function referenceTo(symbol: model.Procedure | model.Variable): model.Expr {
  const { type, span } = symbol;
  return symbol.kind === "procedure"
    ? { kind: "procedure", symbol, type, shape: model.SCALAR, span }
    : model.variableRef(symbol);
}

/** Builds the table of the procedures that a statement's scope has for its kind of transfer, if there are any. */
export function definedIoTable(cx: Context, io: model.Io): Value | undefined {
  if (io.verb === "inquire") return undefined;
  const name = `${io.verb}(${io.format || io.namelist ? "formatted" : "unformatted"})`;
  const generic = io.scope.find(name);
  if (generic?.kind !== "generic" || generic.specifics.length === 0) return undefined;
  const rows = generic.specifics.map((specific) => {
    const object = known(model.signatureOf(specific), "the interface of a specific procedure").dummies[0].type;
    const description = cx.builder.value(fir.TypeDescOp, { in_type: cx.types.element(object) });
    const address = cx.builder.value(fir.BoxAddrOp, { val: emitProcedure(cx, referenceTo(specific)) });
    const flags = cx.integer(Number(model.isPolymorphic(object)), i8);
    return [pointer(cx, description), pointer(cx, address), cx.integer(DEFINED_IO.indexOf(name), i32), flags];
  });
  return structures(cx, [[cx.integer(rows.length, i64), structures(cx, rows), cx.bool(true)]]);
}
