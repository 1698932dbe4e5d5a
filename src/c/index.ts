/** The C and C++ front end. */
import { unitViews, type FrontEndContext, type Unit } from "../openacc/front-end.ts";
import { inferredLevels } from "../openacc/routines/index.ts";
import { preprocess } from "../preprocess/index.ts";
import type { SourceFile } from "../source/text.ts";
import { describeUnit } from "./debug/index.ts";
import { emitUnit } from "./emit/index.ts";
import type { TranslationUnit } from "./model/symbols.ts";
import { outlineUnit } from "./outline/index.ts";
import { cppSemantics } from "./semantics/cpp/index.ts";
import { analyseUnit } from "./semantics/unit.ts";

export interface CUnit extends Unit {
  readonly model: TranslationUnit;
}

export function analyseC(file: SourceFile, context: FrontEndContext): CUnit {
  const model = analyseUnit(
    preprocess(file, context),
    context,
    context.options.language === "c++" ? cppSemantics : undefined,
  );
  return {
    model,
    describe: (module) => describeUnit(model, module),
    ...unitViews(
      () => outlineUnit(model),
      inferredLevels,
      (levels) => emitUnit(model, context, levels),
    ),
  };
}
