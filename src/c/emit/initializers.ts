/** Builds a prvalue in memory that holds no object yet. */
import * as cir from "../../dialects/cir/index.ts";
import { Value } from "../../ir/operation.ts";
import type { StaticPart } from "../model/constants.ts";
import type { AggregateExpr, Expr } from "../model/expressions.ts";
import { alignOf, sizeOf } from "../model/layout.ts";
import { ATOMIC, VOLATILE, type Field, type Type } from "../model/types.ts";
import { bitFieldPlace, globalAddress, store, type Place } from "./access.ts";
import { emitCall } from "./calls.ts";
import { withGuards } from "./exceptions.ts";
import type { FunctionEmitter } from "./function.ts";
import { emitChoiceEffects, emitDestruction, emitThrough } from "./sequencing.ts";
import { constantOf } from "./static-data.ts";
import { bytesSpanned, isAggregate, isIndirect } from "./types.ts";

/** An initializer with more constants than this is copied from static memory. */
const MOST_STORES = 16;

/** Returns a type's size without the padding at its end, where a derived class may keep members. */
function dataSize(type: Type): number {
  if (type.kind !== "record") return sizeOf(type);
  return type.record.fields.reduce((end, field) => {
    const size = fieldDataSize(field);
    return size === 0 ? end : Math.max(end, field.offset + size);
  }, 0);
}

function fieldDataSize({ bits, base, overlaps, virtual, type }: Field): number {
  if (virtual) return 0;
  if (bits) return bytesSpanned(bits);
  return base || overlaps ? dataSize(type) : sizeOf(type);
}

/** Copies an array or a record. `mayBeBase` says that the target may be a base class of some object. */
export function copyObject(f: FunctionEmitter, to: Place, from: Place, mayBeBase: boolean | undefined): void {
  const { builder } = f;
  const size = mayBeBase ? dataSize(to.type) : sizeOf(to.type);
  const [dst, src] = [to.address, f.fit(from.address, to.address.type)];
  const is_volatile = ((to.type.qualifiers | from.type.qualifiers) & VOLATILE) !== 0;
  const isWhole = size === cir.sizeOf(cir.targetOf(dst.type));
  if (isWhole) builder.create(cir.CopyOp, { dst, src, is_volatile, may_alias: to.mayAlias });
  else if (size > 0) builder.create(cir.MemcpyOp, { dst, src, len: cir.number(builder, size, cir.u64i) });
}

export function initialize(f: FunctionEmitter, target: Place | Value, expr: Expr, isBase?: boolean): void {
  const place = target instanceof Value ? { address: target, type: expr.type } : target;
  const { address } = place;
  if (!isAggregate(expr.type) && expr.kind !== "construct") {
    const type = place.type.qualifiers & ATOMIC ? place.type.unqualified : place.type;
    return void store(f, { ...place, type }, f.value(expr), expr);
  }
  switch (expr.kind) {
    case "aggregate":
      return initializeAggregate(f, place, expr, isBase);
    case "construct":
      f.held.set(expr.self, f.fit(address, f.type(expr.self.type)));
      return f.effects(expr.body);
    case "conditional":
      return emitChoiceEffects(f, expr, (arm) =>
        arm.type.kind === "void" ? f.effects(arm) : initialize(f, place, arm, isBase),
      );
    case "comma":
    case "let":
    case "statements":
    case "full-expression":
      return emitThrough(f, expr, (inner) => initialize(f, place, inner, isBase));
    case "convert":
      return initialize(f, place, expr.operand, isBase);
    case "load":
      if (expr.operand.type.qualifiers & ATOMIC) break;
      return copyObject(f, place, f.place(expr.operand), isBase);
    case "string":
    case "member":
      return copyObject(f, place, f.place(expr), isBase);
    case "call":
      if (isIndirect(expr.type)) return void emitCall(f, expr, address);
  }
  if (isBase) return copyObject(f, place, f.place(expr), true);
  store(f, { ...place, type: expr.type }, f.value(expr), expr);
}

/** Returns the elements as static data, if all are numbers and they are in order. */
function staticParts({ elements }: AggregateExpr): StaticPart[] | undefined {
  const parts: StaticPart[] = [];
  let end = 0;
  for (const { offset, value, bits } of elements) {
    if (bits || offset < end || (value.kind !== "integer" && value.kind !== "float")) return undefined;
    parts.push({ offset, type: value.type, value });
    end = offset + sizeOf(value.type);
  }
  return parts;
}

function initializeAggregate(f: FunctionEmitter, place: Place, expr: AggregateExpr, isBase?: boolean): void {
  const { address: dst } = place;
  const { elements, type } = expr;
  const size = isBase ? dataSize(type) : sizeOf(type);
  const parts = elements.length > MOST_STORES ? staticParts(expr) : undefined;
  if (parts) {
    const literal = f.unit.literalOp(constantOf(f.unit, parts, f.type(type), sizeOf(type)), alignOf(type), expr.span);
    return copyObject(f, place, { address: globalAddress(f, literal, expr), type }, isBase);
  }
  let covered = 0;
  for (const { offset, value, bits } of elements) {
    // Nothing is stored for an empty class.
    const isStored = !bits && value.kind !== "construct" && dataSize(value.type) > 0;
    if (offset === covered && isStored) covered += sizeOf(value.type);
  }
  const builder = f.at(expr);
  if (covered < size) {
    builder.create(cir.MemsetOp, {
      dst,
      val: cir.number(builder, 0, cir.u8i),
      len: cir.number(builder, size, cir.u64i),
    });
  }
  const alignment = place.alignment ?? alignOf(type);
  withGuards(f, (guard) => {
    for (const { offset, value, bits, cleanup } of elements) {
      if (bits) {
        initialize(f, bitFieldPlace(f, dst, { offset, type: value.type }, bits), value);
        continue;
      }
      const address = cir.atOffset(f.at(value), dst, offset, f.type(value.type));
      const known = offset === 0 ? alignment : Math.min(alignment, offset & -offset);
      // In C++ an element may be a base class, whose padding holds the next.
      initialize(
        f,
        { address, type: value.type, alignment: known, mayAlias: true },
        value,
        f.unit.model.language === "c++",
      );
      if (cleanup) guard(() => emitDestruction(f, cleanup, address));
    }
  });
}
