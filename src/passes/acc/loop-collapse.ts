/**
 * Makes one loop of each `scf.parallel` that has several levels in an `acc.compute_region`.
 *
 *     scf.parallel (%i, %j) = (0, 0) to (%n, %m)          scf.parallel (%k) = (0) to (%n * %m) {
 *                                                   ->      %j = arith.remsi %k, %m
 *                                                           %i = arith.divsi %k, %m
 */
import * as acc from "../../dialects/acc/index.ts";
import * as affine from "../../dialects/affine.ts";
import * as arith from "../../dialects/arith.ts";
import { Integers } from "../../dialects/integers.ts";
import * as scf from "../../dialects/scf.ts";
import { OpaqueAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { int64 } from "../../ir/properties.ts";
import { index } from "../../ir/types.ts";
import { countOf, levelsOf, type Parallel, type Steps } from "../lowering/loops.ts";
import { definePass } from "../pass.ts";

export const loopCollapse = definePass("acc-loop-collapse", {
  summary: "Makes one loop of each `scf.parallel` with several levels in an `acc.compute_region`.",
  description: "The loop keeps its attributes and reductions, and gains `acc.collapse_count`.",
  local: true,
  run(root) {
    for (const region of root.collect(acc.ComputeRegionOp)) {
      for (const loop of region.collect(scf.ParallelOp)) collapse(loop, "affine");
    }
  },
});

const COUNT = "affine_map<()[s0, s1, s2] -> ((-s0 + s1) ceildiv s2)>";
const VALUE = "affine_map<(d0)[s0, s1] -> (d0 * s1 + s0)>";

function apply(builder: Builder, map: string, mapOperands: readonly Value[]): Value {
  return builder.value(affine.ApplyOp, { map: OpaqueAttr.get(map), mapOperands });
}

const isNormal = ({ start, step }: Steps): boolean => start.constant === 0n && step.constant === 1n;

/**
 * Collapses a loop's levels into one. `dialect` says which dialect's ops normalize the bounds that are not constant.
 */
export function collapse(loop: Parallel, dialect: "affine" | "arith"): void {
  const levels = levelsOf(loop);
  if (levels.length < 2) return;
  const before = Builder.before(loop);
  const math = new Integers(before, index);
  const usesMaps = (level: Steps): boolean =>
    dialect === "affine" && !isNormal(level) && Object.values(level).some(({ constant }) => constant === undefined);
  const counts = levels.map((level) => {
    if (isNormal(level)) return level.end;
    return usesMaps(level) ? apply(before, COUNT, [level.start, level.end, level.step]) : countOf(before, level);
  });
  // The product of two negative counts would be positive, where the loop has no iteration.
  const total = counts.reduce((outer, count) => math.multiply(math.max(outer, 0), count));

  const counters = loop.body.arguments.splice(0);
  let rest = loop.body.addArgument(index);
  const inside = Builder.atStart(loop.body, loop.location);
  const inner = new Integers(inside, index);
  const iterations: Value[] = [];
  for (const rhs of counts.slice(1).reverse()) {
    iterations.unshift(inside.value(arith.RemSIOp, { lhs: rest, rhs }));
    rest = inside.value(arith.DivSIOp, { lhs: rest, rhs });
  }
  [rest, ...iterations].forEach((iteration, at) => {
    const { start, step } = levels[at];
    const value = usesMaps(levels[at])
      ? apply(inside, VALUE, [iteration, start, step])
      : inner.add(start, inner.multiply(iteration, step));
    counters[at].replaceUsesWith(value);
  });
  loop.set({ lowerBound: [math.of(0)], upperBound: [total], step: [math.of(1)] });
  loop.setAttribute(acc.COLLAPSE_COUNT, int64.toAttribute(levels.length));
}
