/** Puts a module's functions and directives in the order in which Clang creates them. */
import * as acc from "../../dialects/acc/index.ts";
import * as cir from "../../dialects/cir/index.ts";
import { symbolsOf } from "../../ir/module.ts";
import { Block, type Operation } from "../../ir/operation.ts";
import type { Syntax } from "../../ir/versions.ts";
import { spanText } from "../../source/text.ts";
import { routinesOf } from "../analysis/device-code.ts";
import { referencedSymbol } from "../analysis/variables.ts";

/** Whether Clang emits an op where it is written. It defers any other function until something uses it. */
function isEager(op: Operation): boolean {
  if (!op.is(cir.FuncOp)) return op.is(acc.GlobalCtorOp) || op.is(acc.GlobalDtorOp);
  return op.regions[0].blocks.length > 0 && ["external", "weak"].includes(op.fields.linkage);
}

/**
 * Returns the offset of a function's body in the source. The function's own location is that of its first declaration.
 */
function startOfBody(op: Operation): number {
  return (op.body?.last?.location ?? op.location)?.start ?? 0;
}

/** Whether a `routine` directive names its function, in which case it starts with `routine(`. */
function namesFunction({ location }: Operation): boolean {
  return location !== undefined && /^[^(]*\broutine\s*\(/.test(spanText(location));
}

/** Returns the `acc.routine` ops of the directives that apply to a function without naming it. */
function unnamedRoutines(func: Operation, symbols: ReadonlyMap<string, Operation>): Operation[] {
  return routinesOf(func, symbols).filter((routine) => !namesFunction(routine));
}

/**
 * A function is created when it is defined or first used, and the ops of its `routine` directives are then added to the end of
 * the module. LLVM 22 puts a function ahead of the one that uses it, and LLVM's main branch puts it at the end.
 */
export function orderAsClang(module: Operation, syntax: Syntax): void {
  const { ops } = module.body;
  const symbols = symbolsOf(module);
  const unplaced = new Map(
    ops.filter((op) => op.is(cir.FuncOp) || isEager(op)).map((op) => [op, unnamedRoutines(op, symbols)]),
  );
  const ordered = new Block();

  function create(op: Operation, user?: Operation): boolean {
    const routines = unplaced.get(op);
    if (!routines) return false;
    unplaced.delete(op);
    ordered.insert(op, syntax === "llvm22" ? user : undefined);
    for (const routine of routines) ordered.insert(routine);
    return true;
  }

  /** Creates the functions that a body uses, and returns those whose emission is deferred. */
  function emit(op: Operation): Operation[] {
    const deferred: Operation[] = [];
    op.walk((inner) => {
      const used = symbols.get(referencedSymbol(inner) ?? "");
      if (used && create(used, op) && !isEager(used)) deferred.push(used);
    });
    return deferred;
  }

  function emitAll(roots: readonly Operation[]): void {
    const deferred = roots.flatMap((root) => {
      create(root);
      return emit(root);
    });
    deferred.reverse();
    for (let op = deferred.pop(); op; op = deferred.pop()) deferred.push(...emit(op).reverse());
  }

  emitAll(ops.filter(isEager).sort((one, other) => startOfBody(one) - startOfBody(other)));
  for (const op of unplaced.keys()) emitAll([op]);
  const firstNamed = module.body.ops.find((op) => op.is(acc.RoutineOp));
  for (const op of ordered.ops) module.body.insert(op, firstNamed);
}
