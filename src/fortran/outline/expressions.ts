/** The accesses and calls in a Fortran expression. */
import type { ReductionOperator } from "../../dialects/acc/attributes.ts";
import type { AccessDetails, OutlineWriter } from "../../openacc/outline-writer.ts";
import type { Access, Part } from "../../openacc/outline.ts";
import { reductionForm, type Combination } from "../../openacc/reduction-form.ts";
import type { Span } from "../../source/text.ts";
import { operandsOf, spellingOf, type Expr, type Invocation, type Variable } from "../model/index.ts";
import { directiveSyntax } from "../syntax/directives.ts";
import { elementOf, partsOf } from "./subscripts.ts";
import type { Symbols } from "./symbols.ts";

/** These functions inquire about their first argument without reading it. */
const INQUIRY = /^(?:size|shape|[lu]bound|len|allocated|associated|present|is_contiguous|(?:c_)?(?:loc|sizeof))$/;

export class ExpressionOutliner {
  constructor(
    private readonly writer: OutlineWriter,
    private readonly symbols: Symbols,
  ) {}

  /** Outlines an expression. `mode` says how it is accessed, if it is a variable or part of one. */
  use(expr: Expr | undefined, mode: Access["mode"] = "read", whole = true, details: AccessDetails = {}): void {
    if (!expr) return;
    const parts = details.parts ?? ((): Part[] => partsOf(expr, this.symbols));
    switch (expr.kind) {
      case "constant":
        return;
      case "variable":
        return this.writer.access(this.symbols.variables.of(expr.symbol), expr.span, mode, whole, details);
      case "procedure":
        return this.writer.add({
          kind: "call",
          callee: this.symbols.procedures.of(expr.symbol),
          span: expr.span,
          address: "pointer",
        });
      case "element":
        for (const subscript of expr.subscripts) {
          if (subscript.kind !== "triplet") this.use(subscript);
          else for (const bound of [subscript.lower, subscript.upper, subscript.stride]) this.use(bound);
        }
        if (expr.base.kind !== "variable" || !whole) return this.use(expr.base, mode, false, { parts });
        return this.use(expr.base, mode, false, { parts, element: () => elementOf(expr, this.symbols) });
      case "substring":
        this.use(expr.lower);
        this.use(expr.upper);
        return this.use(expr.base, mode, false, { parts });
      case "component":
      case "complex-part":
        return this.use(expr.base, mode, false, { parts });
      case "binary":
        return this.chain(expr);
      case "call":
        return this.call(expr, expr.span);
      case "let":
        for (const { variable } of expr.bindings) this.declare(variable);
    }
    const opaque = expr.kind === "unknown" || (expr.kind === "intrinsic" && INQUIRY.test(expr.name));
    for (const operand of operandsOf(expr)) this.use(operand, opaque ? "escape" : "read");
  }

  /** Follows a chain of operators with a loop, since it may be very long. */
  private chain(expr: Expr): void {
    const rights: Expr[] = [];
    for (; expr.kind === "binary"; expr = expr.left) rights.push(expr.right);
    this.use(expr);
    for (let right = rights.pop(); right; right = rights.pop()) this.use(right);
  }

  declare(variable: Variable): void {
    this.writer.add({ kind: "declaration", variable: this.symbols.variables.of(variable) });
  }

  call({ callee, signature, args }: Invocation, span: Span): void {
    for (const [index, argument] of args.entries()) {
      const dummy = signature?.dummies[index];
      const isRead = dummy?.form === "scalar" && (dummy.intent === "in" || dummy.value);
      const isFilled = dummy?.intent === "out" && dummy.form !== "assumed-size" && argument?.kind === "variable";
      this.use(argument, isRead ? "read" : "escape", true, { isFilled });
    }
    if (callee.kind === "procedure") {
      this.writer.add({ kind: "call", callee: this.symbols.procedures.of(callee.symbol), span });
    } else if (callee.kind === "dispatch") {
      const { name, procedure, deferred } = callee.binding;
      this.writer.add({
        kind: "indirect-call",
        span,
        method: name,
        lacksRoutine: !deferred && procedure.routines.length === 0,
      });
    } else {
      this.use(callee);
      this.writer.add({ kind: "indirect-call", span });
    }
  }

  assign(target: Expr, value: Expr): void {
    const operator = accumulationIn(target, value);
    if (operator && target.kind === "variable") {
      return this.writer.accumulation(this.symbols.variables.of(target.symbol), target.span, operator, () =>
        this.use(value),
      );
    }
    this.use(value);
    this.use(target, "write");
  }
}

/** The operator of an assignment that has the form of a reduction. */
export function accumulationIn(target: Expr, value: Expr): ReductionOperator | undefined {
  if (target.kind !== "variable") return undefined;
  return reductionForm(value, combinationIn, (part) => isVariable(part, target.symbol));
}

const extremes: Partial<Record<string, ReductionOperator>> = { ">": "max", ">=": "max", "<": "min", "<=": "min" };

/** The operator of `if (value > target) target = value` and its like. */
export function extremumIn(condition: Expr, target: Expr, value: Expr): ReductionOperator | undefined {
  if (target.kind !== "variable" || condition.kind !== "binary") return undefined;
  const operator = extremes[condition.operator];
  const isReversed = isVariable(condition.left, target.symbol);
  const [other, total] = isReversed ? [condition.right, condition.left] : [condition.left, condition.right];
  if (!operator || !isVariable(total, target.symbol) || spellingOf(other) !== spellingOf(value)) return undefined;
  return isReversed === (operator === "max") ? "min" : "max";
}

const unconverted = (expr: Expr): Expr => (expr.kind === "convert" ? expr.operand : expr);

function combinationIn(value: Expr): Combination<Expr> | undefined {
  const expr = unconverted(value);
  if (expr.kind !== "binary" && expr.kind !== "intrinsic") return undefined;
  const written = expr.kind === "binary" ? expr.operator : expr.name;
  const operator = directiveSyntax.reductionOperators[written];
  return operator && { operator, operands: operandsOf(expr), subtracts: written === "-" };
}

function isVariable(expr: Expr, variable: Variable): boolean {
  const written = unconverted(expr);
  return written.kind === "variable" && written.symbol === variable;
}
