/** How addresses move through FIR's data. Coming to an array of structures stands for each of its elements. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { DYNAMIC, TupleType } from "../../ir/types.ts";
import type { Move } from "../memory.ts";
import { layoutOf, offsetOf } from "./layout.ts";

function toElements(type: Type): Move[] {
  const array = type.as(fir.SequenceType);
  if (!array?.shape || !array.element.is(fir.RecordType)) return [];
  const count = array.shape.includes(DYNAMIC)
    ? undefined
    : array.shape.reduce((product, extent) => product * extent, 1);
  return [{ kind: "element", count, stride: layoutOf(array.element).size }];
}

function toMember(members: readonly Type[], at: number, packed = false): Move[] {
  return [{ kind: "part", offset: offsetOf(members, at, packed), size: 0 }, ...toElements(members[at])];
}

export function moveThrough({ type }: Value): Move | undefined {
  const rank = fir.isBox(type) ? fir.shapeOf(type)?.length : undefined;
  const element = fir.elementType(type);
  if (rank === undefined) return undefined;
  return { kind: "descriptor", rank, size: element.is(fir.RecordType) ? layoutOf(element).size : 0 };
}

export function movesInto(variable: Value): Move[] {
  const through = moveThrough(variable);
  if (through) return [through];
  return fir.isAddress(variable.type) ? toElements(fir.unwrap(variable.type)) : [];
}

export function movesOf(op: Operation): Move[] | undefined {
  if (op.is(hlfir.DesignateOp)) {
    const { memref, component } = op.fields;
    const record = fir.elementType(memref.type).as(fir.RecordType);
    if (component === undefined || !record) return [];
    const at = record.members.findIndex(({ name }) => name === component);
    const types = record.members.map(({ type }) => type);
    return at < 0 ? undefined : toMember(types, at, record.packed);
  }
  if (op.is(fir.ArrayCoorOp)) return [];
  const tuple = op.is(fir.CoordinateOp) ? fir.unwrap(op.fields.ref.type).as(TupleType) : undefined;
  const at = op.operands.at(1)?.constant;
  return tuple && at !== undefined ? toMember(tuple, Number(at)) : undefined;
}
