/**
 * Splits a `kernels` construct into one kernel for each parallel loop, and one for each run of code between those
 * loops.
 *
 *     acc.kernels {                 acc.kernels {
 *       acc.loop { <a> }              scf.execute_region {acc.kernel} { acc.loop { <a> } }
 *       <b>                  ->       scf.execute_region {acc.kernel} { <b> }
 *       acc.loop { <c> }              scf.execute_region {acc.kernel} { acc.loop { <c> } }
 *     }                             }
 *
 * The kernels run in source order, and each ends before the next starts, so effects keep their order. What remains is
 * the data that crosses between kernels. An op without effects is repeated in each kernel that needs it. Any other
 * value, and a load whose memory changes meanwhile, is passed through a variable (`handover.ts`). A local variable that
 * several kernels use is moved to device memory (`variables.ts`). If any of that is impossible, a plan with fewer
 * kernels is tried.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { usesFromOutside } from "../../analysis/variables.ts";
import { KERNEL } from "../dimensions.ts";
import { hostOpsIn } from "./chores.ts";
import { handOverValues } from "./handover.ts";
import { blocksOf, Planner, splits, type Plan } from "./plan.ts";
import { isReallocation, reallocationsIn, refuseReallocation } from "./reallocation.ts";
import { isRepeatable, type Clobbers } from "./repeatable.ts";
import { controlUses, deviceOpOf, dropClauses, forwardCounters } from "./steering.ts";
import { localizeChangedCopies, shareVariables, type Part } from "./variables.ts";

/** Returns the plan that it applied, or undefined if the construct stays one kernel. */
export function splitKernels(
  construct: Operation,
  clobbers: Clobbers,
  symbols: ReadonlyMap<string, Operation>,
  diagnostics: Diagnostics,
): Plan | undefined {
  const planner = new Planner(clobbers, symbols);
  const deep = planner.deep(construct);
  if (!splits(deep)) return undefined;
  localizeChangedCopies(construct);
  for (const op of deep.steered) if (op.is(acc.LoopOp)) dropClauses(op, symbols, diagnostics);
  forwardCounters(construct, deep);
  const steersMore = deep.steered.size > planner.flat(construct).steered.size;
  if (applyPlan(deep, construct, clobbers)) return deep;
  const flat = planner.flat(construct);
  if (steersMore && splits(flat) && applyPlan(flat, construct, clobbers)) return flat;
  const plain = { spread: flat.spread, steered: new Set([construct]) };
  return reallocationsIn(construct).length > 0 && splits(plain) && applyPlan(plain, construct, clobbers)
    ? plain
    : undefined;
}

/**
 * Applies a plan, and returns whether it could. Only memory and the host's own values can pass from one kernel to the
 * next.
 */
function applyPlan(plan: Plan, construct: Operation, clobbers: Clobbers): boolean {
  for (const op of reallocationsIn(construct)) if (!plan.steered.has(op)) refuseReallocation(op);
  for (const op of [...plan.steered].flatMap(blocksOf).flatMap((block) => hostOpsIn(block, plan))) plan.steered.add(op);
  if (!handOverValues(construct, plan, clobbers)) return false;
  const blocks = [...plan.steered].flatMap(blocksOf);
  const parts = blocks
    .flatMap((block) => partition(block, plan))
    .map((own): Part => {
      const used = own.flatMap((op) => [...op.operands, ...usesFromOutside(op).keys()]);
      return { own, needs: backwardSlice(used, plan, own) };
    });
  const control = controlUses(plan);
  const forHost = backwardSlice(
    control.map(({ value }) => value),
    plan,
  );
  if (![...parts.flatMap(({ needs }) => needs), ...forHost].every(isRepeatable)) return false;
  if (!shareVariables(construct, parts, forHost)) return false;

  const originals = blocks.flatMap(({ ops }) => ops.filter((op) => isRepeatable(op) && !plan.steered.has(op)));
  for (const part of parts) makeKernel(part);
  for (const use of control) {
    const cloner = new Cloner();
    const builder = Builder.before(use.owner.closest(isReallocation) ?? use.owner);
    for (const op of backwardSlice([use.value], plan)) builder.insert(cloner.op(op));
    use.set(cloner.lookup(use.value));
  }
  for (const op of originals) op.erase();
  return true;
}

/**
 * Divides a block's ops into the parts that become kernels. Each part ends in an op with an effect, and a spread op is
 * the only such op in its part.
 */
function partition(block: Block, { spread, steered }: Plan): Operation[][] {
  const parts: Operation[][] = [];
  let pending: Operation[] = [];
  let open: Operation[] | undefined;
  for (const op of block.ops.slice(0, -1)) {
    pending.push(op);
    if (isRepeatable(op) && !steered.has(op)) continue;
    if (steered.has(op) || spread.has(op)) open = undefined;
    if (open) open.push(...pending);
    else if (!steered.has(op)) parts.push(pending);
    if (!steered.has(op) && !spread.has(op)) open ??= pending;
    pending = [];
  }
  return parts;
}

/** Returns the device ops, other than `own`, that some values depend on. Each op comes after those that it uses. */
function backwardSlice(values: readonly Value[], plan: Plan, own: readonly Operation[] = []): Operation[] {
  const order = new Set<Operation>();
  const seen = new Set(own);
  const stack = values.toReversed().map((value) => ({ op: deviceOpOf(value, plan), isReady: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { op, isReady } = top;
    if (op && isReady) order.add(op);
    if (!op || seen.has(op)) continue;
    seen.add(op);
    stack.push({ op, isReady: true });
    for (const operand of op.operands.toReversed()) stack.push({ op: deviceOpOf(operand, plan), isReady: false });
  }
  return [...order];
}

function makeKernel({ own, needs }: Part): void {
  const builder = Builder.after(own[own.length - 1]);
  const kernel = builder.create(scf.ExecuteRegionOp, {}, []);
  const isInside = (op: Operation): boolean => op.closest(acc.isComputeOp) !== undefined;
  kernel.setAttribute(KERNEL, unit);
  builder.fill(kernel.regions[0], [], () => {
    const cloner = new Cloner();
    for (const op of [...needs, ...own].filter(isInside))
      builder.insert(isRepeatable(op) ? cloner.op(op) : redirected(op, cloner));
    builder.create(scf.YieldOp, {});
  });
}

function redirected(op: Operation, cloner: Cloner): Operation {
  const redirect = (each: Operation): void => each.uses.forEach((use) => use.set(cloner.lookup(use.value)));
  redirect(op);
  op.walk(redirect);
  return op;
}
