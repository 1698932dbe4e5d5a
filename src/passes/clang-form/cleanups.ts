/**
 * On LLVM's main branch, the end of a `declare` directive's region is the cleanup of a scope.
 *
 *     %t = acc.declare_enter ...           %t = acc.declare_enter ...
 *     cir.call @work()               <->   cir.cleanup.scope { cir.call @work() }
 *     acc.declare_exit token(%t)           cleanup normal { acc.declare_exit token(%t) }
 */
import * as acc from "../../dialects/acc/index.ts";
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";

function opsAfter(start: Operation, belongs: (op: Operation) => boolean): Operation[] {
  const ops: Operation[] = [];
  for (let op = start.next; op && belongs(op); op = op.next) ops.push(op);
  return ops;
}

/** Whether the results of these ops are used only by these ops and the ops within them. */
function areSelfContained(ops: readonly Operation[]): boolean {
  const own = new Set(ops);
  const isInside = (user: Operation): boolean => own.has(user) || user.closest((outer) => own.has(outer)) !== undefined;
  return ops.every(({ results }) => results.every(({ users }) => users.every(isInside)));
}

/**
 * Turns each `declare` region into a cleanup scope. A region with several ways out has an exit op on each, and is left
 * as it is.
 */
export function makeCleanupScopes(module: Operation): void {
  for (const enter of module.collect(acc.DeclareEnterOp).reverse()) {
    const [exit, other] = enter.result.users;
    if (!exit || other || exit.block !== enter.block) continue;
    const body = opsAfter(enter, (op) => op !== exit);
    if (!areSelfContained(body)) continue;
    const parts = [body, [exit, ...opsAfter(exit, acc.isExitOp)]];
    const builder = Builder.after(enter);
    const scope = builder.create(cir.CleanupScopeOp, { cleanupKind: "normal" });
    parts.forEach((ops, at) => {
      builder.fill(scope.regions[at], [], () => {
        for (const op of ops) builder.insert(op);
        builder.create(cir.YieldOp, {});
      });
    });
  }
}

/** Whether a jump or an exception may leave a scope's body, so that its cleanup would have to run on that path too. */
function mayBeLeftEarly(scope: Operation): boolean {
  const labels = new Set(scope.collect(cir.LabelOp).map(({ fields }) => fields.label));
  let found = false;
  scope.walk((op) => {
    const isLoopJump = op.is(cir.BreakOp) || op.is(cir.ContinueOp);
    const target = op.closest((outer) => outer.has("loop") || (outer.is(cir.SwitchOp) && op.is(cir.BreakOp)));
    if (isLoopJump) found ||= !scope.contains(target);
    else if (op.is(cir.GotoOp)) found ||= !labels.has(op.fields.label);
    else found ||= op.has("return");
  });
  return found;
}

export function inlineCleanupScope(scope: Operation, diagnostics: Diagnostics): void {
  const isStraight = scope.regions.every(({ blocks }) => blocks.length === 1 && blocks[0].last?.is(cir.YieldOp));
  if (!isStraight || scope.fields.cleanupKind !== "normal" || mayBeLeftEarly(scope)) {
    return diagnostics.unsupported(spanOf(scope), "a 'cir.cleanup.scope' that a jump or an exception may leave");
  }
  const builder = Builder.before(scope);
  for (const { blocks } of scope.regions) for (const op of blocks[0].ops.slice(0, -1)) builder.insert(op);
  scope.erase();
}
