/** The private copies of one OpenMP construct, and the statements that make them and combine them with their originals. */
import type { ReductionOperator } from "../../../dialects/acc/attributes.ts";
import type { Listed } from "../../../openmp/parse.ts";
import type { Span } from "../../../source/text.ts";
import { addressOf, convert, integerExpr, load, sizeExpr, variableExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import type { Stmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { truthOf, valueOf } from "../expressions/conversions.ts";
import { forEachElement, initializeAt, spread } from "../expressions/objects.ts";
import {
  arithmetic,
  assignment,
  binaryOperation,
  conditional,
  offsetPointer,
  subscript,
} from "../expressions/operators.ts";
import type { Scope } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { expressionStatement } from "../statements/statements.ts";

const NAME = /^[\w$]+$/;

/**
 * Gives C's operator and the identity value of each reduction. `max` and `min` are absent, since they use
 * comparisons.
 */
const OPERATORS: Readonly<Partial<Record<ReductionOperator, readonly [operator: string, identity: number]>>> = {
  ...{ add: ["+", 0], mul: ["*", 1], iand: ["&", -1], ior: ["|", 0], xor: ["^", 0] },
  ...{ land: ["&&", 1], lor: ["||", 0] },
};

function identity(operator: ReductionOperator, type: Type, span: Span): Expr {
  const plain = OPERATORS[operator];
  if (plain) return convert(integerExpr(plain[1], types.intType, span), type);
  if (type.kind !== "integer") {
    const value = operator === "max" ? -Infinity : Infinity;
    return convert({ kind: "float", type: types.doubleType, category: "prvalue", span, value }, type);
  }
  const bits = types.isBool(type) ? 1 : 8 * type.size - Number(type.signed);
  const least = type.signed ? -(1n << BigInt(bits)) : 0n;
  return integerExpr(operator === "max" ? least : (1n << BigInt(bits)) - 1n, type.unqualified, span);
}

export class Copies {
  readonly before: Stmt[] = [];
  readonly after: Stmt[] = [];

  /** `scope` is that of the construct's body. */
  constructor(
    private readonly sema: Sema,
    readonly scope: Scope,
  ) {}

  add({ span, sharing, operator }: Listed, name: string, original: Expr): void {
    const { sema } = this;
    const { type } = original;
    if (type.kind === "unknown") return;
    const isWhole = NAME.test(name) && original.category === "lvalue" && type.kind !== "function";
    if (operator && !types.isArithmetic(types.innermostElement(type))) {
      sema.unsupported(span, `an OpenMP reduction of ${quoted(type)}`);
    } else if (operator && (!isWhole || type.kind === "array")) {
      this.reduceInPlace(operator, original, span);
    } else if (!isWhole || !types.isComplete(type)) {
      sema.error("operand-form", span, `'${sharing}' takes the plain names of variables whose size is known`);
    } else if (operator) {
      const copy = this.declare(name, type, span, identity(operator, type, span));
      this.after.push(expressionStatement(this.combine(operator, original, copy)));
    } else if (!(types.innermostElement(type).qualifiers & types.CONST)) {
      this.copy(name, original, sharing === "firstprivate", span);
    }
  }

  private newVariable(name: string, type: Type, span: Span): Variable {
    const variable = Object.assign(this.sema.newVariable(name, type, span, "automatic"), { used: true });
    if (name !== "") this.scope.set(name, variable);
    return variable;
  }

  private declare(name: string, type: Type, span: Span, initializer?: Expr): Expr {
    const variable = this.newVariable(name, type, span);
    this.before.push({ kind: "declaration", span, variable, initializer });
    return variableExpr(variable, span);
  }

  private copy(name: string, original: Expr, keepsValue: boolean, span: Span): void {
    const { sema } = this;
    const { type } = original;
    const element = types.innermostElement(type);
    if (sema.cpp && element.kind === "record" && (type.kind !== "array" || !keepsValue)) {
      sema.cpp.defineCopy(sema, this.newVariable(name, type, span), keepsValue ? original : undefined, this.before);
    } else if (sema.cpp?.needsCodeToCopy(element)) {
      sema.unsupported(span, `a first private copy of ${quoted(name)}, an array of objects,`);
    } else if (type.kind !== "array" || !keepsValue) {
      this.declare(name, type, span, keepsValue ? valueOf(sema, original) : undefined);
    } else {
      const [from] = spread(sema, original);
      const copyElement = (element: Expr, index: Expr): Expr =>
        initializeAt(element, load(subscript(sema, from, index, span)));
      const copy = this.declare(name, type, span);
      this.before.push(expressionStatement(forEachElement(sema, ...spread(sema, copy), copyElement)));
    }
  }

  /** Creates `target = target op other`. */
  private combine(operator: ReductionOperator, target: Expr, other: Expr): Expr {
    const { sema } = this;
    const { span } = target;
    const spelled = OPERATORS[operator]?.[0] ?? (operator === "max" ? "<" : ">");
    const result = binaryOperation(sema, spelled, target, other, span);
    const value = OPERATORS[operator]
      ? result
      : conditional(sema, truthOf(sema, result), load(other), load(target), span);
    return assignment(sema, "=", target, value, span);
  }

  /**
   * Reduces an array or a section without a copy. The original values are saved, the elements are set to the
   * identity, and the saved values are combined with them afterwards.
   */
  private reduceInPlace(operator: ReductionOperator, original: Expr, span: Span): void {
    const { sema } = this;
    const isSection = original.kind === "section";
    if (isSection && original.base.kind === "section")
      return void sema.unsupported(span, "an OpenMP reduction on a section of more than one dimension");
    const element = types.innermostElement(original.type);
    const start = isSection ? offsetPointer(valueOf(sema, original.base), original.lower) : addressOf(original);
    const each = arithmetic(
      sema,
      "/",
      sizeExpr(original.type, span),
      integerExpr(sizeOf(element), types.sizeType, span),
      span,
    );
    const length = isSection ? arithmetic(sema, "*", convert(original.length, types.sizeType), each, span) : each;

    const pointer = types.pointerTo(element);
    const first = load(this.declare("", pointer, span, convert(start, pointer)));
    const extent = this.newVariable("", types.sizeType, span);
    this.before.push({ kind: "declaration", span, variable: extent, initializer: length });
    const kept = this.declare("", types.arrayOf(element, undefined, extent), span);
    const loop = (act: (own: Expr, old: Expr) => Expr): Stmt =>
      expressionStatement(
        forEachElement(sema, first, load(variableExpr(extent, span)), (own, index) =>
          act(own, subscript(sema, kept, index, span)),
        ),
      );
    this.before.push(loop((own, old) => assignment(sema, "=", old, own, span)));
    this.before.push(loop((own) => assignment(sema, "=", own, identity(operator, element, span), span)));
    this.after.push(loop((own, old) => this.combine(operator, own, old)));
  }
}
