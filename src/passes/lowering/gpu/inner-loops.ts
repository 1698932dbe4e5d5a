/**
 * Lets the loops of Fortran's array statements be scheduled, where the enclosing loop does not use the vector level.
 *
 *     acc.loop gang {                          acc.loop gang {
 *       fir.do_loop %i { <body> }      ->        acc.loop auto control(%i) { <body> }
 *     }                                        }
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { index } from "../../../ir/types.ts";
import { FEWEST_FOR_LANES, leavesLanesFree } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { moveOps } from "../loops.ts";

export const arrayStatementLoops = definePass("acc-array-statement-loops", {
  summary: "Makes an `auto` loop of each `fir.do_loop` without results in a parallel loop that has no `vector` clause.",
  description: "Run it before `acc-loop-schedule`, which gives such a loop the lanes if its stores are adjacent.",
  run(module) {
    for (const loop of module.collect(fir.DoLoopOp)) {
      const { lowerBound, upperBound, step } = loop.fields;
      const [first, last] = [lowerBound.constant, upperBound.constant];
      const isShort = first !== undefined && last !== undefined && last - first < FEWEST_FOR_LANES;
      if (loop.resultCount === 0 && step.constant === 1n && !isShort && leavesLanesFree(loop.parent)) convert(loop);
    }
  },
});

function convert(loop: OpOf<typeof fir.DoLoopOp>): void {
  const { lowerBound, upperBound, step } = loop.fields;
  const builder = Builder.before(loop);
  const range = { lowerbound: [lowerBound], upperbound: [upperBound], step: [step], inclusiveUpperbound: [true] };
  const made = builder.create(acc.LoopOp, { ...range, auto_: ["none"] });
  builder.fill(made.regions[0], [index], ([counter]) => {
    loop.body.arguments[0].replaceUsesWith(counter);
    moveOps(loop.body, builder);
    builder.create(acc.YieldOp, {});
  });
  loop.erase();
}
