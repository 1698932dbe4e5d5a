/**
 * Lowers loops and chooses launch sizes from the clauses alone, as MLIR's passes do. What no clause decides is left
 * open.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ComputeOp, ParDim } from "../../../dialects/acc/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { int64 } from "../../../ir/properties.ts";
import { collapse } from "../../acc/loop-collapse.ts";
import { exitsOf, replaceOp } from "../../rewrite.ts";
import { GANG_DIMS, setDims, VECTOR, WORKER } from "../dimensions.ts";
import { serialize, toParallel, type Loop } from "../loops.ts";
import type { Levels } from "../schedule/levels.ts";

/** A dimension of a launch, with its size unless that is left to the device. */
export type Width = [dim: ParDim, size: Value | undefined];

export function statedSizes(
  construct: ComputeOp,
  clause: (typeof SIZE_CLAUSES)[number],
  levels: Levels,
): readonly Value[] {
  return acc.perDevice[clause].readFor(construct.fields, levels.device)[0]?.values ?? [];
}

/**
 * Returns the size that `gang(num:)`, `worker` or `vector` requests in `kernels`. It is a hint, so only a constant
 * counts.
 */
export function sizeOnLoop(loop: Loop, dim: ParDim, levels: Levels): Value | undefined {
  const threads = dim === WORKER ? "worker" : "vector";
  const size = GANG_DIMS.includes(dim) ? levels.argumentOf(loop, "gang", "Num") : levels.argumentOf(loop, threads);
  return size?.constant === undefined ? undefined : size;
}

/**
 * Returns a loop's levels. MLIR treats `gang`, `worker` and `vector` as a unit: if the device type has any of its own,
 * no default one applies.
 */
function writtenDims(loop: Loop, levels: Levels): ParDim[] {
  const { gang, worker, vector } = acc.perDevice;
  const isOwn = (clause: typeof gang): boolean =>
    clause.read(loop.fields).some(({ device }) => device === levels.device);
  const dims = levels.statedDims(loop);
  if (![gang, worker, vector].some(isOwn)) return dims;
  return dims.filter((dim) => {
    const threads = dim === WORKER ? worker : vector;
    return isOwn(GANG_DIMS.includes(dim) ? gang : threads);
  });
}

const SIZE_CLAUSES = ["num_gangs", "num_workers", "vector_length"] as const;

/** Returns the values of those three clauses, which MLIR treats as a unit in the same way. */
function writtenSizes(construct: ComputeOp, levels: Levels): (readonly Value[])[] {
  const own = SIZE_CLAUSES.map(
    (clause) =>
      acc.perDevice[clause].read(construct.fields).find(({ device }) => device === levels.device)?.values ?? [],
  );
  return own.some(({ length }) => length > 0)
    ? own
    : SIZE_CLAUSES.map((clause) => statedSizes(construct, clause, levels));
}

export function hasOneThread(construct: ComputeOp, levels: Levels): boolean {
  const isOne = (values: readonly Value[]): boolean =>
    values.length > 0 && values.every(({ constant }) => constant === 1n);
  return construct.is(acc.SerialOp) || writtenSizes(construct, levels).every(isOne);
}

export function writtenWidths(construct: ComputeOp, levels: Levels): Width[] {
  if (hasOneThread(construct, levels)) return [["sequential", undefined]];
  const [gangs, workers, lanes] = writtenSizes(construct, levels);
  const sizes = new Map<ParDim, Value | undefined>(gangs.map((size, at) => [GANG_DIMS[at], size]));
  sizes.set(WORKER, workers.at(0));
  sizes.set(VECTOR, lanes.at(0));
  for (const loop of construct.is(acc.KernelsOp) ? construct.collect(acc.LoopOp) : []) {
    for (const dim of writtenDims(loop, levels)) sizes.set(dim, sizes.get(dim) ?? sizeOnLoop(loop, dim, levels));
  }
  return [...GANG_DIMS, WORKER, VECTOR].flatMap((dim): Width[] => (sizes.get(dim) ? [[dim, sizes.get(dim)]] : []));
}

/** Returns how many threads may run a loop. */
function placeOf(loop: Loop, levels: Levels): "host" | "one thread" | "many threads" {
  const construct = loop.closest(acc.isComputeOp);
  if (construct && acc.isComputeOp(construct)) return hasOneThread(construct, levels) ? "one thread" : "many threads";
  const routine = loop.closest(acc.isSpecializedRoutine);
  if (!routine) return "host";
  return levels.routineLevel(routine) === "seq" ? "one thread" : "many threads";
}

/** Records each loop's stated levels, which decide where its recipes' code goes. */
export function noteStatedLevels(code: Operation, levels: Levels): void {
  for (const loop of code.collect(acc.LoopOp)) {
    const dims =
      placeOf(loop, levels) === "many threads" && loop.fields.step.length > 0 ? writtenDims(loop, levels) : [];
    if (dims.length > 0) setDims(loop, dims);
  }
}

export function lowerLoopsAsWritten(code: Operation, levels: Levels): void {
  for (const loop of code.collect(acc.LoopOp).reverse()) {
    const place = placeOf(loop, levels);
    const mode = place === "many threads" ? levels.modeOf(loop) : "seq";
    if (loop.fields.step.length === 0) {
      for (const exit of exitsOf(loop.regions[0])) replaceOp(exit, scf.YieldOp, { results: exit.operands });
      const region = replaceOp(loop, scf.ExecuteRegionOp, {});
      if (mode === "independent") region.setAttribute(acc.UNSTRUCTURED_INDEPENDENT, unit);
      continue;
    }
    const depth = loop.fields.step.length;
    const chunk = levels.argumentOf(loop, "gang", "Static")?.constant;
    const parallel = toParallel(loop, depth, true);
    parallel.attributes = loop.attributes;
    if (chunk !== undefined && mode !== "seq")
      parallel.setAttribute(acc.ChunkSizeAttr.name, acc.ChunkSizeAttr.get(Number(chunk)));
    if (mode === "auto") collapse(parallel, "arith");
    if (mode === "independent" && depth > 1) parallel.setAttribute(acc.COLLAPSE_COUNT, int64.toAttribute(depth));
    const { attributes } = parallel;
    for (const made of mode === "independent" ? [parallel] : serialize(parallel)) {
      for (const [name, attribute] of attributes ?? []) made.setAttribute(name, attribute);
      if (mode === "seq" && place !== "host") setDims(made, []);
    }
  }
}
