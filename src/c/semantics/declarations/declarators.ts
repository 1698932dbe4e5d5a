/** Builds the types of declarators, parameter lists and type names. */
import { InputError } from "../../../source/diagnostic.ts";
import { limits } from "../../../source/limits.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { convert } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import type { Stmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { isDeclarator } from "../../syntax/declarators.ts";
import { childOfKind, hasKind } from "../../syntax/kinds.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { dependsOnUnknown, integerValue, requireConstant } from "../constants/evaluate.ts";
import { fullExpression, fullValue } from "../expressions/expressions.ts";
import { declareName } from "../expressions/names.ts";
import { substitutedName } from "../frame.ts";
import { lookUp, Scope } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { attributedType, attributesAmong } from "./attributes.ts";
import { derivedPointer } from "./placeholders.ts";
import { qualifierOf, readSpecifiers } from "./specifiers.ts";

const LARGEST_OBJECT = 2 ** 49;

export interface ParameterList {
  readonly variables: readonly Variable[];
  /** This scope holds the parameters, and the tags that are declared among them. */
  readonly scope: Scope;
  /** These statements compute the variable array lengths in the parameters' types. */
  readonly extents: readonly Stmt[];
  /** The names in an old-style list, which has no variables. */
  readonly names?: readonly SyntaxNode[];
  /** The function declarator, which in C++ has more after the list. */
  readonly node?: Syntax.FunctionDeclarator;
  readonly defaults?: ReadonlyMap<Variable, SyntaxNode>;
}

export interface Declarator {
  readonly type: Type;
  readonly name: SyntaxNode | undefined;
  /** This is set if the name is declared as a function, and not through a typedef. */
  readonly parameters: ParameterList | undefined;
  /** The qualifiers in the brackets nearest to the name. If an array parameter becomes a pointer, they qualify it. */
  readonly boundsQualifiers: number;
}

function qualifiersAmong(nodes: readonly SyntaxNode[]): number {
  return nodes.reduce((all, node) => (node.kind === "type_qualifier" ? all | qualifierOf(node) : all), 0);
}

function variableArray(sema: Sema, element: Type, length: Expr): Type {
  if (dependsOnUnknown(sema, length)) {
    const type = length.type.kind === "unknown" ? length.type : types.unknownType;
    return types.arrayOf(element, undefined, sema.newVariable("", type, length.span, "automatic"));
  }
  if (!sema.body && sema.scope.kind !== "parameters")
    return requireConstant(sema, length, "an array's length outside a function").type;
  const variable = sema.newVariable("", types.sizeType, length.span, "automatic");
  variable.used = true;
  sema.frame.extents.push({
    kind: "declaration",
    span: length.span,
    variable,
    initializer: convert(length, types.sizeType),
  });
  return types.arrayOf(element, undefined, variable);
}

function arrayType(sema: Sema, element: Type, node: Syntax.ArrayDeclarator): Type {
  // C++ lets a class be incomplete where nothing needs the array's size.
  const needsSize = !sema.cpp || element.kind !== "record";
  const lacksSize = needsSize && !types.isComplete(element) && !sema.incomplete;
  if (element.kind === "function" || types.isReference(element) || lacksSize) {
    return sema.mistyped(node, `an array cannot have elements of type ${quoted(element)}`).type;
  }
  const size = node.field("size");
  if (!size) return types.arrayOf(element, undefined);
  if (size.kind === "*")
    return types.arrayOf(element, undefined, sema.newVariable("", types.sizeType, size, "automatic"));
  const expr = fullValue(sema, size);
  if (expr.type.kind !== "integer" && expr.type.kind !== "unknown") {
    return sema.mistyped(size, `an array's length must be an integer, not ${quoted(expr.type)}`).type;
  }
  const length = integerValue(sema, expr);
  if (length === undefined) return variableArray(sema, element, expr);
  if (length === 0n && substitutedName(sema) !== undefined) return sema.mistyped(size, "the array is empty").type;
  if (length < 0n) return sema.mistyped(size, `an array's length cannot be negative, as ${length} is`).type;
  if (Number(length) * sizeOf(element) > LARGEST_OBJECT) return sema.mistyped(size, "the array is too large").type;
  return types.arrayOf(element, Number(length));
}

export function adjustedParameterType(type: Type, boundsQualifiers = 0): Type {
  if (type.kind === "array") return types.withQualifiers(types.pointerTo(type.element), boundsQualifiers);
  return type.kind === "function" ? types.pointerTo(type) : type;
}

