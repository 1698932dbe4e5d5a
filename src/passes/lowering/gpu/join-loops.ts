/**
 * Makes one loop of a tight nest of parallel loops. Its iterations then fill the GPU, however few the outer loop has.
 *
 *     acc.loop %k {gang} {                      acc.loop %k, %j {gang, vector} {
 *       <a few ops>                      ->       <a few ops>
 *       acc.loop %j {vector} { <body> }           <body>
 *     }                                         }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { rangesOf } from "../../../dialects/acc/trip-count.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { arithmeticOf, loadedAddress, mayTrap } from "../../../ir/meaning.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { accessesWithin, isDefinedWithin, trace } from "../../analysis/accesses.ts";
import { computeConstructs, gpuDeviceTypeOption } from "../../analysis/device-code.ts";
import { Effects } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { isOwnMemory } from "../../analysis/origins.ts";
import { viewedRoot } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { definePass } from "../../pass.ts";
import { appendOperands, inlineRegion } from "../../rewrite.ts";
import { bodiesOf, dimsOf, isGangDim, setDims, tileSizesOf, VECTOR, WORKER } from "../dimensions.ts";
import { isRepeatable } from "../kernels/repeatable.ts";
import { loopsIn, type Loop } from "../loops.ts";
import { Levels } from "../schedule/levels.ts";
import { isScratch, mayChooseGangs, standsAlone } from "./free-gangs.ts";
import { remark } from "./remarks.ts";

/**
 * Every lane runs the ops between the loops anyway, but after joining it runs them in each of its iterations, so they
 * must be few.
 */
const MOST_OPS_BETWEEN = 16;

export const joinLoops = definePass("acc-join-loops", {
  summary: "Makes one loop of a vector loop and the parallel loops that hold nothing else.",
  description: "Run it after `acc-loop-schedule`. It first drops each `num_gangs` on which no result can depend.",
  options: { "device-type": gpuDeviceTypeOption },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    const levels = new Levels(options["device-type"], symbols);
    const memory = new Effects(symbols);
    for (const construct of computeConstructs(module)) {
      if (mayChooseGangs(construct, levels)) {
        construct.untyped.set(acc.perDevice.num_gangs.write([]));
        remark(
          diagnostics,
          construct,
          "the launch fits the number of gangs to the GPU, since the result cannot depend on it",
        );
      }
      for (const body of bodiesOf(construct)) {
        for (const outer of body.collect(acc.LoopOp).reverse()) {
          const [inner, ...others] = loopsIn(outer);
          if (
            !inner ||
            others.length > 0 ||
            !suitsLevels(outer, inner, levels) ||
            !mayMoveIterations(outer, body, construct, levels)
          )
            continue;
          const nest = new Nest(outer, inner, memory);
          if (!nest.isTight()) continue;
          const message = "loop joined with the one around it, so that their iterations are shared out as one";
          remark(diagnostics, inner, message);
          nest.join();
        }
      }
    }
  },
});

function suitsLevels(outer: Loop, inner: Loop, levels: Levels): boolean {
  const isPlain = (loop: Loop): boolean =>
    levels.collapsedOf(loop) === loop.fields.step.length &&
    !tileSizesOf(loop) &&
    loop.fields.cacheOperands.length === 0;
  const isParallel = dimsOf(outer).length > 0 || levels.modeOf(outer) === "independent";
  const isWithinOne = dimsOf(inner).includes(VECTOR) && !dimsOf(inner).some(isGangDim);
  return isParallel && isWithinOne && outer.fields.step.length > 0 && isPlain(outer) && isPlain(inner);
}

/**
 * Whether iterations may move to other gangs. Other code may rely on which gang ran an iteration, and an iteration may
 * use a gang-private array.
 */
function mayMoveIterations(outer: Loop, body: Operation, construct: acc.ComputeOp, levels: Levels): boolean {
  const isGangs = (address: Value): boolean =>
    isScratch(address, construct) && !isOfInnerLoop(trace(address).root, outer);
  const accesses = [...accessesWithin(outer).values()].flat();
  if (accesses.some(({ kind, whole, address }) => kind !== "read" && (!whole || kind !== "write") && isGangs(address)))
    return false;
  if (!dimsOf(outer).some(isGangDim)) return true;
  const hasSize = acc.perDevice.num_gangs.readFor(construct.fields, levels.device).length > 0;
  return !hasSize && standsAlone(outer, body, construct);
}

/** Whether some storage is allocated anew for each iteration of the inner loop. */
function isOfInnerLoop(storage: Value, outer: Loop): boolean {
  const [inner] = loopsIn(outer);
  return (
    isDefinedWithin(storage, inner) ||
    [...inner.fields.privateOperands, ...inner.fields.firstprivateOperands].includes(storage)
  );
}

class Nest {
  private readonly values: LoopValues;
  /** The ops of the outer loop that the inner loop's bounds and clauses need, each after those that it uses. */
  private readonly hoisted = new Set<Operation>();
  /** Maps each private copy of the inner loop that can be dropped to the outer loop's variable that replaces it. */
  private readonly merged = new Map<Operation, Value>();

  constructor(
    private readonly outer: Loop,
    private readonly inner: Loop,
    private readonly memory: Effects,
  ) {
    this.values = new LoopValues(outer, memory);
  }

