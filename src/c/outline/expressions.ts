/** The accesses and calls in a C expression. */
import type { ReductionOperator } from "../../dialects/acc/attributes.ts";
import type { OutlineWriter } from "../../openacc/outline-writer.ts";
import type { Access } from "../../openacc/outline.ts";
import {
  asWritten,
  directCallee,
  type ArithmeticOperator,
  type Expr,
  type SequenceExpr,
} from "../model/expressions.ts";
import type { Stmt } from "../model/statements.ts";
import type { Variable } from "../model/symbols.ts";
import { childrenOf, isExpr } from "../model/walk.ts";
import type { Symbols } from "./symbols.ts";

type Mode = Access["mode"];

const reducing: Partial<Record<ArithmeticOperator | SequenceExpr["kind"], ReductionOperator>> = {
  "+": "add",
  "-": "add",
  "*": "mul",
  "&": "iand",
  "|": "ior",
  "^": "xor",
  and: "land",
  or: "lor",
};

export class ExpressionOutliner {
  constructor(
    private readonly writer: OutlineWriter,
    private readonly symbols: Symbols,
    private readonly statement: (statement: Stmt) => void,
  ) {}

  /** Follows a chain of operators with a loop, since it may be very long. */
  value(expr: Expr): void {
    const chain: (Expr & { right: Expr })[] = [];
    for (;;) {
      if (expr.kind === "convert" && expr.category === "prvalue") expr = expr.operand;
      else if (!("left" in expr)) break;
      else {
        chain.push(expr);
        expr = expr.left;
      }
    }
    this.operand(expr);
    for (let link = chain.pop(); link; link = chain.pop()) {
      const { kind, right } = link;
      if (kind === "and" || kind === "or") this.writer.branch(() => this.value(right));
      else this.value(right);
    }
  }

  private operand(expr: Expr): void {
    switch (expr.kind) {
      case "integer":
      case "float":
        return;
      case "load":
        // Whoever gets a pointer that lay inside some data may write through it.
        return this.place(
          expr.operand,
          expr.type.kind === "pointer" && expr.operand.kind !== "variable" ? "escape" : "read",
        );
      case "address":
      case "decay":
        return this.place(expr.operand, "escape");
      case "variable":
        return this.place(expr, "escape");
      case "assign":
        return this.assign(expr.target, expr.value);
      case "modify":
        this.value(expr.operand);
        return this.place(expr.target, "update", true, reducing[expr.operator]);
      case "conditional":
        return this.conditional(expr);
      case "call": {
        const callee = directCallee(expr);
        if (!callee) this.value(expr.callee);
        for (const argument of expr.arguments) this.value(argument);
        if (callee) this.writer.add({ kind: "call", callee: this.symbols.procedures.of(callee), span: expr.span });
        return;
      }
      case "unknown":
        for (const part of expr.parts) this.place(asWritten(part), "escape");
        return;
      default:
        for (const part of childrenOf(expr)) {
          if (isExpr(part)) this.value(part);
          else this.statement(part);
        }
    }
  }

  private conditional(expr: Expr): void {
    let rest = expr;
    for (; rest.kind === "conditional"; rest = rest.otherwise) {
      const { condition, then } = rest;
      if (rest === expr) this.value(condition);
      this.writer.branch(() => {
        if (rest !== expr) this.value(condition);
        this.value(then);
      });
    }
    this.writer.branch(() => this.value(rest));
  }

  private assign(target: Expr, value: Expr): void {
    const operator = target.kind === "variable" && accumulates(target.symbol, value);
    if (operator) {
      return this.writer.accumulation(this.symbols.variables.of(target.symbol), target.span, operator, () =>
        this.value(value),
      );
    }
    this.value(value);
    this.place(target, "write");
  }

  /** An lvalue. */
  private place(expr: Expr, mode: Mode, whole = true, operator?: ReductionOperator): void {
    switch (expr.kind) {
      case "variable":
        return this.writer.access(this.symbols.variables.of(expr.symbol), expr.span, mode, whole, operator);
      case "member":
        return this.place(expr.base, mode, false);
      case "index":
        this.value(expr.index);
        return this.pointee(expr.pointer, mode);
      case "dereference":
        return this.pointee(expr.operand, mode);
      case "real":
      case "imaginary":
        return this.place(expr.operand, mode, false);
      default:
        return this.value(expr);
    }
  }

  /** What a pointer points to. */
  private pointee(pointer: Expr, mode: Mode): void {
    switch (pointer.kind) {
      case "load":
      case "decay":
      case "address":
        return this.place(pointer.operand, mode, false);
      case "convert":
        return this.pointee(pointer.operand, mode);
      case "offset":
        this.value(pointer.index);
        return this.pointee(pointer.pointer, mode);
      default:
        return this.value(pointer);
    }
  }
}

/** The operator, if assigning `value` to `variable` has the form of a reduction. */
function accumulates(variable: Variable, value: Expr): ReductionOperator | undefined {
  const isVariable = (expr: Expr): boolean => {
    const written = asWritten(expr);
    return written.kind === "variable" && written.symbol === variable;
  };
  const operatorOf = (expr: Expr): ReductionOperator | undefined =>
    expr.kind === "binary"
      ? reducing[expr.operator]
      : expr.kind === "and" || expr.kind === "or"
        ? reducing[expr.kind]
        : undefined;

  let expr = asWritten(value);
  if (expr.kind === "call") {
    const extreme = /^f?(max|min)[fl]?$/.exec(directCallee(expr)?.name ?? "")?.[1] as "max" | "min" | undefined;
    const operands = expr.arguments.map((argument) => (argument.kind === "address" ? argument.operand : argument));
    return operands.some(isVariable) ? extreme : undefined;
  }
  const operator = operatorOf(expr);
  if (!operator) return undefined;
  for (; "left" in expr && operatorOf(expr) === operator; expr = asWritten(expr.left)) {
    if (isVariable(expr.right)) return expr.kind === "binary" && expr.operator === "-" ? undefined : operator;
  }
  return isVariable(expr) ? operator : undefined;
}
