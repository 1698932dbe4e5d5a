/** Passes an array that may have gaps to a dummy argument that must have none. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import { all, any, convert, multiply, not } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { buildIf, choose, forEachIndex } from "./regions.ts";
import { allocation, declareTemporary } from "./temporaries.ts";
import { descriptorOf, isTrivial } from "./types.ts";

export interface Transfer {
  /** Whether the callee may change the array. */
  readonly copyBack: boolean;
  /** Set if the array may be absent. */
  readonly present?: Value;
}

function isDense(cx: Context, box: Value): Value {
  let size = cx.builder.value(fir.BoxEleSizeOp, { val: box }, index);
  const tests = fir.shapeOf(box.type)!.map((_, dim) => {
    const { extent, stride } = entities.dimension(cx, box, dim);
    const test = any(cx, [cx.math.compare(stride, "==", size), cx.math.compare(extent, "<=", cx.index(1))]);
    size = multiply(cx, size, extent);
    return test;
  });
  return all(cx, tests);
}

/** The same as `hlfir.copy_in` and `hlfir.copy_out`, which call the runtime. */
function copyInline(cx: Context, box: Value, copyBack: boolean): Value {
  const extents = entities.extentsOf(cx, box);
  const data = fir.dataType(box.type);
  const copy = (from: Value, to: Value): void =>
    forEachIndex(cx, extents, (indices) =>
      entities.storeTo(cx, entities.load(cx, entities.elementAt(cx, from, indices)), entities.elementAt(cx, to, indices)),
    );
  const gaps = not(cx, isDense(cx, box));
  const gather = (): Value => {
    const memory = cx.builder.value(fir.AllocMemOp, allocation(data, { extents }));
    copy(box, declareTemporary(cx, memory, { extents }));
    return memory;
  };
  const heapref = choose(cx, gaps, fir.heap(data), gather, () => convert(cx, entities.addressOf(cx, box), fir.heap(data)));
  const dense = declareTemporary(cx, heapref, { extents });
  cx.defer(() =>
    buildIf(cx, gaps, () => {
      if (copyBack) copy(dense, box);
      cx.builder.create(fir.FreeMemOp, { heapref });
    }),
  );
  return dense;
}

/** The array itself if its elements turn out to be adjacent, and otherwise a copy that lasts until the scope ends. */
export function copyIn(cx: Context, box: Value, { copyBack, present }: Transfer): Value {
  const plain = !present && entities.rankOf(box) > 0 && isTrivial(entities.elementTypeOf(box));
  if (cx.device && plain) return copyInline(cx, box, copyBack);
  const temp = cx.alloca(descriptorOf(fir.heap(fir.dataType(box.type)), entities.isPolymorphicEntity(box)));
  const op = cx.builder.create(hlfir.CopyInOp, { var: box, tempBox: temp, var_is_present: present });
  const [copy, was_copied] = op.results;
  cx.defer(() => cx.builder.create(hlfir.CopyOutOp, { temp, was_copied, var: copyBack ? box : undefined }));
  return copy;
}
