/** The `allocate`, `deallocate` and `nullify` statements. */
import { describeType, sameType, wholeEntity, type Allocate, type Expr, type Statement } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { isCompatible } from "../calls/arguments.ts";
import { convert } from "../constants/index.ts";
import { typeFromExpression } from "../declarations/type-specs.ts";
import { expression, requireDefinable, requireScalar } from "../expressions/index.ts";
import { isUnknown, type Names } from "../scope.ts";
import { withBounds } from "./assignments.ts";

const OPTIONS: Readonly<Record<string, readonly string[]>> = {
  allocate: ["stat", "errmsg", "source", "mold"],
  deallocate: ["stat", "errmsg"],
  nullify: [],
};

function requireIndirect(object: Expr, verb: string, scope: Names): Expr {
  const entity = object.kind === "call" ? undefined : wholeEntity(object);
  if (object.kind === "variable" && object.symbol.intent === "in") {
    scope.diagnostics.extension(object.span, `'${verb}' changes '${object.symbol.name}', which has intent(in)`);
  }
  if (object.type.category === "procedure" && verb !== "nullify")
    return scope.fault(object.span, `'${verb}' cannot take a procedure`);
  if (isUnknown(object) || entity?.pointer || (entity?.allocatable && verb !== "nullify")) return object;
  return scope.fault(object.span, `'${verb}' needs a pointer${verb === "nullify" ? "" : " or an allocatable"}`);
}

function checkItem(
  { object, bounds }: Allocate["items"][number],
  { type, source, mold }: Allocate,
  scope: Names,
): void {
  const model = source ?? mold;
  const given = type ?? model?.type;
  if (isUnknown(object) || given?.category === "unknown") return;
  const { span, shape } = object;
  const declared = (wholeEntity(object) ?? object).type;
  const open =
    declared.category === "any" ||
    (declared.category === "character" && declared.length === ":") ||
    (declared.category === "derived" && declared.derived.abstract);
  if (!given && open) scope.fault(span, "allocating this needs a type, 'source=' or 'mold='");
  if (given && !isCompatible(declared, given) && !sameType(declared, given)) {
    scope.fault(span, `${describeType(declared)} cannot be allocated as ${describeType(given)}`);
  }
  if (bounds.some(({ upper }) => !upper)) scope.fault(span, "every dimension needs an upper bound");
  if (model && model.shape.length > 0 && model.shape.length !== shape.length)
    scope.fault(span, `this has rank ${shape.length}, but its source or mold has rank ${model.shape.length}`);
  else if (shape.length > 0 && bounds.length === 0 && !model?.shape.length)
    scope.fault(span, "this array needs bounds");
}

export function allocation(span: ast.Allocation, scope: Names): Statement {
  const verb = keywordOf(span);
  const list = span.field("arguments");
  const typeNode = list.field("type");
  const options: Record<string, Expr | undefined> = {};
  const nodes = list.children.slice(typeNode ? 1 : 0).filter((node) => {
    if (node.kind !== "named") return true;
    const [{ text }, value] = node.children;
    if (!OPTIONS[verb].includes(text) || options[text]) scope.fault(node, `'${text}=' cannot stand here`, "syntax");
    options[text] = expression(value, scope);
    return false;
  });
  const stat = options.stat && requireDefinable(requireScalar(options.stat, scope, "integer"), scope);
  const errmsg = options.errmsg && requireDefinable(requireScalar(options.errmsg, scope, "character"), scope);
  if (verb !== "allocate") {
    const objects = nodes.map((node) => requireIndirect(expression(node, scope), verb, scope));
    return verb === "nullify"
      ? { kind: "nullify", span, objects }
      : { kind: "deallocate", span, objects, stat, errmsg };
  }
  const items = nodes
    .map((node) => withBounds(node.kind === "coindexed" ? node.first : node, scope))
    .map(({ object, bounds }) => ({ object: requireIndirect(object, verb, scope), bounds }));
  const wanted = items[0]?.object.type;
  const source =
    options.source && wanted?.category === options.source.type.category
      ? convert(options.source, wanted)
      : options.source;
  const statement: Allocate = {
    kind: "allocate",
    span,
    items,
    type: typeNode && typeFromExpression(typeNode, scope),
    source,
    mold: options.mold,
    stat,
    errmsg,
  };
  for (const item of items) checkItem(item, statement, scope);
  return statement;
}
