/**
 * Ties the emitter to the tables. Each directive's emitter gathers what it has made of the clauses in a value that
 * `satisfies Evaluated`, so a clause that it leaves out is a type error.
 */
import type { DataClauseName } from "../clauses.ts";
import type { ClauseOf, DirectiveName, DirectiveWith } from "../directives.ts";
import type { Entry } from "./data.ts";

/** A `device_type` that starts a group is in the `devices` of the clauses that follow it. */
type Grouping<D extends DirectiveName> = D extends DirectiveWith<{ selectsDevice: true }> ? never : "device_type";

/** `self` is a data clause only on `update`. */
type DataClauseOf<D extends DirectiveName> = Extract<
  ClauseOf<D>,
  DataClauseName | (D extends "update" ? "self" : never)
>;

/** The data clauses take effect together, so one key stands for them all. */
export type KeyOf<D extends DirectiveName> = D extends unknown
  ? Exclude<ClauseOf<D>, DataClauseOf<D> | Grouping<D>> | ([DataClauseOf<D>] extends [never] ? never : "data")
  : never;

export type Evaluated<D extends DirectiveName> = {
  readonly [K in KeyOf<D>]: K extends "data" ? readonly Entry[] : unknown;
};

type Nothing<T extends never> = T;
type Parts<D extends DirectiveName> = D extends `${infer Compute extends DirectiveName} loop` ? Compute | "loop" : D;
type Unhandled<D extends DirectiveName> = D extends unknown ? Exclude<ClauseOf<D>, ClauseOf<Parts<D>>> : never;

/** A combined construct is emitted as its two parts, so it may have no clause of its own. */
export type ClausesOfCombinedAlone = Nothing<Unhandled<DirectiveName>>;
