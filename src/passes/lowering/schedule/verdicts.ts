/** Decides which loops may run in parallel, and gives them the clauses that they lack for it. */
import * as acc from "../../../dialects/acc/index.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { Recipes } from "../../../openacc/emit/recipes.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { decode } from "../../../source/text.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { variableName } from "../../analysis/variables.ts";
import type { Loop } from "../loops.ts";
import { DependenceTest, nameForMessage } from "./dependence.ts";
import type { Levels } from "./levels.ts";
import { addClause, ScalarAnalysis } from "./scalars.ts";

export interface Verdict {
  /** Why it must run in order, if it must. Empty where the program says so. */
  readonly obstacle?: string;
  /** Whether the iterations that one gang gets must run in order. */
  readonly changesGangState?: boolean;
}

export class Verdicts {
  private readonly verdicts = new Map<Operation, Verdict>();
  private readonly analyses = new Map<Operation, ScalarAnalysis>();
  private readonly dependence: DependenceTest;

  constructor(
    private readonly levels: Levels,
    private readonly recipes: Recipes,
    private readonly diagnostics: Diagnostics,
  ) {
    this.dependence = new DependenceTest(levels.symbols);
  }

  /** Judges every loop within some device code, inner before outer. */
  judgeAll(code: Operation): void {
    const procedure = code.has("function") ? code : code.closest((op) => op.has("isolated"))!;
    if (!this.analyses.has(procedure)) this.analyses.set(procedure, new ScalarAnalysis(procedure, this.recipes));
    const scalars = this.analyses.get(procedure)!;
    for (const loop of code.collect(acc.LoopOp).reverse()) {
      this.verdicts.set(loop, code.is(acc.SerialOp) ? { obstacle: "" } : this.judge(loop, scalars));
    }
  }

  of(loop: Operation): Verdict {
    return this.verdicts.get(loop) ?? { obstacle: "" };
  }

  isParallel(loop: Operation): boolean {
    return this.of(loop).obstacle === undefined;
  }

  private judge(loop: Loop, scalars: ScalarAnalysis): Verdict {
    const mode = this.levels.modeOf(loop);
    if (mode === "seq") return { obstacle: "" };
    if (loop.fields.step.length === 0) return { obstacle: "its iterations cannot be counted beforehand" };
    const within = accessesWithin(loop);
    const { missing, carried, changesGangState } = scalars.examine(loop, within, mode === "independent");
    if (mode === "auto") {
      const settled = new Set(missing.map(({ variable }) => variable));
      const obstacle = this.dependence.obstacle(loop, this.levels.collapsedOf(loop), within, settled);
      if (obstacle)
        return { obstacle: carried ? `${nameForMessage(carried)} carries a value between iterations` : obstacle };
    }
    for (const clause of missing) {
      addClause(loop, clause, this.recipes);
      const name = decode(variableName(clause.address));
      const message =
        clause.purpose === "private" ? `implicit private(${name})` : `implicit reduction(${clause.purpose}:${name})`;
      if (name) this.diagnostics.report({ rule: "implicit-data", severity: "remark", span: spanOf(loop), message });
    }
    return { changesGangState: changesGangState && mode === "independent" };
  }
}
