/**
 * Chooses the levels of parallelism for each loop of device code.
 *
 *     acc.parallel {                     acc.parallel {
 *       acc.loop %i {              ->      acc.loop %i {acc.par_dims = [block_x]} {
 *         acc.loop %j { ... }                acc.loop %j {acc.par_dims = [thread_x]} { ... }
 *
 * Whether a loop may be parallel is decided first, for every loop, by `Verdicts`: the program says so, or dependence
 * analysis proves it. The scheduler then only hands out levels, from the outside in, and never gives one to a loop
 * without that verdict. Three rules keep the result right. Levels nest in the order gang, worker, vector. Gangs cannot
 * wait for each other, so a loop gets them only if its directive implies them, or no other code of its kernel depends
 * on it. And a `parallel` construct whose gang loop must run sequentially gets one gang, since every gang would
 * otherwise run all of it. The other choices affect only speed.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType, ParDim } from "../../../dialects/acc/index.ts";
import { constantTripCount } from "../../../dialects/acc/trip-count.ts";
import { integerConstant } from "../../../dialects/arith.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { i32 } from "../../../ir/types.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { computeConstructs, deviceTypeOption, FEWEST_FOR_LANES } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import {
  bodiesOf,
  CYCLIC,
  deviceRoutines,
  GANG_DIMS,
  isGangDim,
  isThreadDim,
  setDims,
  VECTOR,
  WORKER,
} from "../dimensions.ts";
import { reallocationsIn, refuseReallocation } from "../kernels/reallocation.ts";
import { Clobbers, isRepeatable } from "../kernels/repeatable.ts";
import { splitKernels } from "../kernels/split.ts";
import { loopsIn, type Loop } from "../loops.ts";
import { materializeRecipes } from "../recipes.ts";
import { Levels, rankOf } from "./levels.ts";
import { Verdicts } from "./verdicts.ts";

const GANG = GANG_DIMS[0];

const levelNames: Readonly<Record<string, string>> = {
  block_x: "gang",
  block_y: "gang(dim:2)",
  block_z: "gang(dim:3)",
  thread_y: "worker",
  thread_x: "vector",
};

export const loopSchedule = definePass("acc-loop-schedule", {
  summary: "Gives each loop in device code the launch dimensions that it is spread over, as `acc.par_dims`.",
  description: `It runs after \`acc-implicit-data\`. An \`auto\` loop is parallel only if that can be proved. A scalar that a parallel
loop assigns before it reads becomes private, and one that it only accumulates into becomes a reduction. A \`kernels\` construct is
split into one kernel for each parallel loop, and the host runs the sequential code around them. [The devices' page](../devices.md) gives the rules.`,
  options: { "device-type": deviceTypeOption },
  run: (module, { options, diagnostics }) => schedule(module, options["device-type"], diagnostics),
});

export function schedule(module: Operation, device: DeviceType, diagnostics: Diagnostics): void {
  const levels = new Levels(device, symbolsOf(module));
  const all = [...computeConstructs(module), ...deviceRoutines(module)];
  // A variable that is private to `kernels` behaves as if it were declared there.
  const withPrivates = all.filter((code) => code.is(acc.KernelsOp) && code.fields.privateOperands.length > 0);
  materializeRecipes(withPrivates, levels.symbols, diagnostics);
  const verdicts = new Verdicts(module, levels, diagnostics);
  // All loops are judged first, since splitting one construct moves accesses that the verdicts on another depend on.
  for (const code of all) verdicts.judgeAll(code);
  for (const code of all) {
    const clobbers = new Clobbers(verdicts.memory, (op) => verdicts.isParallel(op));
    const plan = code.is(acc.KernelsOp)
      ? splitKernels(code, clobbers, verdicts.memory.symbols, diagnostics)
      : undefined;
    if (!plan) for (const op of reallocationsIn(code)) refuseReallocation(op);
    const scheduler = new Scheduler(code, plan?.spread ?? new Set(), levels, verdicts, diagnostics);
    for (const op of plan?.steered ?? []) if (op.is(acc.LoopOp)) scheduler.assignLevels(op, [], " on the host");
    for (const body of bodiesOf(code))
      scheduler.visitLoopsIn(body, code.has("function") ? levels.routineRank(code) : 0, false);
  }
}

const isShort = (loop: Loop): boolean => (constantTripCount(loop) ?? Infinity) < FEWEST_FOR_LANES;

class Scheduler {
  constructor(
    private readonly code: Operation,
    /** In `kernels`, the ops that each become a whole kernel. */
    private readonly spread: ReadonlySet<Operation>,
    private readonly levels: Levels,
    private readonly verdicts: Verdicts,
    private readonly diagnostics: Diagnostics,
  ) {}

  /**
   * Schedules the loops in an op. `free` is the rank of the outermost unused level, and `nested` says whether a
   * parallel loop encloses the op.
   */
  visitLoopsIn(outer: Operation, free: number, nested: boolean): void {
    for (const loop of loopsIn(outer)) {
      // The gangs of a kernel cannot wait for each other, so only a loop that is a whole kernel can have them.
      const isWhole = !outer.is(acc.LoopOp) && (this.spread.has(loop) || loop.closest((op) => this.spread.has(op)));
      const isBuried = this.code.is(acc.KernelsOp) && !nested && !isWhole;
      const available = isBuried ? Math.max(free, rankOf(WORKER)) : free;
      const chosen = this.choose(loop, available, nested);
      const dims =
        this.levels.device === "multicore" || this.levels.device === "host" ? chosen.filter(isGangDim) : chosen;
      this.assignLevels(loop, dims);
      if (this.levels.argumentOf(loop, "gang", "Static")) loop.setAttribute(CYCLIC, unit);
      if (this.code.is(acc.ParallelOp) && this.lostItsGangs(loop, nested)) this.useOneGang();
      this.visitLoopsIn(
        loop,
        chosen.length > 0 ? rankOf(chosen[chosen.length - 1]) + 1 : available,
        nested || chosen.length > 0,
      );
    }
  }

  /**
   * Whether a loop's directive partitions it among gangs but it cannot be partitioned, so that every gang would run all
   * of it.
   */
  private lostItsGangs(loop: Loop, nested: boolean): boolean {
    const stated = this.levels.statedDims(loop);
    const isImplied = !nested && stated.length === 0 && this.levels.modeOf(loop) === "independent";
    const meantForGangs = loop.fields.combined !== undefined || stated.some(isGangDim) || isImplied;
    const { obstacle, changesBounds } = this.verdicts.of(loop);
    return meantForGangs && (Boolean(obstacle) || changesBounds === true);
  }

  private useOneGang(): void {
    const one = integerConstant(Builder.before(this.code), 1, i32);
    this.code.set(acc.perDevice.num_gangs.write([{ device: "none", values: [one] }]));
  }

  private choose(loop: Loop, free: number, nested: boolean): ParDim[] {
    const { levels, verdicts } = this;
    if (!verdicts.isParallel(loop)) return [];
    const stated = levels.statedDims(loop).filter((dim) => rankOf(dim) >= free);
    // In `kernels`, only the outermost loop can have gangs, whichever loop asks for them.
    const isKernels = this.code.is(acc.KernelsOp);
    // A level that an inner loop requests out of order is ignored. If it is the gang level, this loop takes it instead.
    const lowest = Math.max(...stated.map(rankOf));
    const limit = levels.rankWithin(loop, (dim) => rankOf(dim) > lowest && (!isKernels || isThreadDim(dim)));
    const inheritsGangs = stated.length > 0 && levels.rankWithin(loop) === rankOf(GANG);
    const fits = (dim: ParDim): boolean => rankOf(dim) >= free && rankOf(dim) < limit;
    const dims = [...stated];
    if (!stated.some(isGangDim) && fits(GANG) && (inheritsGangs || this.takesGangs(loop, stated))) dims.unshift(GANG);
    if (stated.includes(VECTOR) || verdicts.of(loop).changesGangState) return dims;
    if (dims.length === 0 && !this.isWorthLanes(loop)) return dims;

    // The lanes go to the innermost loop that is worth them, whose accesses are the most likely to be contiguous.
    const inner = loop.collect(acc.LoopOp).filter((each) => verdicts.isParallel(each) && this.isWorthLanes(each));
    const wanted = inner.some((each) => !nested || each.fields.reductionOperands.length === 0);
    if (fits(VECTOR) && !wanted) dims.push(VECTOR);
    else if (dims.length === 0 && fits(WORKER)) dims.push(WORKER);
    // No level is left for this loop, but it may later be joined with a loop that has one.
    else if (dims.length === 0 && wanted) loop.set({ independent: ["none"], auto_: undefined, seq: undefined });
    return dims;
  }

  /**
   * Whether a loop gets gangs without asking. OpenACC 2.9.2 gives them to an independent loop that names no level, and
   * it is also safe for a loop that is a whole kernel.
   */
  private takesGangs(loop: Loop, stated: readonly ParDim[]): boolean {
    const { code } = this;
    if (code.has("function")) return false;
    if (code.is(acc.KernelsOp)) return true;
    if (this.verdicts.of(loop).changesBounds) return false;
    if (loop.fields.combined) return true;
    if (this.levels.modeOf(loop) === "independent" && !stated.some(isThreadDim)) return true;
    const isAlone = code.body.ops.every((op) => op === loop.untyped || op.has("terminator") || isRepeatable(op));
    const hasSize = acc.perDevice.num_gangs.readFor(code.fields, this.levels.device).length > 0;
    return (
      loop.parent === code &&
      code.regions[0].blocks.length === 1 &&
      isAlone &&
      !hasSize &&
      !this.verdicts.of(loop).changesGangState
    );
  }

  /**
   * Whether a loop gains from vector lanes. In `parallel`, an `auto` loop may have had no directive, and been meant to
   * run sequentially.
   */
  private isWorthLanes(loop: Loop): boolean {
    if (this.levels.statedDims(loop).length > 0) return true;
    if (isShort(loop)) return false;
    const outer = loop.closest((op) => op.is(acc.LoopOp));
    if (this.levels.modeOf(loop) !== "auto" || this.code.is(acc.KernelsOp) || !outer) return true;
    return this.code.is(acc.ParallelOp) && this.areAdjacent(outer);
  }

  /**
   * Whether all the loops within a loop gain from lanes. A sequential loop beside them would use only one lane of each
   * gang, and a reduction would round differently.
   */
  private areAdjacent(outer: Operation): boolean {
    let [areAll, hasAny] = [true, false];
    outer.walk((op) => {
      if (!op.has("loop")) return undefined;
      if (op.operands.every(({ constant }) => constant !== undefined) && !op.is(acc.LoopOp)) return "skip";
      if (op.is(acc.LoopOp) && isShort(op)) return undefined;
      hasAny = true;
      const { obstacle, isAdjacent } = this.verdicts.of(op);
      areAll &&= op.is(acc.LoopOp) && obstacle === undefined && (isAdjacent === true || this.areAdjacent(op));
      return "skip";
    });
    return areAll && hasAny;
  }

  assignLevels(loop: Loop, dims: readonly ParDim[], where = ""): void {
    setDims(loop, dims);
    const { obstacle } = this.verdicts.of(loop);
    const levels = dims.map((dim) => levelNames[dim]).join(" ") || "seq";
    const message = `loop ${levels}${where}${obstacle ? `, since ${obstacle}` : ""}`;
    this.diagnostics.report({ rule: "loop-schedule", severity: "remark", span: spanOf(loop), message });
  }
}
