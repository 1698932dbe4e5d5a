/** The loops of a directive whose counter is a random-access iterator. Each is given an integer to count with instead. */
import type { Directive } from "../../../../openacc/model.ts";
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { integerExpr, load, variableExpr } from "../../../model/build.ts";
import type { ComparisonOperator, Expr } from "../../../model/expressions.ts";
import type { ForStmt, Stmt } from "../../../model/statements.ts";
import { longType } from "../../../model/types.ts";
import { declaratorsOf } from "../../../syntax/declarators.ts";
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
export function noteAssociatedLoops(sema: Sema, { clauses }: Directive<Expr>, node: SyntaxNode | undefined): void {
  const depthOf = ({ name, arguments: given }: Directive<Expr>["clauses"][number]): number =>
    name === "tile" ? given.length : (name === "collapse" && given.at(-1)?.operand?.constant) || 1;
  const isLoop = ({ kind }: SyntaxNode): boolean => kind === "for_statement" || kind === "for_range_loop";
  for (let depth = Math.max(1, ...clauses.map(depthOf)); depth > 0 && node; depth--) {
    const loop: SyntaxNode | undefined = node.kind === "compound_statement" ? node.children.find(isLoop) : node;
    if (loop) sema.cppState.associatedLoops.add(loop.start);
    node = loop?.field("body");
  }
}

/** The parts of a loop's header. The functions make their expressions anew each time. */
export interface IteratorHeader {
  readonly lower: () => Expr;
  readonly upper: () => Expr;
  readonly comparison: ComparisonOperator;
  readonly operator: "+=" | "-=";
  readonly step: Expr;
}

/** Undefined unless the iterators can be subtracted, and moved by a number. `body` is given the iterator of one round. */
export function countedLoop(
  sema: Sema,
  header: IteratorHeader,
  span: Span,
  body: (position: () => Expr) => Stmt,
): ForStmt | undefined {
  const { lower, upper, operator, step } = header;
  const variable = Object.assign(sema.newVariable("", longType, span, "automatic"), { used: true });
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

/** The name and first value of a loop's one counter. */
function startIn(initializer: SyntaxNode): { name: SyntaxNode; value: SyntaxNode } | undefined {
  const [declarator, other] = declaratorsOf(initializer);
  const assigned = initializer.first?.field("operator")?.kind === "=" ? initializer.first : undefined;
  const name = declarator?.field("declarator") ?? assigned?.field("left");
  const value = declarator?.field("value") ?? assigned?.field("right");
  return !other && name?.kind === "identifier" && value ? { name, value } : undefined;
}

function stepIn(sema: Sema, update: SyntaxNode, name: string): Pick<IteratorHeader, "operator" | "step"> | undefined {
  const kind = update.field("operator")?.kind ?? "";
  const operator = kind.startsWith("+") ? "+=" : "-=";
  if (update.kind === "update_expression" && update.children.some(({ text }) => text === name))
    return { operator, step: integerExpr(1, longType, update) };
  const amount = kind === operator && update.field("left")?.text === name ? update.field("right") : undefined;
  return amount && { operator, step: fullValue(sema, amount) };
}

/** Undefined unless a directive applies to the loop, and it has the form of a counted one over a class. Its first clause has been read. */
export function iteratorLoop(sema: Sema, node: SyntaxNode): Stmt | undefined {
  const [initializer, test, update, body] = ["initializer", "condition", "update", "body"].map((role) =>
    node.field(role),
  );
  const start = initializer && sema.cppState.associatedLoops.has(node.start) ? startIn(initializer) : undefined;
  const iterator = start && lookUp(sema.scope, start.name.text);
  if (
    !start ||
    iterator?.kind !== "variable" ||
    iterator.type.kind !== "record" ||
    test?.kind !== "binary_expression" ||
    !update ||
    !body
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
