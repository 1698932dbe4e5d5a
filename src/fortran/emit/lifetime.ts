/** Default initialization and finalization of structures. */
import * as fir from "../../dialects/fir/index.ts";
import * as components from "../../hosts/fir/components.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import { needsInitialization, structureValue } from "./constants.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { typeName } from "./names.ts";
import { forEachIndex } from "./regions.ts";
import { callRuntime, type Entry } from "./runtime/index.ts";
import { makeTemporary, type Dimensions } from "./temporaries.ts";
import * as bindings from "./type-info/bindings.ts";

/** Whether destroying a variable of the type may call a final subroutine or deallocate a component. */
export function needsDestruction(type: model.Type): boolean {
  return model.isPolymorphic(type) || (type.category === "derived" && bindings.needsDestruction(type.derived));
}

/** Gives a variable the default value of its type, if that has one. */
export function initialize(cx: Context, variable: Value, type: model.Type): void {
  if (model.isPolymorphic(type) || (needsInitialization(type) && entities.rankOf(variable) < 0)) {
    callRuntime(cx, "Initialize", [entities.boxOf(cx, variable)]);
  } else if (type.category === "derived" && needsInitialization(type)) {
    const symbol = `_QQ${typeName(type.derived)}.DerivedInit`;
    const record = cx.types.record(type.derived);
    if (!cx.unit.symbols.has(symbol)) {
      const fields = { type: record, constant: true, linkName: "internal" };
      cx.unit.global(symbol, fields, (inner) => structureValue(inner, type.derived));
    }
    const source = cx.builder.value(fir.AddrOfOp, { symbol }, fir.ref(record));
    forEachIndex(cx, entities.extentsOf(cx, variable), (indices) => {
      const destination = convert(cx, entities.elementAt(cx, variable, indices), source.type);
      cx.builder.create(fir.CopyOp, { source, destination, no_overlap: true });
    });
  }
}

/** Whether a structure has allocatable components that device code must manage, and can, without the runtime. */
function isManagedInline(cx: Context, variable: Value): boolean {
  if (!cx.device || entities.rankOf(variable) < 0) return false;
  return components.hasAllocatables(variable.type) && isCopiedInline(cx, variable);
}

/** Whether device code assigns a variable of this derived type inline, where Flang may call its runtime. */
export function isCopiedInline(cx: Context, variable: Value): boolean {
  const record = entities.elementTypeOf(variable);
  if (!cx.device || !record.is(fir.RecordType) || !components.isCopyable(variable.type)) return false;
  const [derived] = known(
    [...cx.types.records].find(([, type]) => type === record),
    "the derived type of a record",
  );
  return !bindings.mayNeedFinalization(derived) && !bindings.mayHaveDefinedAssignment(derived);
}

/** Finalizes a variable, unless `entry` says otherwise, and deallocates its components. */
export function destroy(cx: Context, variable: Value, entry: Entry = "Destroy"): void {
  if (isManagedInline(cx, variable)) components.freeComponents(cx.builder, entities.boxOf(cx, variable));
  else callRuntime(cx, entry, [entities.boxOf(cx, variable)]);
}

/**
 * Creates a temporary that can be assigned to. When the scope ends its components are deallocated, but it is not
 * finalized.
 */
export function makeInitialized(cx: Context, type: model.Type, dimensions: Dimensions = { extents: [] }): Value {
  const temporary = makeTemporary(cx, cx.types.element(type), dimensions);
  if (type.category === "derived" && model.hasComponent(type.derived, ({ allocatable }) => allocatable)) {
    initialize(cx, temporary, { ...type, polymorphic: false });
    cx.defer(() => destroy(cx, temporary, "DestroyWithoutFinalization"));
  }
  return temporary;
}
