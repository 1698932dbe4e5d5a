/** The `loop` construct. */
import * as acc from "../../dialects/acc/index.ts";
import { finalValue } from "../../dialects/acc/trip-count.ts";
import type { InitialOf } from "../../ir/definition.ts";
import type { ComputeKind } from "../directives.ts";
import { clausesNamed, loopDepth } from "../model.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { resultsOf } from "./data.ts";
import type { Evaluated } from "./evaluated.ts";
import type { CountedNest, LoopNest } from "./source.ts";

type LoopFields = InitialOf<typeof acc.LoopOp>;

const modeFields = { seq: "seq", independent: "independent", auto: "auto_" } as const;

/** `within` is the enclosing compute construct; a loop in a routine has none. */
export function emitLoop<E>(clauses: ClauseEmitter<E>, nest: LoopNest, within: ComputeKind | undefined): void {
  const { directive } = clauses;
  clauses.evaluateAhead("loop");
  const own = {
    gang: clauses.perDevice("gang"),
    worker: clauses.perDevice("worker"),
    vector: clauses.perDevice("vector"),
    tile: clauses.perDevice("tile"),
    seq: clauses.devices("seq"),
    independent: clauses.devices("independent"),
    auto: clauses.devices("auto"),
    collapse: clausesNamed(directive, "collapse"),
  } satisfies Omit<Evaluated<"loop">, "private" | "reduction">;
  const fields: LoopFields = {
    ...own.gang,
    ...own.worker,
    ...own.vector,
    ...own.tile,
    seq: own.seq,
    independent: own.independent,
    auto_: own.auto,
    combined: within && directive.name !== "loop" ? `${within}_loop` : undefined,
  };
  for (const { arguments: given, devices } of own.collapse) {
    for (const device of devices) acc.addForDevice(fields, "collapse", given[0].operand?.constant, device);
  }
  const defaults = directive.clauses.filter(({ devices }) => devices[0] === "none").map(({ name }) => name);
  if (!defaults.some((name) => name in modeFields)) {
    const hasLevel = defaults.some((name) => name === "gang" || name === "worker" || name === "vector");
    const mode = defaultMode(within, hasLevel);
    Object.assign(fields, { [mode]: [...(fields[mode] ?? []), "none"] });
  }
  emitLoopOp(clauses, fields, nest.count(loopDepth(directive)), nest);
}

/**
 * Emits a loop that has no directive, in a compute construct. If the loop cannot be counted, it emits nothing and
 * returns false.
 */
export function emitImplicitLoop<E>(
  clauses: ClauseEmitter<E>,
  nest: LoopNest,
  mode: keyof typeof modeFields,
  depth: number,
): boolean {
  const counted = nest.count(depth);
  if (!counted) return false;
  emitLoopOp(clauses, { [modeFields[mode]]: ["none"] }, counted, nest);
  for (const loop of counted.loops) if (loop.keepsFinalValue) loop.assign(finalValue(clauses.here, loop));
  return true;
}

function emitLoopOp<E>(
  clauses: ClauseEmitter<E>,
  fields: LoopFields,
  counted: CountedNest | undefined,
  nest: LoopNest,
): void {
  const loops = counted?.loops ?? [];
  const privates = clauses.copies("private");
  const reductions = clauses.copies("reduction");
  for (const { counter } of loops) {
    if (!counter || privates.some(({ reference }) => reference.symbol === counter.symbol)) continue;
    privates.push(clauses.copy("private", counter, { implicit: true }));
  }
  const op = clauses.here.create(acc.LoopOp, {
    ...fields,
    lowerbound: loops.map(({ lower }) => lower),
    upperbound: loops.map(({ upper }) => upper),
    step: loops.map(({ step }) => step),
    inclusiveUpperbound: counted && loops.map(({ inclusive }) => inclusive),
    unstructured: !counted && !clauses.source.clang,
    privateOperands: resultsOf(privates),
    reductionOperands: resultsOf(reductions),
  });
  const body = op.regions[0].append();
  const inductions = loops.map(({ lower }) => body.addArgument(lower.type));
  clauses.fillRegion(op.regions[0], [...privates, ...reductions], "yield", () => {
    loops.forEach((loop, level) => loop.assign(inductions[level]));
    if (counted) counted.emitBody();
    else nest.emitPlain();
  });
}

/** The mode of a loop that has no `seq`, `independent` or `auto` clause. */
function defaultMode(within: ComputeKind | undefined, hasLevel: boolean): "auto_" | "independent" | "seq" {
  if (within === "kernels") return "auto_";
  if (within !== "serial") return "independent";
  return hasLevel ? "auto_" : "seq";
}
