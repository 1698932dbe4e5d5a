/** NVIDIA's compilers let a `data` construct end in a `return`. The construct then ends first, and the function returns after it. */
import { load, variableExpr } from "../../model/build.ts";
import type { DirectiveStmt, ReturnStmt, Stmt } from "../../model/statements.ts";
import { isReference, isScalar } from "../../model/types.ts";
import type { Sema } from "../sema.ts";
import { block, expressionStatement } from "../statements/statements.ts";

/** Returns the `return` that a statement ends in, within any blocks. */
function finalReturn(statement: Stmt | undefined): ReturnStmt | undefined {
  if (statement?.kind === "block") return finalReturn(statement.statements.at(-1));
  return statement?.kind === "return" ? statement : undefined;
}

function withFinal(statement: Stmt, last: Stmt): Stmt {
  if (statement.kind !== "block") return last;
  const { statements, span } = statement;
  return block(statements.with(-1, withFinal(statements[statements.length - 1], last)), span);
}

/**
 * Moves a final `return` out of a `data` construct. The value is still computed inside, and a variable carries it
 * out. Returns any other construct unchanged.
 */
export function withReturnOutside(sema: Sema, construct: DirectiveStmt): Stmt {
  const { directive, body } = construct;
  const last = directive.name === "data" ? finalReturn(body) : undefined;
  const result = sema.body?.symbol.type.result;
  if (!body || !last || !result) return construct;
  const { value, span } = last;
  const isCarried = value !== undefined && result.kind !== "void";
  if (isCarried && (!isScalar(result) || isReference(result))) return construct;
  sema.extension(span, "'return' should not leave the 'data' construct; the construct ends first");
  if (!isCarried) {
    const inside = value ? expressionStatement(value) : block([], span);
    return block(
      [
        { ...construct, body: withFinal(body, inside) },
        { kind: "return", span, value: undefined },
      ],
      construct.span,
    );
  }
  const variable = sema.newVariable("", result.unqualified, span, "automatic");
  const target = variableExpr(variable, span);
  const store = expressionStatement({ kind: "assign", type: target.type, category: "prvalue", span, target, value });
  return block(
    [
      { kind: "declaration", span, variable },
      { ...construct, body: withFinal(body, store) },
      { kind: "return", span, value: load(target) },
    ],
    construct.span,
  );
}
