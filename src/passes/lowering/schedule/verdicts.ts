/** Decides which loops may run in parallel, and adds the clauses that they need to do so. */
import * as acc from "../../../dialects/acc/index.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { Recipes } from "../../../openacc/emit/recipes.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { decode } from "../../../source/text.ts";
import { writesAdjacently } from "../../analysis/adjacency.ts";
import { findDependence } from "../../analysis/dependence.ts";
import { leavesLanesFree } from "../../analysis/device-code.ts";
import { Effects, type Effect } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { LiveOut } from "../../analysis/scalars.ts";
import { variableName } from "../../analysis/variables.ts";
import { reductionsBy } from "../kernels/repeatable.ts";
import type { Loop } from "../loops.ts";
import { addClauses, ScalarExaminer, type MissingClause } from "./clauses.ts";
import type { Levels } from "./levels.ts";
import { explain, nameForMessage } from "./obstacles.ts";

export interface Verdict {
  /** Why the loop must run sequentially, if it must. The text is empty if the program itself asks for that. */
  readonly obstacle?: string;
  /** Whether the iterations that one gang receives must run in order. */
  readonly changesGangState?: boolean;
  /**
   * Whether the loop may change what its bounds are computed from, so that a gang that starts late would see other
   * bounds.
   */
  readonly changesBounds?: boolean;
  /**
   * Whether the loop was proved parallel, has no reductions, and writes adjacent elements in consecutive iterations.
   */
  readonly isAdjacent?: boolean;
}

const IN_ORDER: Verdict = { obstacle: "" };

export class Verdicts {
  readonly memory: Effects;
  private readonly verdicts = new Map<Operation, Verdict>();
  private readonly liveOut: LiveOut;
  private readonly recipes: Recipes;
  private readonly symbols: Map<string, Operation>;

  constructor(
    module: Operation,
    private readonly levels: Levels,
    private readonly diagnostics: Diagnostics,
  ) {
    this.symbols = symbolsOf(module);
    this.memory = new Effects(this.symbols);
    this.liveOut = new LiveOut(this.memory);
    this.recipes = new Recipes(module, this.symbols);
  }

  /** Judges every loop within some device code, inner before outer. */
  judgeAll(code: Operation): void {
    for (const loop of code.collect(acc.LoopOp).reverse()) {
      this.verdicts.set(loop, this.judge(loop, this.levels.collapsedOf(loop)));
    }
  }

  of(loop: Operation): Verdict {
    return this.verdicts.get(loop) ?? IN_ORDER;
  }

  isParallel(loop: Operation): boolean {
    return this.of(loop).obstacle === undefined;
  }

  /**
   * Decides whether a loop's first `levels` levels may run in any order. If they may, this adds the clauses that the
   * loop needs.
   */
  judge(loop: Loop, levels: number): Verdict {
    const mode = this.levels.modeOf(loop);
    if (mode === "seq" || loop.closest((op) => op.is(acc.SerialOp))) return IN_ORDER;
    if (loop.fields.step.length === 0) return { obstacle: "its iterations cannot be counted beforehand" };
    this.liveOut.prepare(loop);
    const values = new LoopValues(loop, this.memory);
    const stated = mode === "independent";
    const { missing, settled, carried, serial, unproved, changesGangState } = new ScalarExaminer(
      loop,
      values,
      this.liveOut,
      stated,
    ).examine();
    if (serial) return { obstacle: `no reduction can do what its iterations do to ${nameForMessage(serial)}` };
    if (unproved)
      return { obstacle: `${nameForMessage(unproved)} needs a 'reduction' clause, which could change its result` };
    const dependence = stated ? undefined : findDependence(values, levels, settled);
    if (dependence && carried) return { obstacle: `${nameForMessage(carried)} carries a value between iterations` };
    if (dependence) return { obstacle: explain(dependence) };

    // The program vouches for a loop that it calls independent, but not for the results that the gangs leave in
    // scalars.
    const results = missing.flatMap(({ address, need }) =>
      need.kind === "private" ? [] : this.memory.at(loop, address, true),
    );
    const changes = stated ? [...results, ...reductionsBy(loop, this.memory)] : undefined;
    const changesBounds = mayChangeBounds(values, changes);
    const reduces = loop.fields.reductionOperands.length > 0 || missing.some(({ need }) => need.kind === "reduction");
    const [outer, construct] = [loop.closest((op) => op.is(acc.LoopOp)), loop.closest(acc.isComputeOp)];
    // Such a loop would get no lanes, so a reduction would only change its rounding.
    const isPlain = !stated && outer && construct?.is(acc.ParallelOp) && this.levels.statedDims(loop).length === 0;
    if (isPlain && reduces && loop.fields.reductionOperands.length === 0) return IN_ORDER;
    const isAdjacent = isPlain && !reduces && leavesLanesFree(outer) && writesAdjacently(values, construct);
    addClauses(loop, missing, this.recipes);
    for (const clause of missing) this.remark(loop, clause);
    return { changesGangState: changesGangState && stated, changesBounds, isAdjacent };
  }

  private remark(loop: Loop, { address, need }: MissingClause): void {
    const name = decode(variableName(address));
    const message =
      need.kind === "reduction" ? `implicit reduction(${need.operator}:${name})` : `implicit private(${name})`;
    if (name) this.diagnostics.report({ rule: "implicit-data", severity: "remark", span: spanOf(loop), message });
  }
}

/**
 * Whether a loop may change what its bounds read. If `writes` is given, only those count, and only where a bound reads
 * the same variable.
 */
function mayChangeBounds({ prelude, memory, changes }: LoopValues, writes: readonly Effect[] | undefined): boolean {
  const reads = [...prelude].flatMap((op) => (acc.isEntryOp(op) ? [] : memory.throughout(op)));
  const families = new Set(writes?.map(({ origin }) => origin?.family));
  return reads.some((read) => (writes ? families.has(read.origin?.family) : changes.overlap(read)));
}
