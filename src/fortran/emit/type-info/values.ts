/** Builds the constant values of a type's description, inside the initializer of one global. */
import * as fir from "../../../dialects/fir/index.ts";
import { rankedShape } from "../../../hosts/fir/types.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { i64 } from "../../../ir/types.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";
import { makeShape, nullBox } from "../entity.ts";
import { recordOf } from "../types.ts";

/** A global, by its name and its type. */
export interface Table {
  readonly symbol: string;
  readonly type: Type;
}

/**
 * The values of a record's members. A string or a table is stored as a pointer to it, and an omitted member is zero or
 * null.
 */
export type Members = Readonly<Record<string, Value | Table | string | number | boolean | undefined>>;

export class Values {
  private readonly blanks = new Map<Type, Value>();

  constructor(readonly cx: Context) {}

  record(type: Type, members: Members): Value {
    const parts = recordOf(type).members.map((member) => this.member(member.type, members[member.name]));
    return fir.aggregate(this.cx.builder, type, parts, this.blank(type));
  }

  /** The elements are in array element order. */
  array(type: Type, elements: readonly Value[]): Value {
    const [rows, columns] = rankedShape(type);
    return elements.reduce(
      (adt, val, at) => {
        const coor = (columns === undefined ? [at] : [at % rows, Math.floor(at / rows)]).flatMap(fir.partPath);
        return this.cx.builder.value(fir.InsertValueOp, { adt, val, coor });
      },
      this.cx.builder.value(fir.UndefOp, {}, type),
    );
  }

  private member(type: Type, given: Members[string]): Value | undefined {
    const { cx } = this;
    if (!given) return undefined;
    if (typeof given === "number" || typeof given === "boolean") return cx.integer(Number(given), type);
    if (typeof given === "string") return this.pointTo(type, stringLiteral(cx, given), [cx.index(given.length)]);
    const value =
      "symbol" in given ? cx.builder.value(fir.AddrOfOp, { symbol: given.symbol }, fir.ref(given.type)) : given;
    if (value.type === type) return value;
    if (fir.isBox(type)) return this.pointTo(type, value);
    const bits = fir.convert(cx.builder, value, i64);
    return type === i64 ? bits : fir.aggregate(cx.builder, type, [bits]);
  }

  private pointTo(type: Type, address: Value, typeparams: readonly Value[] = []): Value {
    const { cx } = this;
    const shape = makeShape(
      cx,
      rankedShape(address.type).map((extent) => cx.index(extent)),
    );
    const memref = fir.convert(cx.builder, address, fir.baseAddressType(type));
    return cx.builder.value(fir.EmboxOp, { memref, shape, typeparams }, type);
  }

  /** Returns zero of a type, except that a descriptor has its rank and type even when it is null. */
  private blank(type: Type): Value {
    let blank = this.blanks.get(type);
    if (!blank) {
      const parts = type
        .as(fir.RecordType)
        ?.members.map((member) => (fir.isBox(member.type) ? this.blank(member.type) : undefined));
      blank = parts
        ? fir.aggregate(this.cx.builder, type, parts, fir.zero(this.cx.builder, type))
        : nullBox(this.cx, type);
      this.blanks.set(type, blank);
    }
    return blank;
  }
}
