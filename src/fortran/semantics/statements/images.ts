/** Coarrays, for a program that runs as one image: a coindexed object is its own, and there is no other to wait for. */
import type { Expr, Statement } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { unknownOperands } from "../calls/arguments.ts";
import { integer } from "../constants/index.ts";
import { expression, requireDefinable, scalarInteger } from "../expressions/index.ts";
import type { Names } from "../scope.ts";

/** Reads `object[cosubscripts]`. */
export function coindexed(node: ast.Coindexed, scope: Names): Expr {
  const [object, list] = node.children;
  for (const each of list.children) {
    if (each.kind === "named") scope.unsupported(each, `'${each.first.text}=' in an image selector`);
    else scalarInteger(each, scope);
  }
  return expression(object, scope);
}

/** Reads `sync`, or the first statement of `critical`. With one image, it only sets any `stat` to zero. */
export function imageControl(node: ast.ImageControl | ast.ImageConstruct, scope: Names): Statement | undefined {
  const keyword = keywordOf(node);
  if (!/^(sync(all|images|memory)|critical)$/.test(keyword)) {
    return {
      kind: "unknown",
      span: node,
      operands: [scope.unsupported(node, "a statement on teams, events or locks")],
    };
  }
  const [, list] = node.children;
  unknownOperands(list, scope);
  const stat = list?.children.filter((each) => each.kind === "named").find(({ first }) => first.text === "stat");
  if (!stat) return undefined;
  const target = requireDefinable(scalarInteger(stat.children[1], scope), scope);
  return { kind: "assignment", span: node, target, value: integer(0, node, target.type) };
}