  isTight(): boolean {
    const { outer, inner } = this;
    if (outer.regions[0].blocks.length > 1 || inner.block !== outer.body || inner.next !== outer.body.last)
      return false;
    const { lowerbound, upperbound, step, privateOperands, firstprivateOperands, reductionOperands } = inner.fields;
    if (![...lowerbound, ...upperbound, ...step].every((bound) => this.hoist(bound))) return false;
    if (
      firstprivateOperands.length > 0 ||
      !entriesOf([...privateOperands, ...reductionOperands]).every((entry) => this.moveCopy(entry))
    )
      return false;
    const between = outer.body.ops.slice(0, -2).filter((op) => !this.hoisted.has(op) && !this.merged.has(op));
    const costs = between.filter((op) => arithmeticOf(op) ?? op.definition.roles.partOf);
    return costs.length <= MOST_OPS_BETWEEN && between.every((op) => this.mayRepeat(op));
  }

  join(): void {
    const { outer, inner } = this;
    const before = Builder.before(outer);
    for (const op of this.hoisted) before.insert(op);
    for (const field of ["privateOperands", "reductionOperands"] as const)
      appendOperands(
        outer.untyped,
        field,
        inner.fields[field].filter(({ producer }) => !this.merged.has(producer)),
      );
    const ranges = [...rangesOf(outer), ...rangesOf(inner)];
    outer.set({
      lowerbound: ranges.map(({ lower }) => lower),
      upperbound: ranges.map(({ upper }) => upper),
      step: ranges.map(({ step }) => step),
      inclusiveUpperbound: ranges.map(({ inclusive }) => inclusive),
      collapse: [ranges.length],
      collapseDeviceType: ["none"],
    });
    setDims(outer, [...dimsOf(outer).filter((dim) => dim !== WORKER), VECTOR]);
    for (const counter of inner.body.arguments.splice(0)) counter.replaceUsesWith(outer.body.addArgument(counter.type));
    inlineRegion(inner);
    for (const [copy, outerCopy] of this.merged) copy.replaceWith([outerCopy]);
  }

  /**
   * Marks a value for computing before the outer loop, and returns whether that is safe even if the loop has no
   * iterations.
   */
  private hoist(value: Value): boolean {
    const op = value.definingOp;
    if (!isDefinedWithin(value, this.outer) || (op && this.hoisted.has(op))) return true;
    if (!op || !isRepeatable(op) || !this.values.isInvariant(value) || !this.cannotFault(op)) return false;
    if (!op.operands.every((operand) => this.hoist(operand))) return false;
    this.hoisted.add(op);
    return true;
  }

  private cannotFault(op: Operation): boolean {
    const address = loadedAddress(op);
    if (!address) return !op.has("readsOperands") && !mayTrap(op);
    const steps = trace(address).chain.flatMap(({ definingOp: each }) => each?.definition.meaning.steps?.(each) ?? []);
    const isFixed = steps.every(
      (step) =>
        step.kind === "member" ||
        step.kind === "view" ||
        (step.kind === "offset" && (typeof step.count === "number" || step.count.constant === 0n)),
    );
    // The target of a pointer or of an optional argument may not exist.
    const mayBeAbsent = (each: Value): boolean =>
      (each.definingOp && loadedAddress(each.definingOp)) !== undefined || memoryOf(each)?.mayBeAbsent?.(each) === true;
    return (
      isFixed &&
      !trace(address).chain.some(mayBeAbsent) &&
      (trace(address).mappings.some(({ attributes }) => !attributes) || isOwnMemory(this.memory.origins.of(address)))
    );
  }

  private moveCopy(entry: acc.EntryOp): boolean {
    const { outer, memory } = this;
    const original = viewedRoot(entry.fields.var);
    const operatorOf = (each: acc.EntryOp): unknown =>
      memory.symbols.get(each.fields.recipe ?? "")?.fields.reductionOperator;
    const twin = entriesOf([...outer.fields.privateOperands, ...outer.fields.reductionOperands]).find(
      ({ result }) => result === original,
    );
    if (twin) this.merged.set(entry.untyped, entry.fields.var);
    if (twin)
      return (
        twin.definition === entry.definition &&
        operatorOf(twin) === operatorOf(entry) &&
        entry.fields.bounds.length === 0
      );
    if (
      entry.definition === acc.entryOps.private &&
      original.definingOp?.has("alloca") &&
      isDefinedWithin(original, outer)
    ) {
      this.merged.set(entry.untyped, entry.fields.var);
      return true;
    }
    if (!entry.operands.every((operand) => this.hoist(operand))) return false;
    if (isDefinedWithin(entry.result, outer)) this.hoisted.add(entry.untyped);
    return true;
  }

  /** Whether an op between the loops has the same effect if each inner iteration runs it for itself. */
  private mayRepeat(op: Operation): boolean {
    const { outer, inner, memory, values } = this;
    if (op.regions.length > 0 || op.definition.roles.callee || acc.isEntryOp(op)) return false;
    return memory.of(op).every((effect) => {
      if (!effect.address) return false;
      const { root, whole } = trace(effect.address);
      const isOwn = outer.fields.privateOperands.includes(root) || memory.isLocal(effect, outer);
      if (!isOwn) return !effect.writes && !values.changes.overlap(effect);
      const isChangedWithin = (values.accesses.get(root) ?? []).some(
        ({ kind, op: user }) => kind !== "read" && inner.contains(user),
      );
      return whole && !isChangedWithin;
    });
  }
}
