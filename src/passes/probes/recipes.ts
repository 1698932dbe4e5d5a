/**
 * Shows the recipes and the names that the passes give to variables.
 *
 *     %0 = memref.alloca() {test.var = "x"}      ->      acc.private.recipe @private_x : memref<f32> init { ... }
 */
import * as acc from "../../dialects/acc/index.ts";
import { hostOf } from "../../hosts/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { opPrinter } from "../../ir/print/index.ts";
import { recipeName, writeRecipe, type RecipeRequest } from "../../openacc/emit/recipes.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode } from "../../source/text.ts";
import { variableName } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { markedOps, textOfMark } from "./marks.ts";

function requestFor(variable: Value, purpose: RecipeRequest["purpose"]): RecipeRequest | undefined {
  const host = hostOf(variable.type);
  const varType = host?.variableType(variable);
  const storage = varType && host?.storage(variable, varType, 0);
  return host && storage && { purpose, host, storage, type: variable.type, rank: 0 };
}

export const testRecipePopulate = definePass("test-acc-recipe-populate", {
  summary: 'Writes a recipe for each variable that has an attribute `test.var = "name"`.',
  options: {
    "recipe-type": {
      summary: "the kind of recipe; the last makes both kinds",
      initial: "private",
      choices: ["private", "firstprivate", "private_from_firstprivate"],
    },
  },
  run(module, { options: { "recipe-type": kind }, diagnostics }) {
    const builder = Builder.atStart(module.body);
    const purposes = (["firstprivate", "private"] as const).filter((purpose) => kind.split("_").includes(purpose));
    for (const op of markedOps(module, "test.var")) {
      const name = textOfMark(op, "test.var") ?? "";
      builder.location = op.location;
      for (const purpose of op.resultCount > 0 ? purposes : []) {
        const request = requestFor(op.result, purpose);
        if (!request) {
          diagnostics.error("unsupported", spanOf(op), `Failed to create ${purpose} recipe for ${decode(name)}`);
          continue;
        }
        const recipe = writeRecipe(builder, `${purpose === "private" ? kind : purpose}_${name}`, request);
        const copy = recipe.body.last?.operands[0].definingOp;
        copy?.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(name));
      }
    }
  },
});

/** Returns the line that shows the name of the recipe that the op's `test.recipe_name` asks for. */
function describeRecipeName(op: Operation, diagnostics: Diagnostics): string | undefined {
  const kind = op.attributes?.get("test.recipe_name")?.as(acc.RecipeKindAttr);
  if (kind === undefined || op.resultCount === 0) return undefined;
  const { type } = op.result;
  const typeName = hostOf(type)?.typeName?.(type) ?? requestFor(op.result, "private")?.storage.name;
  if (typeName === undefined) {
    diagnostics.notYetImplemented(spanOf(op), "variable privatization (incomplete recipe name handling)");
    return undefined;
  }
  const name = recipeName(kind.replace(/_recipe$/, ""), typeName);
  return `getRecipeName(kind=${kind}, type=${typeText(type)})="${name}"`;
}

export const testSupport = definePass("test-acc-support", {
  summary: "Shows the variable's name for each op with `test.var_name`, and the recipe's for `test.recipe_name`.",
  description: "The text of a `test.emit_nyi` attribute is reported as not yet implemented.",
  local: true,
  run(root, { diagnostics, print }) {
    const show = opPrinter(root);
    root.walk((op) => {
      const named = op.attributes?.has("test.var_name") ? op.results : [];
      const answers = named.map((result) => `getVariableName="${variableName(result)}"`);
      for (const answer of answers.concat(describeRecipeName(op, diagnostics) ?? [])) {
        print(`op=${show(op)}\n\t${answer}`, "stdout");
      }
      const missing = textOfMark(op, "test.emit_nyi");
      if (missing !== undefined) diagnostics.notYetImplemented(spanOf(op), decode(missing));
    });
  },
});
