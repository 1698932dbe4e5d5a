/**
 * The calls that lead from a lower module of the semantics back to a higher one.
 *
 * Expressions, types and statements contain each other, so their analysis is recursive. The modules import only downwards:
 * conversions and operators come first, then types, declarations, statements and directives, and last the dispatch on an
 * expression's kind. The few calls in the other direction go through these interfaces, which unit.ts puts on `Sema`.
 */
import type { Span } from "../../source/text.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { Expr } from "../model/expressions.ts";
import type { Stmt } from "../model/statements.ts";
import type { Type } from "../model/types.ts";
import type * as Syntax from "../syntax/nodes.ts";
import type { Operand } from "./expressions/operands.ts";
import type { Sema } from "./sema.ts";
import type { Items } from "./statements/statements.ts";

export interface Recursion {
  /** Analyses one node by its kind. Only `operand` calls this, since it limits the depth and lets C++ go first. */
  expression(sema: Sema, node: Syntax.Node): Operand;
  typeName(sema: Sema, node: Syntax.TypeDescriptor): Type;
  typeOrExpression(sema: Sema, node: SyntaxNode): Type | Expr;
  recordSpecifier(
    sema: Sema,
    node: Syntax.RecordSpecifier,
    trailing: readonly Syntax.AttributeSpecifier[],
    alone: boolean,
  ): Type;
  enumSpecifier(sema: Sema, node: Syntax.EnumSpecifier, trailing: readonly Syntax.AttributeSpecifier[]): Type;
  blockDirective(sema: Sema, node: Syntax.Pragma, items: Items, out: Stmt[], isBody: boolean): void;
}

/** The operations on GNU's vectors are built from the scalar ones, which hand vector operands back through this. */
export interface VectorSemantics {
  binaryOperation(sema: Sema, operator: string, left: Expr, right: Expr, span: Span): Expr;
  unaryOperation(sema: Sema, operator: string, operand: Expr, span: Span): Expr;
  update(sema: Sema, operator: string, target: Expr, operand: Expr, postfix: boolean, span: Span): Expr;
  isLaxConversion(from: Type, to: Type): boolean;
  isVectorCast(from: Type, to: Type): boolean;
  bitCast(sema: Sema, type: Type, from: Expr, span: Span): Expr;
}
