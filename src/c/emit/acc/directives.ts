/** Hands the directives in a function to the shared acc emitter. */
import { directives } from "../../../openacc/directives.ts";
import { AccEmitter, type Implied } from "../../../openacc/emit/index.ts";
import { known } from "../../../source/invariant.ts";
import type { Expr } from "../../model/expressions.ts";
import type { DirectiveStmt, Stmt } from "../../model/statements.ts";
import { emitBody, type Rest } from "../blocks.ts";
import { withDataRegion, withoutUnwinding } from "../exceptions.ts";
import type { FunctionEmitter } from "../function.ts";
import { inScope, isLeftByJump, withEscapes } from "../jumps.ts";
import { emitAtomic } from "./atomic.ts";
import { captureNamedScalars, withCaptures } from "./captures.ts";
import { sourceEmitter } from "./source.ts";

export function emitDirective(f: FunctionEmitter, statement: DirectiveStmt, rest: Rest): void {
  const { directive, body, atomic } = statement;
  f.acc ??= new AccEmitter(f.unit.acc, sourceEmitter(f));
  const { acc } = f;
  const { appliesTo, compute } = directives[directive.name];
  const emit = (enter: () => void, implied: readonly Implied[] = []): void => {
    if (directive.name === "declare") emitDeclare(f, acc, statement, rest);
    else if (atomic) inScope(f, () => emitAtomic(f, atomic, (accesses) => acc.atomic(directive, accesses)));
    else if (!body) acc.standalone(directive);
    else if (appliesTo === "loop")
      withoutUnwinding(f, () => inScope(f, () => emitLoopConstruct(f, statement, enter, implied)));
    else if (!compute) emitDataConstruct(f, acc, statement, body);
    else {
      acc.block(
        directive,
        () => {
          enter();
          withoutUnwinding(f, () => emitBody(f, body));
        },
        implied,
      );
    }
  };
  if (compute && !acc.compute) withCaptures(f, statement, emit);
  else emit(() => {});
}

function emitDeclare(f: FunctionEmitter, acc: AccEmitter<Expr>, statement: DirectiveStmt, rest: Rest): void {
  const { captured } = f;
  f.captured = new Map(captured);
  const named = captureNamedScalars(f, statement);
  f.scopes.push({ kind: "cleanup", nodes: rest, run: acc.declare(statement.directive), named });
  f.captured = captured;
}

/** Emits a `data` or `host_data` construct. */
function emitDataConstruct(f: FunctionEmitter, acc: AccEmitter<Expr>, statement: DirectiveStmt, body: Stmt): void {
  const { directive } = statement;
  const { captured, named } = f;
  withDataRegion(f, (inside) => {
    f.captured = new Map(captured);
    if (directive.name === "data") f.named = [...named, ...captureNamedScalars(f, statement)];
    acc.block(directive, () => {
      if (directive.name === "data") f.captured = captured;
      inside(() => emitBody(f, body));
    });
    Object.assign(f, { captured, named });
  });
}

function emitLoopConstruct(
  f: FunctionEmitter,
  { directive, body }: DirectiveStmt,
  enter: () => void,
  implied: readonly Implied[],
): void {
  let loop = known(body, "the loop of a loop construct");
  while (loop.kind === "block" && loop.statements.length === 1) loop = loop.statements[0];
  const emit = (inside = (emitLoop: () => void): void => emitLoop()): void =>
    f.acc?.loop(
      directive,
      {
        // The pass `acc-count-loops` finds the bounds. This is the first thing that happens in the region of a combined construct.
        count: () => void enter(),
        emitPlain: () => inside(() => emitBody(f, loop)),
      },
      implied,
    );
  if (directive.name === "loop" && isLeftByJump(loop)) withEscapes(f, loop, emit);
  else emit();
}
