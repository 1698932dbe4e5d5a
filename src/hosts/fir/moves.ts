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

function toMember(members: readonly Type[], at: number, packed = false, component?: string): Move[] {
  return [{ kind: "part", offset: offsetOf(members, at, packed), size: 0, component }, ...toElements(members[at])];
}

function toComponent(record: Type, chosen: string | number): Move[] | undefined {
  const { members = [], packed } = record.as(fir.RecordType) ?? {};
  const at = members.findIndex(({ name }, position) => name === chosen || position === chosen);
  return at < 0
    ? undefined
    : toMember(
        members.map(({ type }) => type),
        at,
        packed,
        members[at].name,
      );
}

export function moveThrough({ type }: Value): Move | undefined {
  const rank = fir.isBox(type) ? fir.shapeOf(type)?.length : undefined;
  const element = fir.elementType(type);
  if (rank === undefined) return undefined;
  return {
    kind: "descriptor",
    rank,
    size: element.is(fir.RecordType) ? layoutOf(element).size : 0,
    owns: fir.unwrap(type).is(fir.HeapType),
  };
}

export function movesInto(variable: Value): Move[] {
  const through = moveThrough(variable);
  if (through) return [through];
  return fir.isAddress(variable.type) ? toElements(fir.unwrap(variable.type)) : [];
}

export function movesOf(op: Operation): Move[] | undefined {
  if (op.is(hlfir.DesignateOp)) {
    const { memref, component } = op.fields;
    return component === undefined ? [] : toComponent(fir.elementType(memref.type), component);
  }
  if (op.is(fir.ArrayCoorOp)) return [];
  if (!op.is(fir.CoordinateOp)) return undefined;
  const { ref, coor, field_indices } = op.fields;
  const data = fir.dataType(ref.type);
  const path = coor.length > 0 ? coor.map(({ constant }) => Number(constant)) : (field_indices ?? []);
  if (path.length !== 1 || (coor.length > 0 && field_indices)) return undefined;
  const tuple = data.as(TupleType);
  return tuple && path[0] in tuple ? toMember(tuple, path[0]) : toComponent(data, path[0]);
}
