/** Builds the C structures that the runtime reads during a statement, on the stack. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i8, TupleType } from "../../../ir/types.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";

/** Converts an address or a function to a member of a structure. Undefined becomes null. */
export function pointer(cx: Context, address: Value | undefined): Value {
  return address ? fir.convert(cx.builder, address, fir.ref(i8)) : fir.zero(cx.builder, fir.ref(i8));
}

/** Builds an array of at least one structure with these members, and returns its address. */
export function structures(cx: Context, rows: readonly (readonly Value[])[]): Value {
  const { builder } = cx;
  const type = TupleType.get(rows[0].map((member) => member.type));
  const table = cx.alloca(fir.array([rows.length], type));
  rows.forEach((members, at) => {
    const row = builder.value(
      fir.CoordinateOp,
      { ref: table, baseType: table.type, coor: [cx.index(at)] },
      fir.ref(type),
    );
    fir.store(builder, fir.aggregate(builder, type, members), row);
  });
  return pointer(cx, table);
}

export function cString(cx: Context, text: string): Value {
  return pointer(cx, stringLiteral(cx, `${text}\0`));
}
