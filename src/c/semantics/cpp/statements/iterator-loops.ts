/** Rewrites a directive's loop over a random-access iterator as a loop that counts with an integer. */
import type { Directive } from "../../../../openacc/model.ts";
import type { Span } from "../../../../source/text.ts";
import { integerExpr, load, variableExpr } from "../../../model/build.ts";
import type { ComparisonOperator, Expr } from "../../../model/expressions.ts";
import type { ForStmt, Stmt } from "../../../model/statements.ts";
import { longType } from "../../../model/types.ts";
import { declaratorsOf } from "../../../syntax/declarators.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { fullExpression, fullOperand, fullValue } from "../../expressions/expressions.ts";
import { fully } from "../../expressions/objects.ts";
import { assignment, comparison } from "../../expressions/operators.ts";
import { lookUp } from "../../scope.ts";
import { Sema } from "../../sema.ts";
import { block, loopBody } from "../../statements/statements.ts";
import { defineAutomatic } from "../declarations/initializers.ts";
import { binaryOperator } from "../expressions/operators.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { quietly } from "../state.ts";

/** Notes the loops that a directive applies to. `node` is the statement after it. */
export function noteAssociatedLoops(sema: Sema, { clauses }: Directive<Expr>, node: Syntax.Node | undefined): void {
  const depthOf = ({ name, arguments: given }: Directive<Expr>["clauses"][number]): number =>
    name === "tile" ? given.length : (name === "collapse" && given.at(-1)?.operand?.constant) || 1;
  const isLoop = ({ kind }: Syntax.Node): boolean => kind === "for_statement" || kind === "for_range_loop";
  for (let depth = Math.max(1, ...clauses.map(depthOf)); depth > 0 && node; depth--) {
    const loop: Syntax.Node | undefined = node.kind === "compound_statement" ? node.children.find(isLoop) : node;
    if (loop) sema.cppState.associatedLoops.add(loop.start);
    node = loop?.field("body");
  }
}

/** The parts of a loop's header. Each call of `lower` or `upper` builds a new expression. */
export interface IteratorHeader {
  readonly lower: () => Expr;
  readonly upper: () => Expr;
  readonly comparison: ComparisonOperator;
  readonly operator: "+=" | "-=";
  readonly step: Expr;
}

/**
 * Builds the counted loop, or returns undefined unless the iterators support subtraction and addition. `body` receives
 * the iterator for one iteration.
 */
export function countedLoop(
  sema: Sema,
  header: IteratorHeader,
  span: Span,
  body: (position: () => Expr) => Stmt,
): ForStmt | undefined {
  const { lower, upper, operator, step } = header;
  const variable = sema.newVariable("", longType, span, "automatic");
  variable.used = true;
  const counter = variableExpr(variable, span);
  const distance = (): Expr => convertOperand(sema, binaryOperator(sema, "-", upper(), lower(), span), longType);
  const position = (): Expr => binaryOperator(sema, "+", lower(), load(counter), span);
  if (quietly(sema, () => [distance(), position()]).failed) return undefined;
  return {
    kind: "for",
    span,
    init: [{ kind: "declaration", span, variable, initializer: integerExpr(0, longType, span) }],
    condition: comparison(sema, header.comparison, load(counter), fully(sema, distance), span),
    step: assignment(sema, operator, counter, step, span),
    body: body(position),
  };
}

const MIRRORED: Readonly<Record<string, ComparisonOperator>> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "!=": "!=",
};

/** Returns the name and the initial value of a loop's only counter. */
function startIn(initializer: Syntax.Node): { name: Syntax.Node; value: Syntax.Node } | undefined {
  const [declarator, other] = declaratorsOf(initializer);
  const assigned = initializer.first?.field("operator")?.kind === "=" ? initializer.first : undefined;
  const name = declarator?.field("declarator") ?? assigned?.field("left");
  const value = declarator?.field("value") ?? assigned?.field("right");
  return !other && name?.kind === "identifier" && value ? { name, value } : undefined;
}

function stepIn(sema: Sema, update: Syntax.Node, name: string): Pick<IteratorHeader, "operator" | "step"> | undefined {
  const kind = update.field("operator")?.kind ?? "";
  const operator = kind.startsWith("+") ? "+=" : "-=";
  if (update.kind === "update_expression" && update.children.some(({ text }) => text === name))
    return { operator, step: integerExpr(1, longType, update) };
  const amount = kind === operator && update.field("left")?.text === name ? update.field("right") : undefined;
  return amount && { operator, step: fullValue(sema, amount) };
}

/**
 * Rewrites a `for` loop over an iterator of a class type, if a directive applies to it and it has the counted form. The
 * caller has analysed its initializer.
 */
export function iteratorLoop(sema: Sema, node: Syntax.ForStatement): Stmt | undefined {
  const [initializer, test] = [node.field("initializer"), node.field("condition")];
  const [update, body] = [node.field("update"), node.field("body")];
  const start = initializer && sema.cppState.associatedLoops.has(node.start) ? startIn(initializer) : undefined;
  const iterator = start && lookUp(sema.scope, start.name.text);
  if (
    !start ||
    iterator?.kind !== "variable" ||
    iterator.type.kind !== "record" ||
    test?.kind !== "binary_expression" ||
    !update
  )
    return undefined;
  const { name, type } = iterator;
  const [left, { kind }, right] = test.children;
  const stepping = stepIn(sema, update, name);
  if (!stepping || !Object.hasOwn(MIRRORED, kind) || (left.text === name) === (right.text === name)) return undefined;
  const header = {
    ...stepping,
    lower: () => convertOperand(sema, fullOperand(sema, start.value), type),
    upper: () => fullExpression(sema, left.text === name ? right : left),
    comparison: left.text === name ? MIRRORED[MIRRORED[kind]] : MIRRORED[kind],
  };
  return countedLoop(sema, header, node, (position) =>
    sema.within("block", () => {
      const variable = sema.newVariable(name, type, start.name, "automatic");
      const first: Stmt[] = [];
      defineAutomatic(sema, variable, () => ({ style: "equals", operands: [position()] }), first);
      sema.scope.set(name, variable);
      return block([...first, loopBody(sema, body)], body);
    }),
  );
}