export function newParameter(sema: Sema, declarator: Declarator, span: Span): Variable {
  const { type, name, boundsQualifiers } = declarator;
  const variable = sema.newVariable(
    name?.text ?? "",
    adjustedParameterType(type, boundsQualifiers),
    name ?? span,
    "parameter",
    false,
  );
  if (type.kind === "array") variable.declaredType = type;
  if (name) declareName(sema, variable.name, variable, name);
  return variable;
}

export function parameterDeclarator(
  sema: Sema,
  node: Syntax.ParameterDeclaration,
  base = readSpecifiers(sema, node.children).type,
): Declarator {
  const declarator = readDeclarator(sema, base, node.field("declarator"), true);
  const type = attributedType(sema, declarator.type, attributesAmong(sema, node.children));
  return type === declarator.type ? declarator : { ...declarator, type };
}

/** Whether a list has only names that are not types, as an old-style definition's does. */
function isNameList(sema: Sema, nodes: readonly Syntax.Parameter[]): boolean {
  const isName = ({ first, end }: Syntax.Parameter): boolean =>
    first?.kind === "identifier" && first.end === end && lookUp(sema.scope, first.text)?.kind !== "type";
  return nodes.length > 0 && nodes.every(isName);
}

/** A C++ class keeps its qualifiers as a result (C++17 8, paragraph 6), as does a type that may turn out to be one. */
export function resultType(sema: Sema, written: Type): Type {
  return sema.cpp && !types.isScalar(written) && written.kind !== "void" ? written : written.unqualified;
}

function functionType(sema: Sema, result: Type, node: Syntax.FunctionDeclarator): [Type, ParameterList] {
  const nodes: Syntax.Parameter[] = node.field("parameters").children;
  const scope = new Scope("parameters", sema.scope);
  const trailing = childOfKind(node, "trailing_return_type");
  const isValidResult = result.kind !== "array" && result.kind !== "function";
  if (!sema.cpp && isValidResult && (nodes.length === 0 || isNameList(sema, nodes))) {
    return [
      types.functionOf(result.unqualified, [], false, false),
      { variables: [], scope, extents: [], names: nodes.flatMap<SyntaxNode>((one) => one.first ?? []) },
    ];
  }
  const last = nodes.at(-1);
  const variadic = last !== undefined && (last.kind === "variadic_parameter" || sema.cpp?.endsInEllipsis(sema, last));
  const defaults = new Map<Variable, SyntaxNode>();
  const outer = sema.frame.extents;
  const extents: Stmt[] = [];
  sema.frame.extents = extents;
  const read = (one: Syntax.Parameter): Variable[] => {
    if (one.kind !== "variadic_parameter") {
      return sema.cpp
        ? sema.cpp.cppParameters(sema, one, defaults)
        : [newParameter(sema, parameterDeclarator(sema, one), one)];
    }
    if (one !== last) sema.error("syntax", one, "'...' must come last");
    return [];
  };
  let variables = sema.within(scope, () => nodes.flatMap(read));
  sema.frame.extents = outer;
  if (trailing && sema.cpp)
    result = sema.within(sema.cpp.afterParameters(scope, node), () => typeName(sema, trailing.first));
  if (result.kind === "array" || result.kind === "function")
    result = sema.mistyped(node, `a function cannot return ${quoted(result)}`).type;
  const isVoidList = nodes.length === 1 && variables[0]?.type === types.voidType && !variables[0].name;
  if (isVoidList && (substitutedName(sema) === undefined || nodes[0].text === "void")) variables = [];
  for (const variable of variables) {
    if (variable.type.kind === "void")
      variable.type = sema.mistyped(variable.span, "a parameter cannot be 'void'").type;
  }
  const parameters = variables.map(({ type }) => type.unqualified);
  const type = types.functionOf(resultType(sema, result), parameters, variadic);
  return [
    sema.cpp ? types.withSuffix(type, sema.cpp.readSuffix(sema, node)) : type,
    { variables, scope, extents, node, defaults },
  ];
}

function pointerType(sema: Sema, target: Type, node: Syntax.PointerDeclarator): Type {
  const operator = node.field("operator")?.kind;
  if (!operator && sema.cpp)
    return types.qualify(sema.cpp.declaredMemberPointer(sema, target, node), qualifiersAmong(node.children));
  const isMethod =
    target.kind === "function" && target.suffix && (target.suffix.qualifiers !== 0 || target.suffix.reference !== "");
  if (isMethod || (operator === "*" ? types.isReference(target) : target.kind === "void")) {
    return sema.mistyped(node, `there can be no ${operator === "*" ? "pointer" : "reference"} to ${quoted(target)}`)
      .type;
  }
  const restrict =
    sema.cpp && node.children.find((child) => child.kind === "type_qualifier" && child.text === "restrict");
  if (restrict) sema.extension(restrict, "'restrict' is not a keyword of C++; most compilers have '__restrict'");
  const reference = operator === "&" ? "lvalue-reference" : "rvalue-reference";
  const pointer = derivedPointer(target, operator === "*" ? "pointer" : reference);
  return types.withQualifiers(pointer, qualifiersAmong(node.children));
}

