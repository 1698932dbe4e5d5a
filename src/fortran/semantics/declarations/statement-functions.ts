/** Statement functions, which look like assignments to array elements. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { SCALAR, variableRef } from "../../model/index.ts";
import type { Expr, Type } from "../../model/index.ts";
import { assignedValue } from "../statements/assignments.ts";
import type { Draft } from "./drafts.ts";
import { declaredType } from "./entities.ts";
import { expression } from "../expressions/index.ts";
import { Names, newVariable } from "../scope.ts";

/** Whether an assignment that comes before any executable statement defines a function. */
export function isStatementFunction(node: SyntaxNode, drafts: ReadonlyMap<string, Draft>, scope: Names): boolean {
  const target = node.first!;
  if (target.kind !== "reference" || scope.kind === "block") return false;
  const [name, list] = target.children;
  if (name.kind !== "name" || list.children.some(({ kind }) => kind !== "name")) return false;
  const draft = drafts.get(name.text);
  if (draft)
    return (
      draft.role === "local" &&
      !draft.dimensions &&
      !draft.body &&
      !draft.statementFunction &&
      draft.attributes.size === 0
    );
  return !scope.find(name.text) && !scope.mayHide(name.text) && scope.implicitType(name.text) !== undefined;
}

export function defineStatementFunction(draft: Draft, node: SyntaxNode, scope: Names): void {
  const [target, value] = node.children;
  const inner = new Names("construct", "", scope);
  const typeOf = (name: SyntaxNode, declared: Type | undefined): Type =>
    declared ?? scope.implicitType(name.text) ?? scope.fault(name, `'${name.text}' has no type`, "undeclared").type;
  const [name, list] = target.children;
  const dummies = list.children.map((dummy) => {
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
    // Naming the value fits it to the function's length.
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
