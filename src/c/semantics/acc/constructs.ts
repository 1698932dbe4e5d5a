/** Analyses a directive inside a function, together with the statement that it applies to. */
import { directives } from "../../../openacc/directives.ts";
import type { Stmt } from "../../model/statements.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { isOpenMp, openMpStatement } from "../openmp/directives.ts";
import type { Sema } from "../sema.ts";
import { block, nextStatement, type Items } from "../statements/statements.ts";
import { atomicForms } from "./atomic.ts";
import { addRoutine, isOpenAcc, readDirective } from "./directives.ts";
import { withReturnOutside } from "./final-return.ts";

/**
 * Analyses the statement of a construct. A `cache` directive just before that statement is moved into the
 * construct.
 */
function constructBody(sema: Sema, items: Items): Stmt {
  const first = nextStatement(sema, items);
  if (first.kind !== "directive" || first.directive.name !== "cache" || items.at === items.nodes.length) return first;
  sema.extension(first.span, "'cache' stands between a construct and its statement");
  return block([{ ...first, misplaced: false }, constructBody(sema, items)], first.span);
}

export function blockDirective(sema: Sema, node: Syntax.Pragma, items: Items, out: Stmt[], isBody: boolean): void {
  if (isOpenMp(node)) return openMpStatement(sema, node, items, out);
  const outer = sema.frame.extents;
  sema.frame.extents = out;
  const directive = isOpenAcc(node) ? readDirective(sema, node) : undefined;
  sema.frame.extents = outer;
  if (!directive) return;
  const { name, span } = directive;
  const { appliesTo } = directives[name];
  if (name === "routine") return addRoutine(sema, directive);
  if (appliesTo === "nothing")
    return void out.push({ kind: "directive", span, directive, body: undefined, misplaced: isBody });

  const next = items.nodes.at(items.at);
  const before = sema.scope.names?.size;
  if (sema.cpp && appliesTo === "loop") sema.cpp.noteAssociatedLoops(sema, directive, next);
  sema.enter(node);
  // In C++ a declaration is a statement, and its names end with the construct.
  const body = next && sema.within(sema.cpp ? "block" : sema.scope, () => constructBody(sema, items));
  sema.leave();
  if (!body || (next.kind === "declaration" && before !== sema.scope.names?.size && appliesTo === "block")) {
    sema.error(
      "misplaced-directive",
      span,
      `'${name}' must be followed by a statement${body ? ", not a declaration" : ""}`,
    );
  }
  const atomic = body && name === "atomic" ? atomicForms(sema, directive, body) : undefined;
  out.push(withReturnOutside(sema, { kind: "directive", span, directive, body, atomic }));
}
