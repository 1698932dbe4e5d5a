/** Defines a function from its syntax, with what a constructor or a destructor does around its body. */
import { known } from "../../../../source/invariant.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import type { Sema } from "../../sema.ts";
import { block, blockItems } from "../../statements/statements.ts";
import { destructorPrologue, writtenInitializers } from "../classes/constructors.ts";
import { about, type Closure } from "../entities.ts";
import { objectOf } from "../expressions/objects.ts";
import { terminating, tryStatement } from "../statements/exceptions.ts";
import { deduceResult, elideResultCopy } from "../statements/returns.ts";
import { bodyOf, defineMember, finishDefinition, newParameters, openBody } from "./bodies.ts";
import { isNoexcept } from "./usage.ts";

export function defineFromSyntax(
  sema: Sema,
  symbol: FunctionSymbol,
  declared: Declared,
  node: Syntax.Node,
  closure?: Closure,
): void {
  const { role } = about(symbol);
  const { variables, scope, extents } = known(declared.parameters, "the parameters of a definition");
  const [self] =
    role === "function"
      ? []
      : newParameters(sema, symbol.type.parameters.slice(0, 1), declared.name, closure ? "" : "this");
  if (self && !closure) scope.set("this", self);
  scope.function = symbol;
  const span = { source: node.source, start: Math.min(declared.whole.start, node.start), end: node.end };
  defineMember(sema, symbol, self ? [self, ...variables] : variables, scope, span, () => {
    const body = openBody(sema);
    body.self = self;
    body.closure = closure;
    body.declaredResult = symbol.type.result;
    const object = self && objectOf(self, declared.name);
    const written = bodyOf(sema, known(node.field("body"), "the body of a definition"));
    const tries = written?.kind === "try_statement";
    let prologue: Stmt[] = [];
    if (role === "constructor") prologue = writtenInitializers(sema, object, tries ? written : node);
    if (role === "destructor") prologue = destructorPrologue(sema, object, declared.name);
    const compound = tries ? written.field("body") : written;
    const items = blockItems(sema, compound?.kind === "compound_statement" ? compound.children : []);
    const rethrows = role === "constructor" || role === "destructor";
    const statements = tries
      ? [tryStatement(sema, written, block([...prologue, ...items], written), rethrows)]
      : [...prologue, ...items];
    if (hasPlaceholder(symbol.type.result)) deduceResult(sema, body, undefined, node);
    elideResultCopy(body, statements);
    // A library's `noexcept` function is trusted not to throw, so it needs no handler that terminates.
    const checked = !sema.inLibrary(node) && isNoexcept(sema, symbol) && statements.length > 0;
    return [...extents, ...(checked ? [terminating(sema, block(statements, span))] : statements)];
  });
  finishDefinition(sema, symbol);
}
