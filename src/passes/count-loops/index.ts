/**
 * Gives an `acc.loop` the bounds of the C loops that it holds.
 *
 *     acc.loop {                                          %n = cir.load %limit
 *       cir.scope {                                       acc.loop control(%k) = (0) to (%n) step (1) {
 *         cir.store 0, %i                          ->       cir.store %k, %i
 *         cir.for : i < limit; i++ { body }                 body
 *       }                                                 }
 *     }
 */
import * as acc from "../../dialects/acc/index.ts";
import { finalValue } from "../../dialects/acc/trip-count.ts";
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Recipes } from "../../openacc/emit/recipes.ts";
import { isDefinedWithin } from "../analysis/accesses.ts";
import { leavesLanesFree } from "../analysis/device-code.ts";
import { Effects } from "../analysis/effects.ts";
import { usesFromOutside } from "../analysis/variables.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { definePass } from "../pass.ts";
import { Counters } from "./counters.ts";
import { counterOf, headerOf, expandIncrement, type ForLoop, type Header } from "./header.ts";
import { canBeCounted, hoistedOps } from "./invariance.ts";
import { Jumps } from "./jumps.ts";
import { RangeMaker, type CounterRange } from "./ranges.ts";

type Loop = OpOf<typeof acc.LoopOp>;

export const countLoops = definePass("acc-count-loops", {
  summary:
    "Gives an `acc.loop` the bounds of the `cir.for` loops in it, and makes one of each `cir.for` in `kernels`, if they can be counted.",
  description: `A loop that cannot be counted before it starts stays as it is written, and runs in order.
[The page on C's code](../c-code-generation.md#loops) gives the rules.`,
  options: {
    "strict-aliasing": { summary: "assume that accesses of different types do not overlap", initial: true },
    wrapv: { summary: "signed arithmetic wraps", initial: false },
    "inner-loops": {
      summary: "also count a loop that is the only one in a parallel loop without `vector`",
      initial: false,
    },
  },
  run(module, { options }) {
    const byType = options["strict-aliasing"] && !module.attributes?.has(cir.NO_STRICT_ALIASING);
    const wrapv = options.wrapv || (module.attributes?.has(cir.NO_STRICT_OVERFLOW) ?? false);
    const memory = new Effects(symbolsOf(module), byType);
    const recipes = new Recipes(module);
    for (const procedure of module.body.ops) {
      const candidates = procedure.is(cir.FuncOp) && procedure.mayHold("acc") ? candidatesIn(procedure) : [];
      if (candidates.length === 0) continue;
      for (const loop of procedure.collect(cir.ForOp)) expandIncrement(loop);
      const counters = new Counters(procedure, memory.origins, recipes);
      const counting = new Counting(memory, counters, new Jumps(procedure), wrapv);
      for (const op of candidates) counting.visit(op);
      if (options["inner-loops"]) for (const op of candidates) if (op.is(acc.LoopOp)) counting.visitWithin(op);
    }
  },
});

/** Returns the loop constructs that have no bounds, and the plain loops in `kernels`, outer before inner. */
function candidatesIn(procedure: Operation): Operation[] {
  const found: Operation[] = [];
  procedure.walk((op) => {
    const isUncounted = op.is(acc.LoopOp) && op.fields.step.length === 0;
    if (isUncounted || (op.is(cir.ForOp) && op.closest(acc.isComputeOp)?.is(acc.KernelsOp))) found.push(op);
  });
  return found;
}

/** Returns the `for` loop among some ops or in their nested scopes, if there is exactly one. */
function loopAmong(ops: readonly Operation[]): ForLoop | undefined {
  const find = (op: Operation): ForLoop[] => {
    if (op.is(cir.ForOp)) return [op];
    return op.is(cir.ScopeOp) ? opsIn(op, 0).flatMap(find) : [];
  };
  const found = ops.flatMap(find);
  return found.length === 1 ? found[0] : undefined;
}

function opsIn(op: Operation, region: number): Operation[] {
  return op.regions[region].blocks.flatMap(({ ops }) => ops);
}

class Counting {
  /** The `for` loops that belong to a directive, or that have already been replaced. */
  private readonly taken = new Set<Operation>();

  constructor(
    private readonly memory: Effects,
    private readonly counters: Counters,
    private readonly jumps: Jumps,
    private readonly wrapv: boolean,
  ) {}

  visit(op: Operation): void {
    if (op.is(acc.LoopOp)) this.countConstruct(op);
    else if (op.is(cir.ForOp) && !this.taken.has(op)) this.countPlain(op);
  }

  /**
   * Counts the plain loops of a nest, so that scheduling can give the vector lanes to the one with contiguous accesses.
   */
  visitWithin(outer: Loop): void {
    if (outer.fields.step.length === 0 || !leavesLanesFree(outer) || outer.collect(acc.LoopOp).length > 0) return;
    const loop = loopAmong(opsIn(outer, 0));
    if (loop) this.countPlain(loop);
    for (const inner of outer.collect(acc.LoopOp)) this.visitWithin(inner);
  }

  private countConstruct(construct: Loop): void {
    const { collapse = [], tileOperandsSegments = [], independent = [] } = construct.fields;
    const outer = loopAmong(opsIn(construct, 0));
    if (!outer) return;
    this.taken.add(outer);
    const isPromised = independent.length > 0;
    const nest = this.nestFrom(outer, Math.max(1, ...collapse, ...tileOperandsSegments), isPromised);
    const isPlain = nest?.[0].scope.block === construct.body && !usesValuesOf(construct, nest);
    if (nest && isPlain) {
      this.count(construct, nest, isPromised);
      return;
    }
    const counter = counterOf(outer);
    if (counter) this.counters.localize(counter, construct);
  }

