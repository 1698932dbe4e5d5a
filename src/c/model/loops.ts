/** Recognises the `for` loops whose trip count can be computed before they start (OpenACC 2.9). */
import type { Span } from "../../source/text.ts";
import { asWritten, type ComparisonOperator, type Expr } from "./expressions.ts";
import type { ForStmt, Stmt } from "./statements.ts";
import type { Variable } from "./symbols.ts";

/**
 * A loop in canonical form. Only the form has been checked: the bounds may still depend on the counter, and the
 * body may assign to it.
 */
export interface CanonicalLoop {
  readonly kind: "canonical";
  /** An integer or a pointer. */
  readonly counter: Variable;
  readonly declaresCounter: boolean;
  /** The rest of the loop's `init`, to be run first. */
  readonly setup: readonly Stmt[];
  /** The first value, which has the counter's type. */
  readonly lower: Expr;
  /** The comparison, normalized so that the counter is its left operand. */
  readonly comparison: Exclude<ComparisonOperator, "==">;
  /** The bound has the type of the comparison, which need not be an integer type. */
  readonly upper: Expr;
  /** The step is an integer. For a pointer it counts elements. */
  readonly step: Expr;
  /** Whether the step is subtracted. */
  readonly descending: boolean;
}

export interface IrregularLoop {
  readonly kind: "irregular";
  /** The first part that lacks the form. It is `unknown` if a part has an error or depends on something unseen. */
  readonly part: "init" | "counter" | "condition" | "step" | "unknown";
  readonly span: Span;
}

const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!=" } as const;

function variableIn(expr: Expr): Variable | undefined {
  const written = asWritten(expr);
  return written.kind === "variable" ? written.symbol : undefined;
}

type Start = Pick<CanonicalLoop, "counter" | "declaresCounter" | "lower">;

function startIn(statement: Stmt): Start | undefined {
  if (statement.kind === "declaration") {
    return (
      statement.initializer && { counter: statement.variable, declaresCounter: true, lower: statement.initializer }
    );
  }
  const expr = statement.kind === "expression" ? asWritten(statement.expr) : undefined;
  if (expr?.kind !== "assign" || expr.target.kind !== "variable") return undefined;
  return { counter: expr.target.symbol, declaresCounter: false, lower: expr.value };
}

function stepIn(expr: Expr, counter: Variable): Pick<CanonicalLoop, "step" | "descending"> | undefined {
  if (expr.kind === "convert" && expr.type.kind === "void") return stepIn(expr.operand, counter);
  if ((expr.kind !== "modify" && expr.kind !== "assign") || variableIn(expr.target) !== counter) return undefined;
  if (expr.kind === "modify") {
    const adds = expr.operator === "+" || expr.operator === "-";
    return adds ? { step: expr.operand, descending: expr.operator === "-" } : undefined;
  }
  const sum = asWritten(expr.value);
  if (sum.kind === "offset" && variableIn(sum.pointer) === counter) {
    const { index } = sum;
    return index.kind === "negate" ? { step: index.operand, descending: true } : { step: index, descending: false };
  }
  if (sum.kind !== "binary" || (sum.operator !== "+" && sum.operator !== "-")) return undefined;
  if (variableIn(sum.left) === counter) return { step: sum.right, descending: sum.operator === "-" };
  return sum.operator === "+" && variableIn(sum.right) === counter ? { step: sum.left, descending: false } : undefined;
}

export function canonicalLoop(loop: ForStmt): CanonicalLoop | IrregularLoop {
  const irregular = (part: IrregularLoop["part"], at: { span: Span } = loop): IrregularLoop => {
    const initExprs = loop.init.map((statement) => (statement.kind === "expression" ? statement.expr : undefined));
    const unknown =
      loop.init.some((statement) => statement.kind === "unknown") ||
      [...initExprs, loop.condition, loop.step].some((expr) => expr && asWritten(expr).type.kind === "unknown");
    return { kind: "irregular", part: unknown ? "unknown" : part, span: at.span };
  };

  const test = loop.condition && asWritten(loop.condition);
  const compared = test?.kind === "compare" ? [variableIn(test.left), variableIn(test.right)] : [];
  const starts = loop.init.map(startIn);
  const stepped = starts.findLastIndex((start) => start && loop.step && stepIn(asWritten(loop.step), start.counter));
  const index = stepped >= 0 ? stepped : starts.findIndex((start) => start !== undefined);
  const start = starts[index];
  if (!start) return irregular("init", loop.init[0]);
  const { counter } = start;
  if (counter.type.kind === "unknown") return irregular("unknown");
  if (counter.type.kind !== "integer" && (counter.type.kind !== "pointer" || counter.type.form !== "pointer")) {
    return irregular("counter", loop.init[index]);
  }
  if (test?.kind !== "compare" || test.operator === "==" || !compared.includes(counter)) {
    return irregular("condition", loop.condition);
  }
  const step = loop.step && stepIn(asWritten(loop.step), counter);
  if (step?.step.type.kind !== "integer") return irregular("step", loop.step);
  const onLeft = compared[0] === counter;
  return {
    kind: "canonical",
    ...start,
    ...step,
    setup: loop.init.filter((_, at) => at !== index),
    comparison: onLeft ? test.operator : MIRRORED[test.operator],
    upper: onLeft ? test.right : test.left,
  };
}