/**
 * In a parameter, the grammar reads `int (x)` as a function that takes an `x`. That is right only if `x` is a type
 * (C17 6.7.6.3p11). Otherwise this returns the node that the grammar took for a parameter, which starts with the name.
 */
function nameInParentheses(sema: Sema, node: Syntax.Node): Syntax.ParameterDeclaration | undefined {
  if (node.kind !== "function_declarator" || node.field("declarator") || sema.incomplete) return undefined;
  const [only, other] = node.field("parameters").children;
  if (other || only?.kind !== "parameter_declaration" || only.first.kind !== "identifier") return undefined;
  const isAlone = only.children.length === (only.field("declarator") ? 2 : 1);
  const found = lookUp(sema.scope, only.first.text)?.kind;
  return isAlone && (found === undefined || found === "variable" || found === "function") ? only : undefined;
}

/** Builds a declarator's type from the outside inwards, since the part nearest to the name applies last. */
export function readDeclarator(
  sema: Sema,
  base: Type,
  outermost: SyntaxNode | undefined,
  isParameter = false,
): Declarator {
  let type = base;
  let parameters: ParameterList | undefined;
  let boundsQualifiers = 0;
  let node = outermost;
  for (let depth = 0; isDeclarator(node); node = node.field("declarator")) {
    if (++depth > limits.declaratorDepth)
      throw new InputError("limit", node, `this declarator is nested more than ${limits.declaratorDepth} deep`);
    if (node.kind === "parenthesized_declarator" || node.kind === "pack_declarator") continue;
    const named = isParameter ? nameInParentheses(sema, node) : undefined;
    if (named) {
      const rest = readDeclarator(sema, type, named.field("declarator"));
      return { ...(named.field("declarator") ? rest : { type, parameters, boundsQualifiers }), name: named.first };
    }
    parameters = undefined;
    if (node.kind === "function_declarator") [type, parameters] = functionType(sema, type, node);
    else if (node.kind === "pointer_declarator") type = pointerType(sema, type, node);
    else if (node.kind === "array_declarator")
      [type, boundsQualifiers] = [arrayType(sema, type, node), qualifiersAmong(node.children)];
  }
  return { type, name: node, parameters, boundsQualifiers };
}

/** Returns the type that a type name, such as the one in a cast, denotes. */
export function typeName(sema: Sema, node: Syntax.TypeDescriptor): Type {
  const { type, attributes } = readSpecifiers(sema, node.children);
  const named = attributedType(sema, readDeclarator(sema, type, node.field("declarator")).type, attributes);
  return attributes.aligned ? types.withAlignment(named, attributes.aligned) : named;
}

/** Returns the type that a node spells, if the parser has read a type name as an expression. */
export function typeSpelledBy(sema: Sema, node: SyntaxNode): Type | undefined {
  if (sema.cpp) return sema.cpp.typeSpelledBy(sema, node);
  let leftmost = node;
  while (leftmost.first?.start === node.start) leftmost = leftmost.first;
  const entity = leftmost.kind === "identifier" ? lookUp(sema.scope, leftmost.text) : undefined;
  if (entity?.kind !== "type") return undefined;
  if (leftmost === node) return entity.type;
  const reread = sema.reader.piece(node, "type");
  return reread && typeName(sema, reread);
}

export function typeOrExpression(sema: Sema, node: SyntaxNode): Type | Expr {
  return hasKind(node, "type_descriptor")
    ? typeName(sema, node)
    : (typeSpelledBy(sema, node) ?? fullExpression(sema, node));
}

/** Creates an expression that names types, and puts the computation of their variable array lengths before it. */
export function withExtents(sema: Sema, make: () => Expr): Expr {
  const outer = sema.frame.extents;
  const statements: Stmt[] = [];
  sema.frame.extents = statements;
  const result = make();
  sema.frame.extents = outer;
  if (statements.length === 0) return result;
  const { type, category, span } = result;
  const left: Expr = {
    kind: "statements",
    type: types.voidType,
    category: "prvalue",
    span,
    statements,
    result: undefined,
  };
  return { kind: "comma", type, category, span, left, right: result };
}
