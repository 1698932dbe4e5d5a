/** The constructs that hold a region: `parallel`, `serial`, `kernels`, `data` and `host_data`. */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeKind } from "../directives.ts";
import { clausesNamed, findClause } from "../model.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { emitEntry, emitExits, resultsOf, type Entry } from "./data.ts";

const computeOps = { parallel: acc.ParallelOp, kernels: acc.KernelsOp, serial: acc.SerialOp };

/** In a combined construct, `private` and `reduction` belong to the loop. */
export function emitCompute<E>(
  clauses: ClauseEmitter<E>,
  kind: ComputeKind,
  combined: boolean,
  body: () => void,
): void {
  const ifCond = clauses.condition("if");
  const selfCond = clauses.condition("self");
  const async = clauses.groups("async");
  const sizes = clauses.perDevice("wait", "num_gangs", "num_workers", "vector_length");
  const data = clauses.entries({ async });
  if (combined) data.push(...reductionCopies(clauses, data, async));
  const privates = combined ? [] : clauses.copies("private", { async });
  const firstprivates = clauses.copies("firstprivate", { async });
  const reductions = combined ? [] : clauses.copies("reduction", { async });
  const op = clauses.here.create(computeOps[kind] as typeof acc.SerialOp, {
    ...sizes,
    ...acc.perDevice.async.write(async),
    ifCond,
    selfCond,
    selfAttr: findClause(clauses.directive, "self")?.arguments.length === 0,
    dataClauseOperands: resultsOf(data),
    privateOperands: resultsOf(privates),
    firstprivateOperands: resultsOf(firstprivates),
    reductionOperands: resultsOf(reductions),
    defaultAttr: defaultOf(clauses),
    combined,
  });
  const end = kind === "kernels" ? "terminator" : "yield";
  clauses.fillRegion(op.regions[0], [...privates, ...firstprivates, ...reductions], end, body);
  emitExits(clauses.builder, data);
}

/** A reduction on a combined construct implies `copy`, unless a data clause names the variable (OpenACC 2.11). */
function reductionCopies<E>(clauses: ClauseEmitter<E>, data: readonly Entry[], async: readonly acc.Group[]): Entry[] {
  const named = new Set(data.map(({ reference }) => reference.symbol ?? reference.name));
  return clausesNamed(clauses.directive, "reduction").flatMap((clause) =>
    clause.arguments
      .flatMap((argument) => clauses.references(clause, argument))
      .filter(({ symbol, name }) => !named.has(symbol ?? name))
      .map((each) => emitEntry(clauses.builder, "copy", each, { async, implicit: true, dataClause: "acc_reduction" })),
  );
}

function defaultOf<E>(clauses: ClauseEmitter<E>): "none" | "present" | undefined {
  return clauses.word("default") as "none" | "present" | undefined;
}

export function emitData<E>(clauses: ClauseEmitter<E>, body: () => void): void {
  const ifCond = clauses.condition("if");
  const async = clauses.groups("async");
  const wait = clauses.perDevice("wait");
  const data = clauses.entries({ async });
  const defaultAttr = defaultOf(clauses);
  // The dialect has no `data` without data. All that such a construct can do is wait.
  if (data.length === 0 && !defaultAttr && !clauses.has("wait")) return body();
  const op = clauses.here.create(acc.DataOp, {
    ...wait,
    ...acc.perDevice.async.write(async),
    ifCond,
    dataClauseOperands: resultsOf(data),
    defaultAttr: data.length === 0 ? (defaultAttr ?? "none") : defaultAttr,
  });
  clauses.fillRegion(op.regions[0], [], "terminator", body);
  emitExits(clauses.builder, data);
}

export function emitHostData<E>(clauses: ClauseEmitter<E>, body: () => void): void {
  const condition = clauses.condition("if");
  const ifCond = condition?.constant === undefined ? condition : undefined;
  const data = condition?.constant === 0n ? [] : clauses.entries({});
  if (data.length === 0) return body();
  const ifPresent = clauses.has("if_present");
  const op = clauses.here.create(acc.HostDataOp, { ifCond, ifPresent, dataClauseOperands: resultsOf(data) });
  clauses.fillRegion(op.regions[0], data, "terminator", body);
}
