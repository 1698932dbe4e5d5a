/** HLFIR's ops for transformational intrinsic functions. Their operands are the functions' arguments. */
import { anyType, defineOp } from "../../ir/definition.ts";
import { fastmath } from "../arith.ts";
import { maybe, TYPED } from "../fir/syntax.ts";

const reading = { results: { result: anyType }, traits: ["readsOperands"] } as const;

const maskReduction = { operands: { mask: anyType, dim: maybe }, ...reading, format: `$mask {{dim $dim}} ${TYPED}` };

export const AllOp = defineOp("hlfir.all", { ...maskReduction, summary: "`all`" });
export const AnyOp = defineOp("hlfir.any", { ...maskReduction, summary: "`any`" });
export const CountOp = defineOp("hlfir.count", { ...maskReduction, summary: "`count`" });

const reduction = {
  operands: { array: anyType, dim: maybe, mask: maybe },
  properties: { fastmath },
  ...reading,
  format: `$array {{dim $dim}} {{mask $mask}} ${TYPED}`,
};

export const SumOp = defineOp("hlfir.sum", { ...reduction, summary: "`sum`" });
export const ProductOp = defineOp("hlfir.product", { ...reduction, summary: "`product`" });
export const MaxvalOp = defineOp("hlfir.maxval", { ...reduction, summary: "`maxval`" });
export const MinvalOp = defineOp("hlfir.minval", { ...reduction, summary: "`minval`" });

const location = {
  ...reduction,
  operands: { ...reduction.operands, back: maybe },
  format: `$array {{dim $dim}} {{mask $mask}} {{back $back}} ${TYPED}`,
};

export const MaxlocOp = defineOp("hlfir.maxloc", { ...location, summary: "`maxloc`" });
export const MinlocOp = defineOp("hlfir.minloc", { ...location, summary: "`minloc`" });

const product = {
  operands: { lhs: anyType, rhs: anyType },
  properties: { fastmath },
  ...reading,
  format: `$lhs $rhs ${TYPED}`,
};

export const DotProductOp = defineOp("hlfir.dot_product", { ...product, summary: "`dot_product`" });
export const MatmulOp = defineOp("hlfir.matmul", { ...product, summary: "`matmul`" });
export const MatmulTransposeOp = defineOp("hlfir.matmul_transpose", {
  ...product,
  summary: "`matmul` whose first argument is transposed.",
});

export const TransposeOp = defineOp("hlfir.transpose", {
  summary: "`transpose`",
  operands: { array: anyType },
  ...reading,
  format: `$array ${TYPED}`,
});

export const CShiftOp = defineOp("hlfir.cshift", {
  summary: "`cshift`",
  operands: { array: anyType, shift: anyType, dim: maybe },
  ...reading,
  format: `$array $shift {{dim $dim}} ${TYPED}`,
});

export const EOShiftOp = defineOp("hlfir.eoshift", {
  summary: "`eoshift`",
  operands: { array: anyType, shift: anyType, boundary: maybe, dim: maybe },
  ...reading,
  format: `$array $shift {{boundary $boundary}} {{dim $dim}} ${TYPED}`,
});

export const ReshapeOp = defineOp("hlfir.reshape", {
  summary: "`reshape`",
  operands: { array: anyType, shape: anyType, pad: maybe, order: maybe },
  ...reading,
  format: `$array $shape {{pad $pad}} {{order $order}} ${TYPED}`,
});

export const CharTrimOp = defineOp("hlfir.char_trim", {
  summary: "`trim`",
  operands: { chr: anyType },
  ...reading,
  format: `$chr ${TYPED}`,
});

export const IndexOp = defineOp("hlfir.index", {
  summary: "`index`",
  operands: { substr: anyType, str: anyType, back: maybe },
  ...reading,
  format: `$substr in $str {{back $back}} ${TYPED}`,
});
