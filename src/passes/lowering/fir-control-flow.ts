/**
 * Converts the structured control flow that lowering created to FIR's.
 *
 *     scf.for %i = %a to %b step %c1 { ... }      ->      fir.do_loop %i = %a to (%b - 1) step %c1 { ... }
 *
 * Flang turns FIR's loops and conditionals into blocks before it does those of `scf`, whose regions can hold only one
 * block. So in a FIR module, no FIR loop may lie directly in an `scf` op. The conversion also lets Flang version the
 * loops for unit strides.
 */
import * as fir from "../../dialects/fir/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as scf from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import { typesOf, type Operation } from "../../ir/operation.ts";
import { index } from "../../ir/types.ts";
import { definePass } from "../pass.ts";

function replacementOf(op: Operation): Operation {
  const builder = Builder.before(op);
  const types = op.results.map(({ type }) => type);
  if (!op.is(scf.ForOp)) return builder.create(fir.IfOp, { condition: op.operands[0] }, types).untyped;
  const { lowerBound, upperBound, step, initArgs } = op.fields;
  const math = new Integers(builder, index);
  const range = { lowerBound: math.of(lowerBound), upperBound: math.subtract(upperBound, 1), step: math.of(step) };
  const [counter] = op.body.arguments;
  if (counter.type !== index) {
    const { uses, type } = counter;
    counter.type = index;
    const narrow = fir.convert(Builder.atStart(op.body, op.location), counter, type);
    for (const use of uses) use.set(narrow);
  }
  return builder.create(fir.DoLoopOp, { ...range, initArgs }, types).untyped;
}

export const scfToFir = definePass("convert-scf-to-fir", {
  summary: "Turns `scf.for` and `scf.if` into `fir.do_loop` and `fir.if`, as Flang's back end needs.",
  local: true,
  run: useFirControlFlow,
});

/**
 * Wraps a loop's body in an op that can hold several blocks, so that the loop itself can stay in `scf`. That is done
 * for an `scf.while`, and for a loop whose step varies, for which a FIR loop would need a 64-bit division to count its
 * iterations.
 */
function shieldBody({ body }: Operation): void {
  const end = body.lastOp;
  const ops = body.ops.slice(0, -1);
  const builder = Builder.before(end);
  const shield = builder.create(scf.ExecuteRegionOp, { no_inline: true }, typesOf(end.operands));
  builder.fill(shield.regions[0], [], () => {
    for (const op of ops) builder.insert(op);
    builder.create(scf.YieldOp, { results: end.operands });
  });
  end.uses.forEach((use, at) => use.set(shield.results[at]));
}

function useFirControlFlow(root: Operation): void {
  for (const loop of root.collect(scf.WhileOp)) shieldBody(loop);
  const ops: Operation[] = [...root.collect(scf.ForOp), ...root.collect(scf.IfOp)];
  for (const op of ops) {
    if (op.is(scf.ForOp) && (op.fields.step.constant === undefined || op.fields.unsignedCmp)) {
      shieldBody(op);
      continue;
    }
    const replacement = replacementOf(op);
    op.regions.forEach((region, at) => {
      const end = region.blocks[0]?.last;
      if (!end) return;
      Builder.before(end).create(fir.ResultOp, { results: end.operands });
      end.erase();
      replacement.regions[at].take(region);
    });
    op.replaceWith(replacement.results);
  }
}
