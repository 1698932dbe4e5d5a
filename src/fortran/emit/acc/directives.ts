/** Emits each kind of executable directive. */
import { directives } from "../../../openacc/directives.ts";
import type * as model from "../../model/index.ts";
import { emitBody, type BodyContext } from "../body.ts";
import type { Nest } from "../flow.ts";
import { emitAtomic } from "./atomic.ts";
import { accContext, inConstruct } from "./constructs.ts";
import { emitLoopDirective } from "./loops.ts";
import { withPointeesFound } from "./pointees.ts";
import { reallocateAhead } from "./reallocation.ts";
import { sharedScalars } from "./shared-scalars.ts";

export function emitDirective(cx: BodyContext, statement: model.Acc, nest: Nest): void {
  const emit = (): void => emitByKind(cx, statement, nest);
  if (directives[statement.directive.name].compute && !cx.device) withPointeesFound(cx, statement, emit);
  else emit();
}

function emitByKind(cx: BodyContext, statement: model.Acc, nest: Nest): void {
  // A `routine` directive is emitted with its procedure, wherever it stands.
  if (statement.directive.name === "routine") return;
  const { directive, body } = statement;
  const { emitter } = accContext(cx);
  const { appliesTo, compute } = directives[directive.name];
  if (compute && appliesTo === "block" && !cx.device) reallocateAhead(cx, emitter, statement);
  if (statement.atomic) emitAtomic(cx, emitter, directive, statement.atomic);
  else if (appliesTo === "loop") emitLoopDirective(cx, statement, nest);
  else if (appliesTo !== "block") emitter.standalone(directive);
  else if (nest.crossed) cx.unsupported("a branch into or out of this construct");
  else
    emitter.block(directive, () => inConstruct(cx, statement, () => emitBody(cx, body)), sharedScalars(cx, statement));
}
