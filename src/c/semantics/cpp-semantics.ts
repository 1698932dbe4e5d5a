/**
 * The one interface through which the semantics of C reach C++. cpp/index.ts implements it, and each function is
 * described where it is defined.
 */
import type { Directive } from "../../openacc/model.ts";
import type { Diagnostic, Note } from "../../source/diagnostic.ts";
import type { Span } from "../../source/text.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { CallExpr, Element, Expr } from "../model/expressions.ts";
import type { Stmt } from "../model/statements.ts";
import type { FunctionSymbol, Variable } from "../model/symbols.ts";
import type { FunctionSuffix, Type } from "../model/types.ts";
import type * as Syntax from "../syntax/nodes.ts";
import type { Evaluator } from "./constants/evaluate.ts";
import type { Place, Value } from "./constants/values.ts";
import type { Tree } from "./declarations/initializers.ts";
import type { Braces, FunctionSet, Operand } from "./expressions/operands.ts";
import type { Scope } from "./scope.ts";
import type { Body, Sema } from "./sema.ts";

export interface CppSemantics {
  // The unit
  start(sema: Sema): void;
  analyseCpp(sema: Sema, items: readonly SyntaxNode[]): void;
  instantiationTrail(sema: Sema): Note[];
  lateDiagnostics(sema: Sema): Diagnostic[];

  // Declarations
  cppItem(sema: Sema, node: Syntax.Declaration | Syntax.BlockDeclaration, out: Stmt[]): void;
  classSpecifier(
    sema: Sema,
    node: Syntax.RecordSpecifier,
    trailing: readonly Syntax.AttributeSpecifier[],
    alone: boolean,
  ): Type;
  cppEnumSpecifier(sema: Sema, node: Syntax.EnumSpecifier, trailing: readonly Syntax.AttributeSpecifier[]): Type;
  cppTypeSpecifier(sema: Sema, node: Syntax.NamedType): Type;
  typeSpelledBy(sema: Sema, node: SyntaxNode): Type | undefined;
  cppParameters(sema: Sema, node: Syntax.ParameterDeclaration, defaults: Map<Variable, SyntaxNode>): Variable[];
  endsInEllipsis(sema: Sema, node: Syntax.ParameterDeclaration): boolean;
  afterParameters(parameters: Scope, declarator: Syntax.FunctionDeclarator): Scope;
  readSuffix(sema: Sema, declarator: Syntax.FunctionDeclarator): FunctionSuffix;
  declaredMemberPointer(sema: Sema, member: Type, node: Syntax.PointerDeclarator): Type;
  expand(sema: Sema, pattern: SyntaxNode, each: () => void): unknown;
  useFunction(sema: Sema, symbol: FunctionSymbol, span: Span): void;

  // Initializers and conversions
  convertOperand(sema: Sema, from: Operand, to: Type, options?: { readonly direct: boolean }): Expr;
  cStyleCast(sema: Sema, from: Operand, to: Type, span: Span): Expr;
  listInitialize(sema: Sema, type: Type, braces: Braces): Expr;
  initializesWhole(sema: Sema, type: Type, value: Operand): boolean;
  completeTree(sema: Sema, tree: Tree, span: Span): Tree | Expr;
  narrows(sema: Sema, value: Expr, to: Type): boolean;
  withCleanups(sema: Sema, elements: readonly Element[]): Element[];
  scalarOf(sema: Sema, object: Expr): Expr | undefined;
  copyOf(sema: Sema, source: Expr): Expr;
  passed(sema: Sema, value: Expr): Expr;
  dropped(sema: Sema, expr: Expr): Expr;

  // Expressions
  cppOperand(sema: Sema, node: SyntaxNode): Operand | undefined;
  expandOperands(sema: Sema, nodes: readonly SyntaxNode[]): Operand[];
  variableValue(sema: Sema, variable: Variable, span: Span): Expr;
  foldedConstant(sema: Sema, variable: Variable): Expr | undefined;
  soleFunction(sema: Sema, set: FunctionSet): Expr;
  binaryOperator(sema: Sema, operator: string, first: Expr, second: Operand, span: Span): Expr;
  incrementOperator(sema: Sema, operator: string, target: Expr, postfix: boolean, span: Span): Expr;
  conditionalOperator(sema: Sema, condition: Expr, first: Expr, second: Expr, span: Span): Expr;

  // Statements
  cppStatement(sema: Sema, node: Syntax.BlockItem): Stmt | undefined;
  cppSimpleStatement(sema: Sema, node: Syntax.SimpleStatement, out: Stmt[]): void;
  hasCppCondition(node: Syntax.IfStatement): boolean;
  iteratorLoop(sema: Sema, node: Syntax.ForStatement): Stmt | undefined;
  cppReturn(sema: Sema, body: Body, node: Syntax.ReturnStatement): Stmt;

  // Constant evaluation
  invoke(evaluator: Evaluator, call: CallExpr, result: Place): void;
  callResult(evaluator: Evaluator, call: CallExpr): Value;
  runAll(evaluator: Evaluator, statements: readonly Stmt[]): unknown;

  // Directives
  noteAssociatedLoops(sema: Sema, directive: Directive<Expr>, node: Syntax.BlockItem | undefined): void;
  containerElements(sema: Sema, container: Expr): Expr | undefined;
  procedureOperand(sema: Sema, node: SyntaxNode): Expr;
  routineTargets(sema: Sema, directive: Directive<Expr>, expr: Expr): FunctionSymbol[] | undefined;
  prepareLifecycle(sema: Sema, privatized: Type, copies: boolean, span: Span): void;
  defineCopy(sema: Sema, variable: Variable, original: Expr | undefined, out: Stmt[]): void;
  needsCodeToCopy(type: Type): boolean;
}
