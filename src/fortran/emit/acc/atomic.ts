/** Emits an `atomic` construct. Everything but the access itself is evaluated beforehand. */
import * as fir from "../../../dialects/fir/index.ts";
import { ComplexType } from "../../../ir/types.ts";
import type { AccEmitter, AtomicAccess } from "../../../openacc/emit/index.ts";
import type { Directive } from "../../../openacc/model.ts";
import type * as model from "../../model/index.ts";
import { convert } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import { bindValues, emitAddress, emitValue } from "../expressions.ts";
import { assign } from "../stores.ts";

export function emitAtomic(
  cx: Context,
  emitter: AccEmitter<model.Expr>,
  directive: Directive<model.Expr>,
  accesses: readonly model.AtomicAccess[],
): void {
  const x = emitAddress(cx, accesses[0].x);
  const type = fir.unwrap(x.type);
  const prepared = accesses.map((access): AtomicAccess => {
    if (access.kind === "write")
      return { kind: "write", x, type, value: convert(cx, emitValue(cx, access.value), type) };
    if (access.kind === "read") {
      const variable = emitAddress(cx, access.v);
      // The op converts, but not to or from a complex number.
      const v = fir.unwrap(variable.type).is(ComplexType) === type.is(ComplexType) ? variable : cx.alloca(type);
      if (v !== variable) cx.defer(() => assign(cx, v, variable));
      return { kind: "read", x, type, v };
    }
    bindValues(cx, access.operands);
    const compute: Extract<AtomicAccess, { kind: "update" }>["compute"] = (old) =>
      cx.scoped(() => {
        cx.bindings.set(access.old, old);
        return convert(cx, emitValue(cx, access.value), type);
      });
    return { kind: "update", x, type, compute };
  });
  emitter.atomic(directive, prepared);
}
