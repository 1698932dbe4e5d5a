/** The op of MLIR's `test` dialect that its OpenACC tests write in custom form. The others pass through in generic form. */
import { anyType, defineOp, variadic } from "../ir/definition.ts";
import { bool, symbolPath } from "../ir/properties.ts";

export const CallAndStoreOp = defineOp("test.call_and_store", {
  summary: "Calls a symbol, which need not exist, and writes to an address before or after that.",
  operands: { address: anyType, callee_operands: variadic(anyType) },
  properties: { callee: symbolPath, store_before_call: bool },
  results: { results: variadic(anyType) },
  roles: { callee: "callee", writes: "address" },
  format: "$callee($callee_operands), $address attr-dict : signature()",
  mainFormat: "$callee($callee_operands), $address prop-list attr-dict : signature()",
});
