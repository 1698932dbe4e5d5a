/** The acc dialect's types, and the constraints that its ops share. */
import type { TypeConstraint } from "../../ir/definition.ts";
import { defineType, withoutParameters, wrappingType, type Type } from "../../ir/entity.ts";
import { isPointerLike } from "../../ir/types.ts";

export const DataBoundsType = defineType("acc.data_bounds_ty", {
  ...withoutParameters,
  summary: "One dimension of an array section.",
});
export const boundsType: Type = DataBoundsType.get(null);

export const DeclareTokenType = defineType("acc.declare_token", {
  ...withoutParameters,
  summary: "Joins an `acc.declare_exit` to its `acc.declare_enter`.",
});
export const declareToken: Type = DeclareTokenType.get(null);

export const PrivateType = defineType<Type>("acc.private_type", {
  ...wrappingType,
  summary: "A handle to storage of which each gang or thread has its own part.",
  pointee: (storage) => storage,
});

export const pointerOrMappable: TypeConstraint = {
  description: "any pointer or mappable",
  test: (type) => isPointerLike(type) || type.kind.spec.mappable === true,
};
