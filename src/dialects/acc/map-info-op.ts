/** One entry of a call of the runtime's mapper, which LLVM's main branch makes of a pair of data ops. */
import { defineFlags } from "../../ir/attributes.ts";
import { anyType, defineOp, intOrIndex, optional, pointerLike, variadic } from "../../ir/definition.ts";
import { anyAttribute, attributeOf, int64, string, type } from "../../ir/properties.ts";
import { isPointerLike } from "../../ir/types.ts";
import { anyOrder, named, typed } from "./clauses.ts";
import { hostVariable } from "./data-ops.ts";
import { boundsType, pointerOrMappable } from "./types.ts";

export const DescKindAttr = defineFlags("acc.desc_kind", ["cfi", "memref", "openacc"], { style: "spaced" });

// prettier-ignore
const mapFlags = [
  "to", "from", "delete", "ptr_and_obj", "private", "literal", "implicit", "devptr", "managed_devptr", "no_create",
  "gang_private", "worker_private", "vector_private", "init_zero", "device_resident", "if_present", "present",
  "descriptor", "reduction",
] as const;
export const MapFlagsAttr = defineFlags("acc.map_flags", mapFlags, { style: "spaced" });

const PARTS = anyOrder(
  typed("varPtrPtr", "varPtrPtr"),
  typed("desc", "desc"),
  named("bounds"),
  typed("size", "size"),
  ...["elementSize", "name", "exitLoc", "descKind", "mapFlags"].map(named),
);

export const MapInfoOp = defineOp("acc.map_info", {
  summary: "The device copy of data, with what happens to it on entry and on exit as flags. A `size` of -1 is unknown.",
  operands: {
    var: pointerOrMappable,
    varPtrPtr: optional(pointerLike),
    desc: optional(anyType),
    bounds: variadic(boundsType),
    size: optional(intOrIndex),
  },
  properties: {
    varType: type,
    elementSize: optional(int64),
    name: optional(string),
    exitLoc: optional(anyAttribute),
    descKind: attributeOf(DescKindAttr),
    mapFlags: attributeOf(MapFlagsAttr),
  },
  results: { accVar: pointerOrMappable },
  inferResults: (fields) => [fields.var.type],
  format: `custom(hostVariable) ${PARTS} -> type($accVar) attr-dict`,
  custom: { hostVariable },
  verify({ fields }, report) {
    const { var: host, varType, desc, descKind, bounds, size } = fields;
    if (isPointerLike(host.type) && varType === host.type) report("varType must capture the element type of var");
    else if (desc && descKind.length === 0) report("desc requires a descKind other than none");
    else if (bounds.length > 0 && !descKind.includes("openacc")) report("bounds require descKind openacc");
    else if ((size?.constant ?? 0n) < -1n) report("size must be -1, 0, or a positive byte count");
  },
});
