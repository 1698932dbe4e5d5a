/** The constructs that hold a region: `parallel`, `serial`, `kernels`, `data` and `host_data`. */
import * as acc from "../../dialects/acc/index.ts";
import { unit } from "../../ir/attributes.ts";
import type { InitialOf, OpDefinition } from "../../ir/definition.ts";
import type { ComputeKind } from "../directives.ts";
import { clausesNamed, findClause } from "../model.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { emitEntry, resultsOf, type Entry } from "./data.ts";
import type { Evaluated } from "./evaluated.ts";
import type { Implied } from "./source.ts";

const computeOps = { parallel: acc.ParallelOp, kernels: acc.KernelsOp, serial: acc.SerialOp };

/** In a combined construct, `private` and `reduction` belong to the loop. */
export function emitCompute<E>(
  clauses: ClauseEmitter<E>,
  kind: ComputeKind,
  combined: boolean,
  implied: readonly Implied[],
  body: () => void,
): void {
  clauses.evaluateAhead("construct");
  const conditions = { if: clauses.guardingCondition(), self: clauses.condition("self") };
  const async = clauses.groups("async");
  const sizes = {
    wait: clauses.perDevice("wait"),
    num_gangs: clauses.perDevice("num_gangs"),
    num_workers: clauses.perDevice("num_workers"),
    vector_length: clauses.perDevice("vector_length"),
  };
  const data = clauses.entries({ async });
  data.push(...implied.map((each) => impliedEntry(clauses, each, async)));
  if (combined) data.push(...reductionCopies(clauses, data, async));
  const given = {
    ...conditions,
    ...sizes,
    async,
    data,
    private: combined ? [] : clauses.copies("private", { async }),
    firstprivate: clauses.copies("firstprivate", { async }),
    reduction: combined ? [] : clauses.copies("reduction", { async }),
    default: defaultOf(clauses),
  } satisfies Evaluated<ComputeKind>;
  const definition: OpDefinition<unknown, InitialOf<typeof acc.SerialOp>> = computeOps[kind];
  const op = clauses.here.create(definition, {
    ...given.wait,
    ...given.num_gangs,
    ...given.num_workers,
    ...given.vector_length,
    ...acc.perDevice.async.write(async),
    ifCond: given.if,
    selfCond: given.self,
    selfAttr: findClause(clauses.directive, "self")?.arguments.length === 0,
    dataClauseOperands: resultsOf(data),
    privateOperands: resultsOf(given.private),
    firstprivateOperands: resultsOf(given.firstprivate),
    reductionOperands: resultsOf(given.reduction),
    defaultAttr: given.default,
    combined,
  });
  const end = kind === "kernels" ? "terminator" : "yield";
  clauses.fillRegion(op.regions[0], [...given.private, ...given.firstprivate, ...given.reduction], end, body);
  clauses.emitExits(data);
}

function impliedEntry<E>(clauses: ClauseEmitter<E>, reference: Implied, async: readonly acc.Group[]): Entry {
  const entry = emitEntry(clauses.here, reference.readOnly ? "copyin" : "copy", reference, { async, implicit: true });
  entry.op.setAttribute(acc.REST, unit);
  return entry;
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
  const word = clauses.word("default");
  return word === "none" || word === "present" ? word : undefined;
}

export function emitData<E>(clauses: ClauseEmitter<E>, body: () => void): void {
  clauses.evaluateAhead("construct");
  const queue = { if: clauses.guardingCondition(), async: clauses.groups("async"), wait: clauses.perDevice("wait") };
  const { async } = queue;
  const given = { ...queue, data: clauses.entries({ async }), default: defaultOf(clauses) } satisfies Evaluated<"data">;
  const { data } = given;
  // The dialect has no `data` without data. All that such a construct can do is wait.
  if (data.length === 0 && !given.default && !clauses.has("wait")) return body();
  const op = clauses.here.create(acc.DataOp, {
    ...given.wait,
    ...acc.perDevice.async.write(async),
    ifCond: given.if,
    dataClauseOperands: resultsOf(data),
    defaultAttr: data.length === 0 ? (given.default ?? "none") : given.default,
  });
  clauses.fillRegion(op.regions[0], [], "terminator", body);
  clauses.emitExits(data);
}

export function emitHostData<E>(clauses: ClauseEmitter<E>, body: () => void): void {
  clauses.evaluateAhead("construct");
  const condition = clauses.guardingCondition();
  const given = {
    if: condition?.constant === undefined ? condition : undefined,
    if_present: clauses.has("if_present"),
    data: condition?.constant === 0n ? [] : clauses.entries({}),
  } satisfies Evaluated<"host_data">;
  if (given.data.length === 0) return body();
  const fields = { ifCond: given.if, ifPresent: given.if_present, dataClauseOperands: resultsOf(given.data) };
  clauses.fillRegion(clauses.here.create(acc.HostDataOp, fields).regions[0], given.data, "terminator", body);
}
