/** The simplest operand of a data clause. */
import { firHost } from "../../../hosts/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import type { DataReference } from "../../../openacc/emit/index.ts";
import { known } from "../../../source/invariant.ts";

/** Refers to the whole of a variable, without bounds, and ignores any attempt to rebind it. */
export function plainReference(variable: Value, name: string): DataReference {
  return {
    variable,
    varType: known(firHost.variableType(variable), "the type of a variable"),
    bounds: [],
    name,
    rebind() {},
  };
}
