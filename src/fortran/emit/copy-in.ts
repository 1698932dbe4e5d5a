/** Passes an array that may not be contiguous to a dummy argument that must be. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { rankedShape } from "../../hosts/fir/types.ts";
import { ARGUMENT_COPY } from "../../hosts/flat-storage.ts";
import { unit } from "../../ir/attributes.ts";
import type { Value } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import { all, any, convert, multiply, not } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { buildIf, choose, forEachIndex } from "./regions.ts";
import { assign } from "./stores.ts";
import { allocationOperands, declareTemporary } from "./temporaries.ts";
import { descriptorOf } from "./types.ts";

export interface Transfer {
  /** Whether the callee may change the array. */
  readonly copyBack: boolean;
  /** Whether the array is present, if it may be absent. */
  readonly present?: Value;
}

/** Whether an array's elements are adjacent. A dimension of one element, or an empty array, has no stride to get wrong. */
export function isDense(cx: Context, box: Value): Value {
  let size = cx.builder.value(fir.BoxEleSizeOp, { val: box }, index);
  const tests = rankedShape(box.type).map((_, dim) => {
    const { extent, stride } = entities.dimension(cx, box, dim);
    const test = any(cx, [cx.math.compare(stride, "==", size), cx.math.compare(extent, "==", cx.index(1))]);
    size = multiply(cx, size, extent);
    return test;
  });
  return any(cx, [all(cx, tests), cx.math.compare(size, "==", cx.index(0))]);
}

/**
 * Copies an element's bytes. Allocatable components are shared with the original, which is right for a copy that is
 * copied back.
 */
function copyElement(cx: Context, source: Value, destination: Value): void {
  if (entities.elementTypeOf(source).is(fir.RecordType))
    cx.builder.create(fir.CopyOp, { source, destination, no_overlap: true });
  else assign(cx, source, destination);
}

/** Does inline what `hlfir.copy_in` and `hlfir.copy_out` do by calling the runtime. */
function copyInline(cx: Context, box: Value, { copyBack, present }: Transfer): Value {
  const read = (get: () => Value, none: Value): Value =>
    present ? choose(cx, present, none.type, get, () => none) : get();
  const data = fir.dataType(box.type);
  const dimensions = {
    extents: rankedShape(data).map((_, dim) => read(() => entities.extentOf(cx, box, dim), cx.index(0))),
    length: entities.isString(box) ? read(() => entities.lengthOf(cx, box), cx.index(0)) : undefined,
  };
  const copy = (from: Value, to: Value): void =>
    forEachIndex(cx, dimensions.extents, (at) =>
      copyElement(cx, entities.elementAt(cx, from, at), entities.elementAt(cx, to, at)),
    );
  const gaps = read(() => not(cx, isDense(cx, box)), cx.bool(false));
  const gather = (): Value => {
    const memory = cx.builder.value(fir.AllocMemOp, allocationOperands(data, dimensions));
    if (copyBack) memory.definingOp?.setAttribute(ARGUMENT_COPY, unit);
    copy(box, declareTemporary(cx, memory, dimensions));
    return memory;
  };
  const type = fir.heap(data);
  const inPlace = (): Value => read(() => convert(cx, entities.addressOf(cx, box), type), fir.zero(cx.builder, type));
  const heapref = choose(cx, gaps, type, gather, inPlace);
  const dense = declareTemporary(cx, heapref, dimensions);
  cx.defer(() =>
    buildIf(cx, gaps, () => {
      if (copyBack) copy(dense, box);
      cx.builder.create(fir.FreeMemOp, { heapref });
    }),
  );
  return dense;
}

/** Returns the array itself if it turns out to be contiguous, and otherwise a copy that lasts until the scope ends. */
export function copyIn(cx: Context, box: Value, { copyBack, present }: Transfer): Value {
  if (cx.device && entities.rankOf(box) > 0 && !entities.isPolymorphicEntity(box))
    return copyInline(cx, box, { copyBack, present });
  const temp = cx.alloca(descriptorOf(fir.heap(fir.dataType(box.type)), entities.isPolymorphicEntity(box)));
  const op = cx.builder.create(hlfir.CopyInOp, { var: box, tempBox: temp, var_is_present: present });
  const [copy, was_copied] = op.results;
  cx.defer(() => cx.builder.create(hlfir.CopyOutOp, { temp, was_copied, var: copyBack ? box : undefined }));
  return copy;
}
