/** A maximum or a minimum by the comparison that the program itself uses. A builtin integer type does not say which that is. */
import * as arith from "../dialects/arith.ts";
import type { Numbers } from "../ir/meaning.ts";
import { widthOf } from "../ir/types.ts";
import type { Scalar, Storage } from "./host.ts";

/** Returns the storage with its scalars combined in this order. A NaN never replaces a total, and is never replaced. */
export function inOrder(storage: Storage, order: Numbers): Storage {
  const { forEachScalar } = storage;
  if (!forEachScalar || (order !== "unsigned" && order !== "float")) return storage;
  return {
    ...storage,
    name: `${storage.name}_${order === "float" ? "ordered" : "unsigned"}`,
    forEachScalar: (builder, variables, bounds, visit) =>
      forEachScalar(builder, variables, bounds, (scalar, addresses) => visit(ordered(scalar, order), addresses)),
  };
}

function ordered(scalar: Scalar, order: "unsigned" | "float"): Scalar {
  const { type } = scalar;
  return {
    type,
    identity(builder, identity) {
      if (order === "float") return scalar.identity(builder, identity);
      return arith.integerConstant(builder, identity === "least" ? 0n : 2n ** BigInt(widthOf(type)) - 1n, type);
    },
    combine(builder, operator, total, part) {
      const [lhs, rhs] = operator === "max" ? [part, total] : [total, part];
      const condition =
        order === "float"
          ? builder.value(arith.CmpFOp, { predicate: "ogt", lhs, rhs })
          : builder.value(arith.CmpIOp, { predicate: "ugt", lhs, rhs });
      return builder.value(arith.SelectOp, { condition, true_value: part, false_value: total });
    },
  };
}