  /**
   * Turns a loop without a directive into an `auto` loop. Its counter is not private, so the final value is stored
   * after the loop.
   */
  private countPlain(loop: ForLoop): void {
    const nest = this.nestFrom(loop, 1, false);
    if (!nest) return;
    const [header] = nest;
    const outlives = this.counters.outlives(header);
    const builder = Builder.before(header.scope);
    builder.location = loop.location;
    const construct = builder.create(acc.LoopOp, { auto_: ["none"] });
    builder.fill(construct.regions[0], [], () => {
      builder.insert(header.scope);
      builder.create(acc.YieldOp, {});
    });
    const [{ range, outside }] = this.count(construct, nest, false);
    if (!outlives || !outside) return;
    const after = Builder.after(construct);
    after.create(cir.StoreOp, { value: range.counterAt(after, finalValue(after, range)), addr: outside });
  }

  /** Returns the headers of a nest, outermost first, if all of its trip counts can be computed before it starts. */
  private nestFrom(outer: ForLoop, depth: number, isPromised: boolean): Header[] | undefined {
    const nest: Header[] = [];
    for (let loop: ForLoop | undefined = outer; nest.length < depth; loop = loopAmong(opsIn(loop, 1))) {
      const header = loop && headerOf(loop);
      if (!loop || !header || !loop.next?.is(cir.YieldOp) || !this.jumps.areContained(loop)) return undefined;
      if (!new RangeMaker(header, { isPromised, wrapv: this.wrapv }).isPossible()) return undefined;
      nest.push(header);
    }
    return canBeCounted(nest, isPromised, this.memory) ? nest : undefined;
  }

  private count(
    construct: Loop,
    nest: readonly Header[],
    isPromised: boolean,
  ): { range: CounterRange; outside?: Value }[] {
    const { privateOperands, firstprivateOperands, reductionOperands } = construct.fields;
    const copies = entriesOf([...privateOperands, ...firstprivateOperands, ...reductionOperands]);
    const originals = new Map(copies.map(({ result, fields }) => [result, fields.var]));
    const builder = Builder.before(construct);
    const levels = nest.map((header) => {
      const moved = [...header.setup, ...header.repeated].filter((op) => !holdsCounter(op, header));
      for (const op of moved) hoist(op, builder, originals);
      builder.location = header.loop.location;
      const afterStart = Builder.before(header.repeated.at(0) ?? construct);
      const range = new RangeMaker(header, { isPromised, wrapv: this.wrapv }).emit(builder, afterStart);
      return { header, range, moved, outside: this.counters.outsideAddress(header, construct, builder) };
    });
    for (const { untyped } of copies) if (untyped.block === construct.block) builder.insert(untyped);

    for (const { header, range, moved } of levels.toReversed()) {
      this.replaceWithBody(header, range, construct.body.addArgument(range.lower.type));
      for (const op of moved.toReversed()) if (isUnused(op)) op.erase();
    }
    construct.body.arguments.reverse();
    for (const { header, outside } of levels) if (outside) this.counters.privatize(header, outside, construct);
    construct.set({
      lowerbound: levels.map(({ range }) => range.lower),
      upperbound: levels.map(({ range }) => range.upper),
      step: levels.map(({ range }) => range.step),
      inclusiveUpperbound: levels.map(({ range }) => range.inclusive),
      unstructured: false,
    });
    return levels;
  }

  /**
   * Replaces a `for` loop with one iteration of its body, which starts by setting the counter from the induction
   * variable.
   */
  private replaceWithBody({ loop, start }: Header, range: CounterRange, induction: Value): void {
    const builder = Builder.before(loop);
    start.set({ value: range.counterAt(builder, induction) });
    builder.insert(start);
    const body = builder.create(cir.ScopeOp, {});
    this.jumps.redirectContinues(loop, builder);
    body.regions[0].take(loop.regions[1]);
    this.taken.add(loop);
    loop.erase();
  }
}

/** Whether an op declares the counter, which then stays in the body. */
function holdsCounter(op: Operation, { variable }: Header): boolean {
  return op.is(cir.AllocaOp) && op.result === variable;
}

/**
 * Whether the headers use a value that the construct computes for its own clauses, which is not available before the
 * construct.
 */
function usesValuesOf(construct: Operation, nest: readonly Header[]): boolean {
  const [{ setup, scope }] = nest;
  const inputs = [...setup, ...hoistedOps(nest)].flatMap((op) => [...op.operands, ...usesFromOutside(op).keys()]);
  return inputs.some((value) => isDefinedWithin(value, construct) && !isDefinedWithin(value, scope));
}

/** Moves an op before the construct, where it must use the original of each privatized variable. */
function hoist(op: Operation, builder: Builder, originals: ReadonlyMap<Value, Value>): void {
  const redirect = (each: Operation): void => {
    for (const use of each.uses) use.set(originals.get(use.value) ?? use.value);
  };
  builder.insert(op);
  redirect(op);
  op.walk(redirect);
}

function isUnused(op: Operation): boolean {
  return op.has("pure") && op.results.every(({ firstUse }) => !firstUse);
}
