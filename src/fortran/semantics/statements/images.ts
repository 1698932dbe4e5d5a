/** Coarrays, for a program that runs as one image: a coindexed object is its own, and there is no other to wait for. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr, Statement } from "../../model/index.ts";
import { keywordOf } from "../../syntax/units.ts";
import { unknownOperands } from "../calls/arguments.ts";
import { integer } from "../constants/index.ts";
import { expression, requireDefinable, scalarInteger } from "../expressions/index.ts";
import type { Names } from "../scope.ts";

/** `object[cosubscripts]`. */
export function coindexed(node: SyntaxNode, scope: Names): Expr {
  const [object, list] = node.children;
  for (const each of list.children) {
    if (each.kind === "named") scope.unsupported(each, `'${each.first!.text}=' in an image selector`);
    else scalarInteger(each, scope);
  }
  return expression(object, scope);
}

/** `sync`, or the first statement of `critical`. All that is left to do is to say that it went well. */
export function imageControl(node: SyntaxNode, scope: Names): Statement | undefined {
  const keyword = keywordOf(node);
  if (!/^(sync(all|images|memory)|critical)$/.test(keyword)) {
    return {
      kind: "unknown",
      span: node,
      operands: [scope.unsupported(node, "a statement on teams, events or locks")],
    };
  }
  const list = node.children.find(({ kind }) => kind === "arguments");
  unknownOperands(list, scope);
  const stat = list?.children.find(({ kind, first }) => kind === "named" && first!.text === "stat");
  if (!stat) return undefined;
  const target = requireDefinable(scalarInteger(stat.children[1], scope), scope);
  return { kind: "assignment", span: node, target, value: integer(0, node, target.type) };
}
