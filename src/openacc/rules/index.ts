/** The rules that need more than one directive, and no more than one file. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { walkOutline, type Construct, type Outline } from "../outline.ts";
import { checkAccumulation, checkAtomicTarget } from "./accumulation.ts";
import { checkDeadCalls } from "./dead-calls.ts";
import { checkDeclares } from "./declare.ts";
import { checkDefaultNone } from "./default-none.ts";
import { checkElements } from "./elements.ts";
import { checkJumps } from "./jumps.ts";
import { checkLoop } from "./loops.ts";
import { checkLostValues } from "./lost-values.ts";
import { checkNesting, checkOuterPlacement } from "./nesting.ts";
import { checkOperands } from "./operands.ts";
import type { ConstructContext, ConstructRule } from "./context.ts";
import { checkSentinels } from "./sentinels.ts";
import { checkSharedElements } from "./shared-elements.ts";
import { checkSharedScalars } from "./shared-scalars.ts";
import { checkSubscripts } from "./subscripts.ts";
import { checkUninitialized, checkUnsetPrivates, mappedElsewhere } from "./uninitialized.ts";

const constructRules: readonly ConstructRule[] = [
  checkOperands,
  checkNesting,
  checkLoop,
  checkDefaultNone,
  checkAccumulation,
  checkAtomicTarget,
  checkUninitialized,
  checkUnsetPrivates,
  checkElements,
  checkSharedElements,
  checkSharedScalars,
  checkLostValues,
];

/** Returns the variables that `declare` directives name. */
export function checkStructure(outline: Outline, diagnostics: Diagnostics): ConstructContext["declared"] {
  const { conventions } = outline;
  const found = outline.definitions.map((definition) => {
    const constructs: [Construct, ConstructContext["around"]][] = [];
    walkOutline(definition.body, (node, around) => {
      if (node.kind === "construct") constructs.push([node, [...around]]);
    });
    return { definition, constructs };
  });
  const declared = checkDeclares(outline, found, diagnostics);
  const mapped = mappedElsewhere(outline, found);
  for (const directive of outline.directives) {
    checkOuterPlacement(directive, diagnostics);
    checkOperands({ kind: "construct", directive, body: [] }, { conventions, diagnostics });
  }
  for (const { definition, constructs } of found) {
    if (constructs.length > 0 || definition.procedure.routines.length > 0) checkDeadCalls(definition, diagnostics);
    if (constructs.length === 0) continue;
    checkJumps(definition, diagnostics);
    checkSubscripts(definition, diagnostics);
    for (const [construct, around] of constructs) {
      const enclosing = around.filter((container) => container.kind === "construct");
      const context = { conventions, diagnostics, definition, around, enclosing, declared, mapped };
      for (const rule of constructRules) rule(construct, context);
    }
  }
  checkSentinels(outline, diagnostics);
  return declared;
}
