/** Variables that are memrefs. */
import { indexConstant } from "../../dialects/arith.ts";
import * as memref from "../../dialects/memref.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { DYNAMIC, MemRefType, pointee } from "../../ir/types.ts";
import type { Host } from "../host.ts";

function dynamicExtents(builder: Builder, source: Value, shape: readonly number[]): Value[] {
  return shape.flatMap((extent, dimension) =>
    extent === DYNAMIC ? builder.value(memref.DimOp, { source, index: indexConstant(builder, dimension) }) : [],
  );
}

function typeName(type: Type): string {
  return typeText(type).replaceAll("?", "U").replaceAll("*", "Z").replace(/\W/g, "_");
}

/** The shapes of the two types may differ only where one of them is not known. */
function cast(builder: Builder, source: Value, type: Type): Value | undefined {
  const [from, to] = [source.type, type].map((each) => each.as(MemRefType));
  if (!from || from.element !== to?.element) return undefined;
  const agree = (extent: number, other: number): boolean => extent === other || extent === DYNAMIC || other === DYNAMIC;
  const [one, other] = [from.shape, to.shape];
  if (one && other && (one.length !== other.length || !one.every((extent, at) => agree(extent, other[at]))))
    return undefined;
  // The shape changes first, and then the address space.
  const reshaped = MemRefType.get({ ...from, shape: to.shape });
  const view = reshaped === source.type ? source : builder.value(memref.CastOp, { source }, reshaped);
  return reshaped === type ? view : builder.value(memref.MemorySpaceCastOp, { source: view }, type);
}

export const memrefHost: Host = {
  owns: (type) => type.is(MemRefType),
  variableType: ({ type }) => pointee(type),
  category: ({ type }) => (type.as(MemRefType)?.shape?.length === 0 ? "scalar" : "array"),
  allocate: (builder, element) => builder.value(memref.AllocaOp, {}, MemRefType.get({ shape: [], element })),
  load: (builder, address) => builder.value(memref.LoadOp, { memref: address }),
  store: (builder, value, address) => void builder.create(memref.StoreOp, { value, memref: address }),
  free: (builder, address) => void builder.create(memref.DeallocOp, { memref: address }),
  cast,
  typeName,
  storage({ type }) {
    const shape = type.as(MemRefType)?.shape;
    if (!shape) return undefined;
    const isFixed = !shape.includes(DYNAMIC);
    return {
      name: typeName(type),
      allocate: (builder, original) =>
        isFixed
          ? builder.value(memref.AllocaOp, {}, type)
          : builder.value(memref.AllocOp, { dynamicSizes: dynamicExtents(builder, original, shape) }, type),
      copy: (builder, source, target) => void builder.create(memref.CopyOp, { source, target }),
      release: isFixed ? undefined : (builder, copy) => void builder.create(memref.DeallocOp, { memref: copy }),
    };
  },
};
