/**
 * Fortran widens each subscript to 64 bits. For a GPU, LLVM does not widen the loop variable to match, and so cannot
 * step a pointer along the array; here the widened subscripts are given the loop's own wide counter.
 */
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i64, index } from "../../../ir/types.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { CARRIES_COUNTER } from "../loops.ts";

export function useWideCounters(code: Operation): void {
  for (const loop of code.collect(scf.ForOp).filter(({ attributes }) => attributes?.has(CARRIES_COUNTER))) {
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
}
