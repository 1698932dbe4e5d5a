/** Statement functions, which look like assignments to array elements. */
import { SCALAR, variableRef, type Expr, type Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { expression } from "../expressions/index.ts";
import { Names, newVariable } from "../scope.ts";
import { assignedValue } from "../statements/assignments.ts";
import type { Draft, StatementFunctionSyntax } from "./drafts.ts";
import { declaredType } from "./entities.ts";

function mayNameFunction(name: string, draft: Draft | undefined, scope: Names): boolean {
  if (!draft) return !scope.find(name) && !scope.mayHide(name) && scope.implicitType(name) !== undefined;
  const { role, dimensions, body, statementFunction, attributes } = draft;
  return role === "local" && !dimensions && !body && !statementFunction && attributes.size === 0;
}

/** Returns the parts of an assignment that precedes all executable statements, if it defines a function. */
export function asStatementFunction(
  node: ast.Assignment,
  drafts: ReadonlyMap<string, Draft>,
  scope: Names,
): StatementFunctionSyntax | undefined {
  const [target, value] = node.children;
  if (target.kind !== "reference" || scope.kind === "block") return undefined;
  const [name, { children: dummies }] = target.children;
  if (name.kind !== "name" || !dummies.every((dummy) => dummy.kind === "name")) return undefined;
  return mayNameFunction(name.text, drafts.get(name.text), scope) ? { name, dummies, value } : undefined;
}

export function defineStatementFunction(draft: Draft, syntax: StatementFunctionSyntax, scope: Names): void {
  const { name, value } = syntax;
  const inner = new Names("construct", "", scope);
  const typeOf = (name: ast.Name, declared: Type | undefined): Type =>
    declared ?? scope.implicitType(name.text) ?? scope.fault(name, `'${name.text}' has no type`, "undeclared").type;
  const dummies = syntax.dummies.map((dummy) => {
    const outer = scope.find(dummy.text);
    return inner.define(
      newVariable(
        dummy.text,
        dummy,
        inner,
        typeOf(dummy, outer?.kind === "variable" ? outer.type : undefined),
        "construct",
      ),
    );
  });
  const type = typeOf(name, declaredType(draft, scope));
  let body: Expr = assignedValue({ type, shape: SCALAR }, expression(value, inner), inner);
  if (type.category === "character") {
    // Binding the value to a variable pads or cuts it to the function's length.
    const variable = newVariable(draft.name, name, inner, type, "construct");
    const result = variableRef(variable, name);
    body = {
      kind: "let",
      type: result.type,
      shape: SCALAR,
      span: value,
      bindings: [{ variable, value: body }],
      body: result,
    };
  }
  scope.define({ kind: "statement-function", name: draft.name, span: name, scope, dummies, body });
}
