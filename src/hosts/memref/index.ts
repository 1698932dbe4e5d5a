/** Variables that are memrefs. */
import { indexConstant } from "../../dialects/arith.ts";
import * as memref from "../../dialects/memref.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { DYNAMIC, MemRefType, pointee } from "../../ir/types.ts";
import type { Host } from "../host.ts";

function dynamicExtents(builder: Builder, source: Value, shape: readonly number[]): Value[] {
  return shape.flatMap((extent, dimension) =>
    extent === DYNAMIC ? builder.value(memref.DimOp, { source, index: indexConstant(builder, dimension) }) : [],
  );
}

export const memrefHost: Host = {
  owns: (type) => type.is(MemRefType),
  variableType: ({ type }) => pointee(type),
  category: ({ type }) => (type.as(MemRefType)?.shape?.length === 0 ? "scalar" : "array"),
  allocate: (builder, element) => builder.value(memref.AllocaOp, {}, MemRefType.get({ shape: [], element })),
  load: (builder, address) => builder.value(memref.LoadOp, { memref: address }),
  store: (builder, value, address) => void builder.create(memref.StoreOp, { value, memref: address }),
  storage({ type }) {
    const shape = type.as(MemRefType)?.shape;
    if (!shape) return undefined;
    const isFixed = !shape.includes(DYNAMIC);
    return {
      name: typeText(type).replaceAll("?", "U").replace(/\W/g, "_"),
      allocate: (builder, original) =>
        isFixed
          ? builder.value(memref.AllocaOp, {}, type)
          : builder.value(memref.AllocOp, { dynamicSizes: dynamicExtents(builder, original, shape) }, type),
      copy: (builder, source, target) => void builder.create(memref.CopyOp, { source, target }),
      release: isFixed ? undefined : (builder, copy) => void builder.create(memref.DeallocOp, { memref: copy }),
    };
  },
};
