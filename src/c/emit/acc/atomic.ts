/** Describes the accesses of an `atomic` construct to the acc emitter. */
import * as cir from "../../../dialects/cir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import type { AtomicAccess } from "../../../openacc/emit/index.ts";
import type { AtomicForm } from "../../model/statements.ts";
import { store } from "../access.ts";
import { prepareUpdate } from "../assignments.ts";
import { unsupported, type FunctionEmitter } from "../function.ts";
import { emitPlace } from "../places.ts";
import { emitValue } from "../values.ts";

/** Evaluates the operands, has `emit` make the accesses, then converts what was read if need be. */
export function emitAtomic(
  f: FunctionEmitter,
  forms: readonly AtomicForm[],
  emit: (accesses: readonly AtomicAccess[]) => void,
): void {
  const { builder } = f;
  const place = emitPlace(f, forms[0].x);
  if (place.bits) unsupported(forms[0].x, "an atomic access to a bit-field");
  const own = f.type(place.type);
  // A `bool` is a byte in memory.
  const type = own === cir.bool ? cir.u8i : own;
  const x = f.fit(place.address, cir.pointerTo(type));
  let finish: (() => void) | undefined;
  const accessFor = (form: AtomicForm): AtomicAccess => {
    if (form.kind === "write") return { kind: "write", x, type, value: f.fit(emitValue(f, form.value), type) };
    if (form.kind === "update") {
      const compute = prepareUpdate(f, form);
      return { kind: "update", x, type, compute: (old: Value) => f.fit(compute(f.fit(old, own)), type) };
    }
    const target = emitPlace(f, form.v);
    if (target.address.type === x.type && own === type && !target.bits && target.address !== x) {
      return { kind: "read", x, type, v: target.address };
    }
    const v = f.allocate(type, "atomic.read");
    finish = () => store(f, target, f.fit(builder.value(cir.LoadOp, { addr: v }), f.type(target.type)), form.v);
    return { kind: "read", x, type, v };
  };
  emit(forms.map(accessFor));
  finish?.();
}
