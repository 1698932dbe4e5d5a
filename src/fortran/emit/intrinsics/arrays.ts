/** The functions that build and rearrange arrays. */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32, i8 } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";
import { atLeastZero, tripCount } from "../arithmetic.ts";
import { isContiguous } from "../designators.ts";
import * as entities from "../entity.ts";
import { emitAddress, emitBox, emitEntity, emitIndex, emitValue } from "../expressions.ts";
import { buildElemental } from "../temporaries.ts";
import { descriptorOf, firShape } from "../types.ts";
import { optionalBox, optionalOperand, valueOr } from "./arguments.ts";
import { applyOp, fromRuntime } from "./results.ts";
import type { Procedure, Scalars } from "./scalars.ts";

/** The array of a shift. With lower bounds other than 1, the optimizer of Flang 22 gives wrong results. */
function shifted({ cx }: Scalars, array: model.Expr): Value {
  const box = emitEntity(cx, array);
  if (entities.lowerBoundsOf(cx, box).every(({ constant }) => constant === 1n)) return box;
  const type = descriptorOf(fir.dataType(box.type), entities.isPolymorphicEntity(box));
  return cx.builder.value(fir.ReboxOp, { box }, type);
}

const isPolymorphic = ({ type }: model.Expr): boolean => model.isPolymorphic(type);

const spread: Procedure = (m, [source, dim, copies]) => {
  const { cx } = m;
  const entity = entities.load(cx, emitEntity(cx, source));
  const [which, count] = [emitIndex(cx, dim), atLeastZero(cx, emitIndex(cx, copies))];
  const given = entities.extentsOf(cx, entity);
  const places = [...given, count].map((_, at) => at);
  const extents = places.map((at) =>
    m.pick(
      which,
      places.map((added) => given.toSpliced(added, 0, count)[at]),
    ),
  );
  const [length] = entities.typeParametersOf(cx, entity);
  return buildElemental(
    cx,
    m.result,
    { extents, length, mold: isPolymorphic(source) ? entity : undefined },
    (indices) => {
      const rest = given.map((_, at) =>
        m.pick(
          which,
          places.map((added) => indices.toSpliced(added, 1)[at]),
        ),
      );
      return entities.elementAt(cx, entity, rest);
    },
  );
};

function sizeInBytes(type: model.Type, shape: model.Shape): number | undefined {
  const [size, count] = [model.typeLayout(type)?.size, model.elementCount(shape)];
  return model.isPolymorphic(type) || size === undefined || count === undefined ? undefined : size * count;
}

/** The most bytes that are transferred through the stack. */
const LARGEST_INLINE_TRANSFER = 4096;

const transfer: Procedure = (m, [source, mold, size], shape) => {
  const { cx } = m;
  const [from, to] = [sizeInBytes(source.type, source.shape), sizeInBytes(mold.type, shape)];
  if (from === undefined || to === undefined || to > LARGEST_INLINE_TRANSFER || !isContiguous(source)) {
    const args = [emitBox(cx, source), emitBox(cx, mold)];
    if (!size) return fromRuntime(m, "Transfer", args, shape, isPolymorphic(mold));
    return fromRuntime(m, "TransferSize", [...args, emitValue(cx, size)], shape, isPolymorphic(mold));
  }
  const result = cx.alloca(fir.array(firShape(shape), m.result));
  const bytes = fir.ref(fir.array([Math.min(from, to)], i8));
  const fields = { source: m.as(bytes, emitAddress(cx, source)), destination: m.as(bytes, result), no_overlap: true };
  if (from > 0 && to > 0) cx.builder.create(fir.CopyOp, fields);
  return entities.load(cx, result);
};

function dimension(m: Scalars, dim: model.Expr | undefined): Value | undefined {
  return dim && valueOr(m.cx, dim, m.as(i32, 1));
}

function besselRange(name: string): Procedure {
  return (m, [first, last, x]) => {
    const { cx } = m;
    const [lower, upper, value] = [emitIndex(cx, first), emitIndex(cx, last), emitValue(cx, x)];
    return buildElemental(cx, m.result, { extents: [tripCount(cx, lower, upper)] }, ([at]) =>
      m.libm(name, [m.as(i32, m.add(lower, m.sub(at, 1))), value]),
    );
  };
}

export const arrayFunctions: Readonly<Record<string, Procedure>> = {
  transpose: (m, [matrix], shape) =>
    applyOp(m, hlfir.TransposeOp, { array: emitEntity(m.cx, matrix) }, shape, isPolymorphic(matrix)),
  cshift(m, [array, shift, dim], shape) {
    const fields = { array: shifted(m, array), shift: emitValue(m.cx, shift), dim: dimension(m, dim) };
    return applyOp(m, hlfir.CShiftOp, fields, shape, isPolymorphic(array));
  },
  eoshift(m, [array, shift, boundary, dim], shape) {
    const fields = { array: shifted(m, array), shift: emitValue(m.cx, shift), dim: dimension(m, dim) };
    const all = { ...fields, boundary: optionalOperand(m.cx, boundary) };
    return applyOp(m, hlfir.EOShiftOp, all, shape, isPolymorphic(array));
  },
  reshape(m, [source, extents, pad, order], shape) {
    const { cx } = m;
    const fields = { array: emitEntity(cx, source), shape: emitEntity(cx, extents) };
    const all = { ...fields, pad: optionalOperand(cx, pad), order: optionalOperand(cx, order) };
    return applyOp(m, hlfir.ReshapeOp, all, shape, isPolymorphic(source));
  },
  pack(m, [array, mask, vector], shape) {
    const args = [emitBox(m.cx, array), emitBox(m.cx, mask), optionalBox(m.cx, vector)];
    return fromRuntime(m, "Pack", args, shape, isPolymorphic(array));
  },
  unpack: (m, args, shape) =>
    fromRuntime(
      m,
      "Unpack",
      args.map((arg) => emitBox(m.cx, arg)),
      shape,
      isPolymorphic(args[0]),
    ),
  spread,
  transfer,
  bessel_jn: besselRange("jn"),
  bessel_yn: besselRange("yn"),
};
