/**
 * Turns each compute construct into an environment that holds its data, and an isolated region of scheduled loops for
 * each kernel.
 *
 *     acc.parallel dataOperands(%d) {            acc.kernel_environment dataOperands(%d) {
 *       acc.loop gang control(%i) {       ->       %w = acc.par_width {block_x}
 *         store %d[%i]                             acc.compute_region launch(%w) ins(%a = %d) {
 *       }                                            scf.parallel (%i) {acc.par_dims = [block_x]} { store %a[%i] }
 *     }                                            }
 *                                                }
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ComputeOp, ParDim } from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { kernelHostOf, memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { spanOf, symbolsOf, tableOf } from "../../../ir/module.ts";
import { typesOf, type Operation, type Value } from "../../../ir/operation.ts";
import { index, MemRefType } from "../../../ir/types.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { isDefinedWithin } from "../../analysis/accesses.ts";
import { computeConstructs, deviceTypeOption } from "../../analysis/device-code.ts";
import { addressedSymbol, usesFromOutside } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { appendOperands, functionsIn, inlineRegion } from "../../rewrite.ts";
import { ASYNC_SYNC } from "../abi.ts";
import { queueOf } from "../data/executable.ts";
import { bodiesOf, deviceRoutines, dimsOf, GANG_DIMS, VECTOR, WORKER } from "../dimensions.ts";
import { allocateTemporaries } from "../kernels/chores.ts";
import { reallocateOnHost, reallocationsIn } from "../kernels/reallocation.ts";
import { fetchScalars } from "../kernels/steering.ts";
import { toParallel, toSequential } from "../loops.ts";
import { constructsIn, eraseUnusedRecipes, materializeRecipes } from "../recipes.ts";
import { Runtime } from "../runtime.ts";
import { schedule } from "../schedule/index.ts";
import { LEVELS, Levels } from "../schedule/levels.ts";
import {
  lowerLoopsAsWritten,
  noteStatedLevels,
  sizeOnLoop,
  statedSizes,
  writtenWidths,
  type Width,
} from "./as-written.ts";
import { shareLocals } from "./sharing.ts";

export const computeLowering = definePass("acc-compute-lowering", {
  summary:
    "Turns each compute construct into an `acc.kernel_environment` that holds an `acc.compute_region` for each kernel.",
  description: `There and in device routines, a loop becomes an \`scf.parallel\` with its \`acc.par_dims\`, or \`scf.for\` loops. Recipes
are materialised first. As upstream does, it follows the clauses alone: an \`auto\` loop becomes an \`scf.for\`, and a launch has only the
sizes that are stated. A loop that has a level for the device loses its default ones, and a construct its default sizes. After \`acc-loop-schedule\`, it follows that pass's decisions, which our later passes need.
A local variable that the threads of a gang or worker must share becomes an \`acc.privatize\` and an \`acc.private_local\`.`,
  options: {
    "device-type": deviceTypeOption,
    schedule: { summary: "run `acc-loop-schedule` first, if it has not run", initial: false },
  },
  local: true,
  run(root, { options, diagnostics }) {
    const device = options["device-type"];
    const module = tableOf(root);
    const isScheduled = root.collect(acc.LoopOp).some(({ attributes }) => attributes?.has(acc.PAR_DIMS));
    if (!options.schedule && !isScheduled)
      return lowerAsWritten(root, new Levels(device, symbolsOf(module)), diagnostics);
    if (root !== module)
      return diagnostics.unsupported(spanOf(root), "lowering scheduled loops one function at a time");
    const code = [...computeConstructs(module), ...deviceRoutines(module)];
    if (code.some((each) => each.collect(acc.LoopOp).some(({ attributes }) => !attributes?.has(acc.PAR_DIMS)))) {
      schedule(module, device, diagnostics);
    }
    const levels = new Levels(device, symbolsOf(module));
    const host = kernelHostOf(module);
    const runtime = new Runtime(module);
    for (const each of code) {
      materializeRecipes(
        [...(acc.isComputeOp(each) ? [each] : []), ...constructsIn(each)],
        levels.symbols,
        diagnostics,
      );
      if (!acc.isComputeOp(each)) lowerLoops(each, levels);
      for (const lowered of acc.isComputeOp(each) ? lowerConstruct(each, levels, runtime) : [each])
        shareLocals(lowered, host);
    }
    eraseUnusedRecipes(module);
  },
});

function lowerAsWritten(root: Operation, levels: Levels, diagnostics: Diagnostics): void {
  const module = tableOf(root);
  noteStatedLevels(root, levels);
  materializeRecipes(constructsIn(root), levels.symbols, diagnostics);
  const launches = computeConstructs(root).map((construct) => ({
    construct,
    widths: writtenWidths(construct, levels),
  }));
  lowerLoopsAsWritten(root, levels);
  const host = kernelHostOf(module);
  for (const { construct, widths } of launches) {
    const builder = Builder.before(construct);
    const sizes = widths.map(([dim, size]): Width => [dim, size && new Integers(builder, index).of(size)]);
    openEnvironment(builder, construct, levels);
    shareLocals(makeRegion(builder, construct, construct, sizes), host);
    construct.erase();
  }
  for (const routine of functionsIn(root))
    if (acc.isSpecializedRoutine(routine) && routine.body) shareLocals(routine, host);
  if (root === module) eraseUnusedRecipes(module);
}

/**
 * Creates an environment with the construct's data and the queues that apply on the device, and leaves the builder
 * inside it.
 */
