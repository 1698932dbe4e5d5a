/** C++20's comparison categories, and the comparisons that a class defaults. */
import type { Span } from "../../../../source/text.ts";
import { boolExpr, integerExpr, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { CONSTEXPR, INLINE } from "../../declarations/specifiers.ts";
import { truthOf } from "../../expressions/conversions.ts";
import { selectField } from "../../expressions/members.ts";
import { fully } from "../../expressions/objects.ts";
import { choice, logical, subscript, unaryOperation } from "../../expressions/operators.ts";
import { lookUpIn } from "../../scope.ts";
import { Sema } from "../../sema.ts";
import { toBase } from "../classes/bases.ts";
import { ownFields } from "../classes/members.ts";
import { synthesize } from "../declarations/bodies.ts";
import { makeFunction, typeOfSignature } from "../declarations/signatures.ts";
import { about, ClassInfo, classOf, classOfObject } from "../entities.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { literalZero } from "../overloading/ranks.ts";
import { declaringScope, enterFunction, standardEntity } from "../scopes.ts";
import { apart, quietly } from "../state.ts";
import { variableValue } from "./names.ts";
import { imaginary, objectOf } from "./objects.ts";

const ORDERINGS = ["strong_ordering", "weak_ordering", "partial_ordering"];

/** Returns a constant of a comparison category, such as `std::strong_ordering::less`. */
export function ordering(sema: Sema, category: string, name: string, span: Span): Expr {
  const entity = standardEntity(sema, category);
  const scope = entity?.kind === "type" ? classOf(entity.type)?.scope : undefined;
  const constant = scope && lookUpIn(scope, name);
  if (constant?.kind === "variable") return sema.cppRecursion.copyOf(sema, variableValue(sema, constant, span));
  return sema.incomplete ? unknownExpr(span) : sema.mistyped(span, "'<=>' needs <compare>");
}

/** Returns the bases and members of an object, with each array spread into its elements. */
function comparedParts(sema: Sema, object: Expr): Expr[] {
  const spreadOut = (part: Expr): Expr[] => {
    const { type, span } = part;
    if (type.kind !== "array") return [part];
    sema.budget.spend("repeated", type.length ?? 0, span);
    return Array.from({ length: type.length ?? 0 }, (_, at) =>
      subscript(sema, part, integerExpr(at, types.sizeType, span), span),
    ).flatMap(spreadOut);
  };
  const info = classOfObject(object);
  return [
    ...info.bases.map(({ type }) => toBase(object, type)),
    ...ownFields(info).flatMap((field) => spreadOut(selectField(object, field))),
  ];
}

function pairsOf(sema: Sema, [first, second]: readonly Expr[]): [Expr, Expr][] {
  const others = comparedParts(sema, second);
  return comparedParts(sema, first).map((part, at) => [part, others[at]]);
}

/** Returns the weakest comparison category among those of the bases and members. */
function commonCategory(sema: Sema, operands: readonly Expr[], span: Span): types.Type {
  const names = pairsOf(sema, operands).map(
    ([a, b]) => classOf(sema.cppRecursion.binaryOperator(sema, "<=>", a, b, span).type)?.name ?? "",
  );
  const weakest = Math.max(0, ...names.map((name) => ORDERINGS.indexOf(name)));
  if (names.some((name) => !ORDERINGS.includes(name)))
    sema.error("type", span, "a member's '<=>' gives no category of comparison");
  return ordering(sema, ORDERINGS[weakest], "equivalent", span).type;
}

/** Compares one base or member of two objects. If it has no `<=>`, this uses `==` and `<`. */
function orderOf(sema: Sema, result: types.Type, a: Expr, b: Expr, span: Span): Expr {
  const threeWay = (): Expr => sema.cppRecursion.binaryOperator(sema, "<=>", a, b, span);
  if (!quietly(sema, threeWay).failed) return convertOperand(sema, threeWay(), result);
  const named = (name: string): Expr => ordering(sema, classOf(result)?.name ?? "", name, span);
  const is = (operator: string): Expr => truthOf(sema, sema.cppRecursion.binaryOperator(sema, operator, a, b, span));
  return choice(is("=="), named("equivalent"), choice(is("<"), named("less"), named("greater"), span), span);
}

function defaultedStatements(sema: Sema, symbol: FunctionSymbol, operands: readonly Expr[], span: Span): Stmt[] {
  const operator = about(symbol).key.slice("operator".length);
  const { result } = symbol.type;
  const returning = (make: () => Expr): Stmt => ({ kind: "return", span, value: fully(sema, make) });
  const test = (used: string, a: Expr, b: Expr): Expr =>
    truthOf(sema, sema.cppRecursion.binaryOperator(sema, used, a, b, span));
  const zero = literalZero(span);
  if (operator === "==") {
    const all = (): Expr =>
      pairsOf(sema, operands).reduce<Expr>(
        (so, [a, b]) => logical("and", so, test("==", a, b), span),
        boolExpr(true, span),
      );
    return [returning(all)];
  }
  if (operator === "!=")
    return [returning(() => unaryOperation(sema, "!", test("==", operands[0], operands[1]), span))];
  if (operator !== "<=>")
    return [
      returning(() =>
        test(operator, sema.cppRecursion.binaryOperator(sema, "<=>", operands[0], operands[1], span), zero),
      ),
    ];
  const steps = pairsOf(sema, operands).flatMap(([a, b]): Stmt[] => {
    const variable = sema.newVariable("", result, span, "automatic");
    const order = variableExpr(variable, span);
    return [
      { kind: "declaration", span, variable, initializer: fully(sema, () => orderOf(sema, result, a, b, span)) },
      {
        kind: "if",
        span,
        condition: fully(sema, () => test("!=", order, zero)),
        then: returning(() => sema.cppRecursion.copyOf(sema, order)),
        otherwise: undefined,
      },
    ];
  });
  return [...steps, returning(() => ordering(sema, classOf(result)?.name ?? "", "equivalent", span))];
}

/** Finds a defaulted comparison's result, and whether it is deleted because some part cannot be compared. */
export function settleComparison(sema: Sema, symbol: FunctionSymbol): void {
  const info = about(symbol);
  const { scope } = info.comparesIn ?? {};
  if (!scope) return;
  info.comparesIn = undefined;
  const { span } = symbol;
  const operands = symbol.type.parameters.map((type) => imaginary(type.kind === "pointer" ? type.target : type, span));
  const check = (): void => {
    if (hasPlaceholder(symbol.type.result)) {
      info.signature = { ...info.signature, result: commonCategory(sema, operands, span) };
      symbol.type = typeOfSignature(info, info.signature);
    }
    defaultedStatements(sema, symbol, operands, span);
  };
  info.deleted = apart(sema, scope, () => quietly(sema, check).failed);
}

/** Applies `= default` to a comparison operator. `isFirst` says that this is the function's first declaration. */
export function defaultComparison(sema: Sema, symbol: FunctionSymbol, isFirst: boolean): void {
  const info = about(symbol);
  const { scope } = sema;
  const build = (parameters: Variable[], span: Span): Stmt[] => {
    const operands = parameters.map((one, at) =>
      at === 0 && info.role === "method" ? objectOf(one, span) : variableExpr(one, span),
    );
    return defaultedStatements(sema, symbol, operands, span);
  };
  info.comparesIn = { scope };
  info.define = () => {
    settleComparison(sema, symbol);
    if (!info.deleted) sema.within(scope, () => synthesize(sema, symbol, build));
  };
  if (!isFirst) return;
  info.defaulted = true;
  info.flags |= INLINE | CONSTEXPR;
  symbol.linkage = "shared";
  const { owner } = declaringScope(scope);
  if (owner && info.key === "operator<=>") owner.defaultedOrder = symbol;
}

/** Declares the implicit `==` of a class that defaults `<=>` and declares no `==`. */
export function declareImpliedEquality(sema: Sema, info: ClassInfo): void {
  const order = info.defaultedOrder;
  const key = "operator==";
  if (!order || info.scope.own(key) || info.hiddenFriends?.has(key)) return;
  const { home, role, signature } = about(order);
  const symbol = makeFunction(
    sema,
    { key, home, role, span: order.span, flags: INLINE },
    { ...signature, result: types.boolType },
  );
  sema.within(info.scope, () => {
    enterFunction(sema, home, key, symbol);
    defaultComparison(sema, symbol, true);
  });
}
