/** The `ub` dialect. */
import { anyType, defineOp, optional } from "../ir/definition.ts";
import { anyAttribute } from "../ir/properties.ts";

export const PoisonOp = defineOp("ub.poison", {
  summary: "A value that must not be used.",
  properties: { value: optional(anyAttribute) },
  results: { result: anyType },
  traits: ["pure"],
  format: "attr-dict : type($result)",
});