function openEnvironment(builder: Builder, { fields }: ComputeOp, levels: Levels): Operation {
  const [async, wait] = [acc.perDevice.async, acc.perDevice.wait].map((clause) =>
    clause.write(clause.readFor(fields, levels.device).map((group) => ({ ...group, device: "none" }))),
  );
  const environment = builder.create(acc.KernelEnvironmentOp, {
    dataClauseOperands: fields.dataClauseOperands,
    ...async,
    ...wait,
  });
  builder.moveTo(environment.regions[0].append());
  return environment;
}

function lowerLoops(code: Operation, levels: Levels): void {
  for (const cache of code.collect(acc.entryOps.cache)) cache.replaceWith([cache.fields.var]);
  for (const loop of code.collect(acc.LoopOp).reverse()) {
    if (dimsOf(loop).length === 0) toSequential(loop);
    else toParallel(loop, levels.collapsedOf(loop)).attributes = loop.attributes;
  }
  for (const bounds of code.collect(acc.BoundsOp)) if (!bounds.result.firstUse) bounds.erase();
}

function lowerConstruct(construct: ComputeOp, levels: Levels, runtime: Runtime): Operation[] {
  const builder = Builder.before(construct);
  const environment = openEnvironment(builder, construct, levels);
  const bodies = bodiesOf(construct);
  const isSplit = bodies[0] !== construct;
  const regions = bodies.map((body) => {
    const widths = launchSizes(construct, body, levels);
    lowerLoops(body, levels);
    return makeRegion(isSplit ? Builder.before(body) : builder, construct, body, widths);
  });
  if (isSplit) {
    for (const body of bodies) body.erase();
    lowerLoops(construct, levels);
    moveCode(construct, builder);
    const queue = queueOf(environment, levels.device) ?? ASYNC_SYNC;
    fetchScalars(environment, queue, runtime);
    allocateTemporaries(environment, queue, runtime);
    for (const op of reallocationsIn(environment)) reallocateOnHost(op, queue, runtime);
  }
  construct.erase();
  return regions;
}

function makeRegion(builder: Builder, construct: ComputeOp, body: Operation, widths: readonly Width[]): Operation {
  const launchArgs = widths.map(([par_dim, size]) =>
    builder.value(acc.ParWidthOp, { par_dim, launchArg: size && new Integers(builder, index).of(size) }),
  );
  const region = builder.create(acc.ComputeRegionOp, { launchArgs, origin: construct.name }, []);
  builder.fill(region.regions[0], typesOf(launchArgs), () => {
    moveCode(body, builder);
    builder.create(acc.YieldOp, {});
  });
  isolate(region);
  return region;
}

function moveCode(from: Operation, builder: Builder): void {
  const holder = builder.create(scf.ExecuteRegionOp, {}, []);
  holder.regions[0].take(from.regions[0]);
  inlineRegion(holder);
}

/** Returns the dimensions that a kernel is launched in, each with its size unless that is left to the device. */
function launchSizes(construct: ComputeOp, body: Operation, levels: Levels): Width[] {
  if (construct.is(acc.SerialOp)) return [];
  const sizes = new Map<ParDim, Value | undefined>();
  body.walk((op) => {
    for (const dim of LEVELS.slice(levels.calledRank(op))) if (!sizes.has(dim)) sizes.set(dim, undefined);
    if (op.is(acc.LoopOp)) for (const dim of dimsOf(op)) sizes.set(dim, sizes.get(dim) ?? sizeOnLoop(op, dim, levels));
  });
  const gangs = statedSizes(construct, "num_gangs", levels);
  // A `parallel` construct runs in as many gangs as it asks for, whether or not they share any loop.
  if (gangs.length > 0 && (construct.is(acc.ParallelOp) || sizes.has(GANG_DIMS[0]))) {
    for (const [at, dim] of GANG_DIMS.entries()) {
      if (at < gangs.length) sizes.set(dim, gangs[at]);
      else sizes.delete(dim);
    }
  }
  if (sizes.has(WORKER)) sizes.set(WORKER, sizes.get(WORKER) ?? statedSizes(construct, "num_workers", levels)[0]);
  if (sizes.has(VECTOR)) sizes.set(VECTOR, sizes.get(VECTOR) ?? statedSizes(construct, "vector_length", levels)[0]);
  return [...GANG_DIMS, WORKER, VECTOR].filter((dim) => sizes.has(dim)).map((dim) => [dim, sizes.get(dim)]);
}

/** Isolates a region: each value that it uses from outside becomes an argument, or is recomputed inside. */
function isolate(region: Operation): void {
  const start = Builder.atStart(region.body, region.location);
  for (const [value, uses] of usesFromOutside(region)) {
    const entry = value.definingOp;
    const view = acc.isEntryOp(entry) && memoryOf(value)?.redeclare?.(start, entry.fields.var, value);
    if (view) for (const use of uses) use.set(view);
  }

  const host = kernelHostOf(tableOf(region));
  const cloner = new Cloner();
  const top = Builder.atStart(region.body, region.location);
  const inputs: Value[] = [];
  function bringIn(value: Value): Value {
    if (cloner.values.has(value) || isDefinedWithin(value, region)) return cloner.lookup(value);
    const op = value.definingOp;
    const isConstant = op?.has("pure") && op.uses.length === 0 && addressedSymbol(op) === undefined;
    if (op && op.regions.length === 0 && (isConstant || !(value.type.is(MemRefType) || host.passing(value, value)))) {
      op.operands.forEach(bringIn);
      top.insert(cloner.op(op));
    } else {
      inputs.push(value);
      cloner.values.set(value, region.body.addArgument(value.type));
    }
    return cloner.lookup(value);
  }
  for (const [value, uses] of usesFromOutside(region)) for (const use of uses) use.set(bringIn(value));
  appendOperands(region, "inputArgs", inputs);
}
