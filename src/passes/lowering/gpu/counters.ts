/** Gives each sequential loop the counter from which LLVM makes the best addresses for a GPU. */
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i32, i64, index } from "../../../ir/types.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { CARRIES_COUNTER, countOf } from "../loops.ts";

type For = OpOf<typeof scf.ForOp>;

export function chooseCounters(code: Operation): void {
  for (const loop of code.collect(scf.ForOp).filter(({ attributes }) => attributes?.has(CARRIES_COUNTER))) {
    useWideCounter(loop);
    if (!loop.body.arguments[0].firstUse) countInThirtyTwoBits(loop);
  }
}

/**
 * Makes a loop count in 32 bits. LLVM would otherwise keep only the wide counter, and lose the knowledge that
 * subscripts do not overflow.
 */
function countInThirtyTwoBits(loop: For): void {
  const { lowerBound: start, upperBound: end, step, initArgs } = loop.fields;
  const builder = Builder.before(loop);
  const narrow = new Integers(builder, i32);
  const upperBound = narrow.of(countOf(builder, { start, end, step }));
  const made = builder.create(scf.ForOp, {
    lowerBound: narrow.of(0),
    upperBound,
    step: narrow.of(1),
    unsignedCmp: true,
    initArgs,
  });
  builder.fill(made.regions[0], [i32, i32], ([, counter]) => {
    loop.body.arguments[1].replaceUsesWith(counter);
    for (const op of loop.body.ops) builder.insert(op);
  });
  loop.erase();
}

/**
 * Fortran widens each subscript to 64 bits. For a GPU, LLVM does not widen the loop variable to match, and so cannot
 * step a pointer along the array; here the widened subscripts are given the loop's own wide counter.
 */
function useWideCounter(loop: For): void {
  const [wide, narrow] = loop.body.arguments;
  for (const accesses of accessesWithin(loop).values()) {
    const changes = accesses.filter(({ kind }) => kind !== "read");
    const holdsCounter = changes.every(({ op, whole }) => whole && op.is(fir.StoreOp) && op.fields.value === narrow);
    if (changes.length === 0 || !holdsCounter || new Liveness(accesses).fateIn(loop.regions[0]) === "read") continue;
    for (const user of accesses.flatMap(({ op }) => (op.is(fir.LoadOp) ? op.result.users : []))) {
      const type = user.is(fir.ConvertOp) ? user.result.type : undefined;
      if (type === i64 || type === index) user.replaceWith([new Integers(Builder.before(user), type).of(wide)]);
    }
  }
}
