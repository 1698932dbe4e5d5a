/**
 * Turns directives into plain code that one thread of the host runs.
 *
 *     %p = acc.private varPtr(%t) recipe(@r)            scf.for %i {
 *     acc.loop private(%p) control(%i) {         ->       %p = <the recipe's allocation>
 *       acc.atomic.write %x = %v                          store %v, %x
 *     }                                                 }
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as memref from "../../../dialects/memref.ts";
import { hostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf, symbolsOf, tableOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { typeText } from "../../../ir/print/entities.ts";
import { MemRefType } from "../../../ir/types.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { stripHostDirectives } from "../../acc/specialize-for-device.ts";
import { offloadRegions } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { inlineRegion } from "../../rewrite.ts";
import { toSequential } from "../loops.ts";
import { constructsIn, materializeRecipes } from "../recipes.ts";

export const specializeForHost = definePass("acc-specialize-for-host", {
  summary: "Makes plain host code of the loops and atomics outside compute constructs, or of every directive.",
  description: `Unlike upstream's, it keeps the meaning of \`private\`, \`firstprivate\` and \`reduction\`, by materialising their
recipes, and it takes loops of several blocks.`,
  options: { "enable-host-fallback": { summary: "lower compute and data directives too", initial: false } },
  local: true,
  run(root, { options, diagnostics }) {
    const module = tableOf(root);
    const symbols = symbolsOf(module);
    for (const op of root === module ? module.body.ops : [root]) {
      if (op.has("symbolTable") || acc.isRecipeOp(op) || acc.isSpecializedRoutine(op)) continue;
      if (options["enable-host-fallback"]) makeHostCode(op, symbols, diagnostics);
      else lowerComputation(op, new Set(offloadRegions(op)), symbols, diagnostics);
    }
  },
});

/** Lowers every directive within an op. */
export function makeHostCode(root: Operation, symbols: ReadonlyMap<string, Operation>, diagnostics: Diagnostics): void {
  lowerComputation(root, new Set(), symbols, diagnostics);
  stripHostDirectives(root);
  for (const bounds of root.collect(acc.BoundsOp)) if (!bounds.result.firstUse) bounds.erase();
}

const inlinedOps = new Set<unknown>([acc.ReductionInitOp, acc.ReductionCombineOp, acc.AtomicCaptureOp]);

/**
 * Whether an entry op can be replaced by its variable. A privatizing clause makes no copy unless a construct uses it.
 */
function standsForOperand(op: Operation): boolean {
  if (op.definition === acc.entryOps.cache || op.definition === acc.entryOps.firstprivate_map) return true;
  if (!acc.isEntryOp(op) || op.fields.recipe === undefined) return false;
  return !op.result.uses.some(({ owner }) => acc.isComputeOp(owner) || owner.is(acc.LoopOp));
}

/** Lowers the loops, atomics and private copies within `root`, except inside the ops that are `kept`. */
function lowerComputation(
  root: Operation,
  kept: ReadonlySet<Operation>,
  symbols: ReadonlyMap<string, Operation>,
  diagnostics: Diagnostics,
): void {
  const isOurs = (op: Operation): boolean =>
    kept.size === 0 || !(kept.has(op) || op.closest((outer) => kept.has(outer)));
  materializeRecipes(constructsIn(root).filter(isOurs), symbols, diagnostics);
  const found: Operation[] = [];
  root.walk((op) => {
    if (kept.has(op)) return "skip";
    if (op.is(acc.LoopOp) || op.has("atomic") || inlinedOps.has(op.definition) || standsForOperand(op)) found.push(op);
    return undefined;
  });
  for (const op of found.reverse()) {
    if (op.is(acc.LoopOp)) {
      if (op.results.length > 0 && op.fields.step.length > 0)
        diagnostics.unsupported(spanOf(op), "a loop with results");
      else toSequential(op);
    } else if (inlinedOps.has(op.definition)) {
      inlineRegion(op);
    } else if (standsForOperand(op)) {
      op.replaceWith([op.operands[0]]);
    } else {
      lowerAtomic(op, diagnostics);
    }
  }
}

/** Lowers an atomic access to a plain one, which is enough for a single thread. */
function lowerAtomic(op: Operation, diagnostics: Diagnostics): void {
  if (!op.is(acc.AtomicReadOp) && !op.is(acc.AtomicWriteOp) && !op.is(acc.AtomicUpdateOp)) return;
  const builder = Builder.before(op);
  const { x } = op.fields;
  const host = hostOf(x.type);
  if (!host) return diagnostics.unsupported(spanOf(op), `an atomic access through ${typeText(x.type)}`);
  if (op.is(acc.AtomicReadOp)) {
    const { v, element_type } = op.fields;
    // A memref may have any shape, so it is copied whole.
    if (x.type.is(MemRefType) && v.type === x.type) builder.create(memref.CopyOp, { source: x, target: v });
    else host.store(builder, host.load(builder, x, element_type), v);
  } else if (op.is(acc.AtomicWriteOp)) {
    host.store(builder, op.fields.expr, x);
  } else {
    const [old] = op.body.arguments;
    old.replaceUsesWith(host.load(builder, x, old.type));
    for (const inner of op.body.ops.slice(0, -1)) builder.insert(inner);
    host.store(builder, op.body.lastOp.operands[0], x);
  }
  op.erase();
}
