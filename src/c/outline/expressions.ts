/** The accesses and calls in a C expression. */
import type { ReductionOperator } from "../../dialects/acc/attributes.ts";
import { libraryFunction } from "../../openacc/library.ts";
import type { AccessDetails, OutlineWriter } from "../../openacc/outline-writer.ts";
import type { Access, Call, Part } from "../../openacc/outline.ts";
import { reductionForm, type Combination } from "../../openacc/reduction-form.ts";
import type { Span } from "../../source/text.ts";
import {
  asWritten,
  directCallee,
  virtualMethod,
  type ArithmeticOperator,
  type Expr,
  type SequenceExpr,
} from "../model/expressions.ts";
import type { Stmt } from "../model/statements.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import { childrenOf, isExpr } from "../model/walk.ts";
import { elementOf, partsOf } from "./subscripts.ts";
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

/** These write the buffer that is their first argument, and do not read it. */
const FILLS = /^(?:__builtin_)?(?:memset|memcpy|bzero)$/;

export class ExpressionOutliner {
  constructor(
    private readonly writer: OutlineWriter,
    private readonly symbols: Symbols,
    private readonly statement: (statement: Stmt) => void,
  ) {}

  /** Records the accesses of evaluating an expression. A chain of operators may be very long, so a loop follows it. */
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
        // A pointer that is loaded from inside some data escapes, since its user may write through it.
        return this.place(
          expr.operand,
          expr.type.kind === "pointer" && expr.operand.kind !== "variable" ? "escape" : "read",
        );
      case "address":
      case "decay":
        return this.place(expr.operand, "escape");
      case "variable":
        return this.place(expr, "escape");
      case "function":
        return this.call(expr.symbol, expr.span, "pointer");
      case "assign":
        return this.assign(expr.target, expr.value);
      case "modify":
        this.value(expr.operand);
        return this.place(expr.target, "update", true, { operator: reducing[expr.operator] });
      case "conditional":
        return this.conditional(expr);
      case "call": {
        const callee = directCallee(expr);
        if (!callee) this.value(expr.callee);
        const filled = FILLS.test(callee?.name ?? "") ? arrayIn(expr.arguments[0]) : undefined;
        for (const argument of expr.arguments.slice(filled ? 1 : 0)) this.value(argument);
        if (filled) this.place(filled, "escape", true, { isFilled: true });
        if (callee) this.call(callee, expr.span);
        else this.writer.add({ kind: "indirect-call", span: expr.span, method: virtualMethod(expr)?.name });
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

  private call(symbol: FunctionSymbol, span: Span, address?: Call["address"]): void {
    this.writer.add({ kind: "call", callee: this.symbols.procedures.of(symbol), span, address });
  }

  /** A constructor uses its class's table of virtual functions. */
  private table({ data = [] }: Variable, span: Span): void {
    for (const { value } of data) {
      if (value.kind === "address" && value.target?.kind === "function") this.call(value.target, span, "table");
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
    const operator =
      target.kind === "variable" && reductionForm(value, combinationIn, (part) => isVariable(part, target.symbol));
    if (operator) {
      return this.writer.accumulation(this.symbols.variables.of(target.symbol), target.span, operator, () =>
        this.value(value),
      );
    }
    this.value(value);
    this.place(target, "write");
  }

  /** Records an access to an lvalue. */
  private place(expr: Expr, mode: Mode, whole = true, details: AccessDetails = {}): void {
    const parts = details.parts ?? ((): Part[] => partsOf(expr, this.symbols));
    switch (expr.kind) {
      case "variable":
        if (expr.symbol.artificial) this.table(expr.symbol, expr.span);
        return this.writer.access(this.symbols.variables.of(expr.symbol), expr.span, mode, whole, details);
      case "member":
        return this.place(expr.base, mode, false, { parts });
      case "index":
        this.value(expr.index);
        return this.pointee(
          expr.pointer,
          mode,
          whole ? { element: () => elementOf(expr, this.symbols), parts } : details,
        );
      case "dereference":
        return this.pointee(expr.operand, mode, { parts: details.parts });
      case "real":
      case "imaginary":
        return this.place(expr.operand, mode, false);
      default:
        return this.value(expr);
    }
  }

  /** Records an access to the object that a pointer points to. */
  private pointee(pointer: Expr, mode: Mode, details?: AccessDetails): void {
    switch (pointer.kind) {
      case "load":
      case "decay":
      case "address":
        return this.place(pointer.operand, mode, false, details);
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

/** Returns the array variable that an argument passes, if there is one. */
function arrayIn(argument: Expr | undefined): Expr | undefined {
  const written = argument && asWritten(argument);
  return written?.kind === "variable" && written.type.kind === "array" ? written : undefined;
}

function combinationIn(value: Expr): Combination<Expr> | undefined {
  const expr = asWritten(value);
  if (expr.kind === "call") {
    const name = directCallee(expr)?.name ?? "";
    // The result only decides which warnings appear, so any function named `max` or `min` is trusted.
    const operator = name === "max" || name === "min" ? name : libraryFunction(name)?.computes;
    return (
      operator && { operator, operands: expr.arguments.map((each) => (each.kind === "address" ? each.operand : each)) }
    );
  }
  if (expr.kind !== "binary" && expr.kind !== "and" && expr.kind !== "or") return undefined;
  const written = expr.kind === "binary" ? expr.operator : expr.kind;
  const operator = reducing[written];
  return operator && { operator, operands: [expr.left, expr.right], subtracts: written === "-" };
}

function isVariable(expr: Expr, variable: Variable): boolean {
  const written = asWritten(expr);
  return written.kind === "variable" && written.symbol === variable;
}
