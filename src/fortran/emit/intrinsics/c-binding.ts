/** The procedures of `iso_c_binding`. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i64, index } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import type { Expr } from "../../model/index.ts";
import { atLeastZero } from "../arithmetic.ts";
import { elementAt, lengthOf, load, makeShape } from "../entity.ts";
import { emitEntity, emitReference } from "../expressions.ts";
import { ifGiven } from "./arguments.ts";
import { location } from "./inquiry.ts";
import { contentOf, wrapInStructure } from "./results.ts";
import type { Procedure, Scalars } from "./scalars.ts";

const locate: Procedure = (m, [x]) => wrapInStructure(m, location(m, x));

function addressIn(m: Scalars, pointer: Expr): Value {
  return contentOf(m, emitEntity(m.cx, pointer));
}

export const cFunctions: Readonly<Record<string, Procedure>> = {
  c_loc: locate,
  c_funloc: locate,
  c_associated(m, [first, second]) {
    const address = addressIn(m, first);
    const same = ifGiven(m.cx, second, m.cx.bool(true), (other) => m.compare(address, "==", contentOf(m, other)));
    return m.and(m.compare(address, "/=", m.as(i64, 0)), same);
  },
};

export const cSubroutines: Readonly<Record<string, Procedure<void>>> = {
  c_f_pointer(m, [cptr, fptr, shape, lower]) {
    const { cx } = m;
    const pointer = emitReference(cx, fptr);
    const type = fir.unwrap(pointer.type);
    const item = (vector: Value, dim: number): Value =>
      m.as(index, load(cx, elementAt(cx, vector, [cx.index(dim + 1)])));
    const counts = shape && emitEntity(cx, shape);
    const extents = fptr.shape.map((_, dim) => atLeastZero(cx, item(counts, dim)));
    const lowers = fptr.shape.map((_, dim) => ifGiven(cx, lower, cx.index(1), (vector) => item(vector, dim)));
    const memref = m.as(fir.baseAddressType(type), addressIn(m, cptr));
    const typeparams = fir.hasDynamicLength(type) ? [lengthOf(cx, emitEntity(cx, fptr))] : [];
    const box = cx.builder.value(fir.EmboxOp, { memref, shape: makeShape(cx, extents, lowers), typeparams }, type);
    fir.store(cx.builder, box, pointer);
  },
  c_f_procpointer(m, [cptr, fptr]) {
    const pointer = emitReference(m.cx, fptr);
    const type = fir.unwrap(pointer.type);
    const func = m.as(known(type.as(fir.BoxProcType), "the type of a procedure pointer"), addressIn(m, cptr));
    fir.store(m.builder, m.builder.value(fir.EmboxProcOp, { func }, type), pointer);
  },
};
