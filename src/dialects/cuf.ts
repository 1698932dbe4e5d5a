/** The one op of Flang's CUDA Fortran dialect that appears beside OpenACC's constructors. */
import { anyType, defineOp } from "../ir/definition.ts";
import { symbolPath } from "../ir/properties.ts";

export const RegisterModuleOp = defineOp("cuf.register_module", {
  summary: "Registers a GPU module with the CUDA runtime.",
  properties: { name: symbolPath },
  results: { modulePtr: anyType },
  format: "$name attr-dict -> type($modulePtr)",
});
