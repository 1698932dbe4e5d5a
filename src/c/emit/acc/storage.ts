/** How the copies of a private, firstprivate or reduction variable are made. Those of a C++ class are constructed. */
import * as cir from "../../../dialects/cir/index.ts";
import { cirFlatMemory } from "../../../hosts/cir/index.ts";
import { flatStorage, Section, type Shape } from "../../../hosts/flat-storage.ts";
import type { Storage } from "../../../hosts/host.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Value } from "../../../ir/operation.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import { innermostElement, type Type } from "../../model/types.ts";
import type { UnitEmitter } from "../unit.ts";

/** `element` is the source type of the shape's. A firstprivate copy is constructed only when it is filled. */
export function copyStorage(unit: UnitEmitter, shape: Shape, element: Type, isFirstprivate: boolean): Storage {
  const bytes = flatStorage(cirFlatMemory, shape);
  const innermost = innermostElement(element);
  const lifecycle = innermost.kind === "record" ? innermost.record.lifecycle : undefined;
  if (!lifecycle) return bytes;
  const { construct, copy, destroy } = lifecycle;

  const callOnEach = (builder: Builder, symbol: FunctionSymbol, objects: Value[], bounds: readonly Value[]): void => {
    const { inputs, result } = unit.prototypeOf(symbol);
    new Section(cirFlatMemory, builder, shape, bounds).forEachElement(objects, (_, addresses) => {
      const args = addresses.map((address, at) => cir.convert(builder, address, inputs[at]));
      builder.create(cir.CallOp, { callee: symbol.linkName, args }, result ? [result] : []);
    });
  };
  const release: Storage["release"] = (builder, object, bounds) => {
    if (destroy) callOnEach(builder, destroy, [object], bounds);
    bytes.release?.(builder, object, bounds);
  };
  return {
    ...bytes,
    allocate(builder, original, bounds) {
      const object = bytes.allocate(builder, original, bounds);
      if (construct && !isFirstprivate) callOnEach(builder, construct, [object], bounds);
      return object;
    },
    copy: copy ? (builder, from, to, bounds) => callOnEach(builder, copy, [to, from], bounds) : bytes.copy,
    release: destroy ? release : bytes.release,
  };
}
