/** The `atomic` construct. */
import * as acc from "../../dialects/acc/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import type { ClauseEmitter } from "./clauses.ts";
import type { Evaluated } from "./evaluated.ts";
import type { AtomicAccess } from "./source.ts";

/** The front end has made the accesses that the clause asks for. */
export function emitAtomic<E>(clauses: ClauseEmitter<E>, accesses: readonly AtomicAccess[]): void {
  const kinds = { read: accesses, write: accesses, update: accesses, capture: accesses };
  const { if: ifCond } = { ...kinds, if: clauses.condition("if") } satisfies Evaluated<"atomic">;
  const builder = clauses.here;
  if (accesses.length === 1) return emitAccess(builder, accesses[0], ifCond);
  builder.fill(builder.create(acc.AtomicCaptureOp, { ifCond }).regions[0], [], () => {
    for (const access of accesses) emitAccess(builder, access, undefined);
    builder.create(acc.TerminatorOp, {});
  });
}

function emitAccess(builder: Builder, access: AtomicAccess, ifCond: Value | undefined): void {
  const { x, type } = access;
  switch (access.kind) {
    case "read":
      builder.create(acc.AtomicReadOp, { x, v: access.v, element_type: type, ifCond });
      return;
    case "write":
      builder.create(acc.AtomicWriteOp, { x, expr: access.value, ifCond });
      return;
    case "update":
      builder.fill(builder.create(acc.AtomicUpdateOp, { x, ifCond }).regions[0], [type], ([old]) =>
        builder.create(acc.YieldOp, { operands: [access.compute(old)] }),
      );
  }
}
