/** Recipes: how to make, fill, combine and drop the copies that private, firstprivate and reduction need. */
import { defineOp } from "../../ir/definition.ts";
import type { Operation } from "../../ir/operation.ts";
import { attributeOf, symbolDefinition, type } from "../../ir/properties.ts";
import { ReductionOperatorAttr } from "./attributes.ts";
import * as rules from "./rules/symbols.ts";

const properties = { sym_name: symbolDefinition, type };
const traits = ["isolated", "symbol"] as const;

function format(middle: string): string {
  return `$sym_name : $type attr-dict-with-keyword ${middle} {{destroy $destroyRegion}}`;
}

export const PrivateRecipeOp = defineOp("acc.private.recipe", {
  summary: "Makes and drops an uninitialised copy of a variable.",
  verify: rules.privateRecipe,
  properties,
  regions: ["initRegion", "destroyRegion"],
  traits,
  format: format("init $initRegion"),
});

export const FirstprivateRecipeOp = defineOp("acc.firstprivate.recipe", {
  summary: "Makes, fills and drops a copy of a variable.",
  verify: rules.firstprivateRecipe,
  properties,
  regions: ["initRegion", "copyRegion", "destroyRegion"],
  traits,
  format: format("init $initRegion copy $copyRegion"),
});

export const ReductionRecipeOp = defineOp("acc.reduction.recipe", {
  summary: "Makes a copy of a variable that holds an operator's identity, and combines a copy into another.",
  verify: rules.reductionRecipe,
  properties: { ...properties, reductionOperator: attributeOf(ReductionOperatorAttr) },
  regions: ["initRegion", "combinerRegion", "destroyRegion"],
  traits,
  format: format("reduction_operator $reductionOperator init $initRegion combiner $combinerRegion"),
});

export function isRecipeOp(op: Operation): boolean {
  return op.is(PrivateRecipeOp) || op.is(FirstprivateRecipeOp) || op.is(ReductionRecipeOp);
}
