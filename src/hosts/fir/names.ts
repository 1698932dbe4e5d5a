/** Types spelled as parts of symbol names, as Flang spells them: `ref_box_heap_Uxf32`. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import { typeText } from "../../ir/print/entities.ts";
import { ComplexType, DYNAMIC, index, widthOf } from "../../ir/types.ts";

export function mangle(type: Type): string {
  if (fir.isAddress(type) || fir.isBox(type)) {
    const { params } = type;
    const isVolatile = typeof params === "object" && params !== null && "volatile" in params && params.volatile;
    const volatile = isVolatile ? "volatile_" : "";
    return `${volatile}${type.kind.name.slice("fir.".length).replace("_", "")}_${mangle(fir.unwrap(type))}`;
  }
  const count = (number: number): string => (number === DYNAMIC ? "U" : String(number));
  if (type.is(fir.SequenceType)) {
    return (type.params.shape?.map((extent) => `${count(extent)}x`).join("") ?? "ar_") + mangle(type.params.element);
  }
  if (type.is(fir.CharacterType)) {
    const { kind, length } = type.params;
    return `c${8 * kind}${length === 1 ? "" : `x${count(length)}`}`;
  }
  if (type.is(fir.LogicalType)) return `l${8 * type.params}`;
  if (type.is(ComplexType)) return `z${widthOf(type.params)}`;
  if (type.is(fir.RecordType)) return `rec_${type.params.name}`;
  if (type.is(fir.BoxProcType)) return "boxproc";
  return type === index ? "idx" : typeText(type).replace(/\W/g, "_");
}
