/** The values that `-finit-real` and its like give to local variables. */
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { i32, i64, i8, integer } from "../../ir/types.ts";
import type { SourceOptions } from "../../source/options.ts";
import * as model from "../model/index.ts";
import { convert } from "./arithmetic.ts";
import { emitConstant } from "./constants.ts";
import type { Context } from "./context.ts";
import { addressOf, boxOf, elementAt, elementTypeOf, extentsOf, sizeOf } from "./entity.ts";
import { Scalars } from "./intrinsics/scalars.ts";
import { forEachIndex } from "./regions.ts";
import { assign } from "./stores.ts";

const REALS = { zero: 0, inf: Infinity, "-inf": -Infinity, nan: NaN, snan: NaN };

/** The bits of a signalling NaN, by kind. A constant can hold only the quiet one. */
const SIGNALLING_NANS: Readonly<Record<number, bigint>> = { 4: 0x7fa00000n, 8: 0x7ff4000000000000n };

function startingScalar(type: model.Type, options: SourceOptions): model.Scalar | undefined {
  const { initialInteger, initialReal, initialLogical, initialCharacter } = options;
  switch (type.category) {
    case "integer":
      return initialInteger === undefined ? undefined : BigInt.asIntN(8 * type.kind, BigInt(initialInteger));
    case "real":
      return initialReal && REALS[initialReal];
    case "complex":
      return initialReal && { re: REALS[initialReal], im: REALS[initialReal] };
    case "logical":
      return initialLogical;
    case "character":
      if (initialCharacter === undefined || typeof type.length !== "number") return undefined;
      return String.fromCharCode(initialCharacter).repeat(type.length);
    case "derived":
      if (!options.initializesComponents) return undefined;
      return type.derived.components.map((component) => component.initial ?? startingValue(component, options));
    default:
      return undefined;
  }
}

/** The value that the options give each element of a variable or a component, if any. */
export function startingValue(entity: model.DataEntity, options: SourceOptions): model.Constant | undefined {
  const { type, span, pointer, allocatable } = entity;
  const value = pointer || allocatable ? undefined : startingScalar(type, options);
  return value === undefined ? undefined : { kind: "constant", type, shape: model.SCALAR, span, value };
}

export function fillBytes(cx: Context, entity: Value, byte: number): void {
  const each = cx.builder.value(fir.BoxEleSizeOp, { val: boxOf(cx, entity) }, i64);
  const size = cx.math.mul(each, convert(cx, sizeOf(cx, entity), i64));
  const address = convert(cx, addressOf(cx, entity), fir.ref(i8));
  new Scalars(cx, i64).callC("memset", [address, cx.integer(byte, i32), size], address.type);
}

/** Stores in a new variable the value that the options ask for, if any. */
export function storeStartingValue(cx: Context, variable: model.Variable, entity: Value): void {
  const { options } = cx.unit;
  const { type } = variable;
  if (type.category === "character" && (type.kind === 1 || options.initialCharacter === 0)) {
    if (options.initialCharacter !== undefined) fillBytes(cx, entity, options.initialCharacter);
    return;
  }
  const constant = startingValue(variable, options);
  if (!constant) return;
  let value = emitConstant(cx, constant);
  if (type.category === "real" && options.initialReal === "snan") {
    const bits = cx.integer(SIGNALLING_NANS[type.kind], integer(8 * type.kind));
    value = cx.builder.value(arith.BitcastOp, { in: bits }, elementTypeOf(entity));
  }
  forEachIndex(cx, extentsOf(cx, entity), (indices) => assign(cx, value, elementAt(cx, entity, indices), true));
}
