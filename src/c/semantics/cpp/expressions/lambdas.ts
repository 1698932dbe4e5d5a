/** Lambdas: a class with a field for each capture, and a call operator. */
import { alignUp } from "../../../../ir/alignment.ts";
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import { addressOf, dereference, functionExpr, unknownExpr } from "../../../model/build.ts";
import type { Element, Expr } from "../../../model/expressions.ts";
import { alignOf, sizeOf } from "../../../model/layout.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Field, Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { discarded } from "../../expressions/conversions.ts";
import { applyPendingRoutines } from "../../acc/directives.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { reportUndeclared } from "../../expressions/names.ts";
import { sequence } from "../../expressions/operators.ts";
import { once } from "../../readings.ts";
import { lookUp, Scope, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { autoType, CONSTEXPR, INLINE, STATIC } from "../../declarations/specifiers.ts";
import { bodyOf, synthesize } from "../declarations/bodies.ts";
import { readLambdaDeclared } from "../declarations/declarators.ts";
import { defineFromSyntax } from "../declarations/definitions.ts";
import { deducedType, readInitializer } from "../declarations/initializers.ts";
import { makeFunction } from "../declarations/signatures.ts";
import { EXACT, USER, type Conversion } from "../overloading/ranks.ts";
import { addCallable, declaringScope } from "../scopes.ts";
import { expand } from "../templates/packs.ts";
import { inventedParameters } from "../templates/syntax.ts";
import { readParameters } from "../templates/template-arguments.ts";
import { callFunction } from "./calls.ts";
import { foldedConstant } from "./captures.ts";
import { noteSubobjects } from "../classes/class-layout.ts";
import { about, ClassInfo, classOf, type Closure, type FunctionTemplate } from "../entities.ts";
import { instanceForType } from "../templates/function-templates.ts";
import { createFunction } from "../declarations/functions.ts";
import { copyOf, initializeObject } from "../overloading/initialization.ts";
import { localOrdinal } from "../mangle.ts";
import { enclosingThis, variableValue } from "./names.ts";
import { forwardedParameters } from "./objects.ts";
import { temporary, withCleanups } from "./temporaries.ts";
import { register, useFunction } from "../declarations/usage.ts";

/** Builds a closure type. Each capture adds a field, and the element that initializes it. */
class Capturing implements Closure {
  readonly captures = new Map<Variable, Field>();
  readonly invokers = new Map<FunctionSymbol, FunctionSymbol>();
  readonly elements: Element[] = [];
  call: Closure["call"];
  private readonly outer;

  constructor(
    private readonly sema: Sema,
    readonly info: ClassInfo,
    readonly implicit: Closure["implicit"],
  ) {
    this.outer = { frame: sema.frame, scope: sema.scope };
  }

  add(variable: Variable, type: Type, value: Expr, captures?: Variable): Field {
    const { record } = this.info.type;
    const alignment = alignOf(type);
    const field = {
      name: variable.name,
      type,
      span: value.span,
      offset: alignUp(record.size, alignment),
      alignment,
      captures,
    };
    record.fields = [...record.fields, field];
    record.size = field.offset + sizeOf(type);
    record.alignment = Math.max(record.alignment, alignment);
    this.captures.set(variable, field);
    this.elements.push({ offset: field.offset, value });
    return field;
  }

  capture(variable: Variable, byReference: boolean, span: Span): Field | undefined {
    const { sema } = this;
    if (this.info.type.record.complete) return undefined;
    // The lambda does not have the variable that holds the array's length.
    const varies =
      variable.type.kind === "array" && types.isVariablySized(variable.type) ? variable.type.element : undefined;
    if (varies && (!byReference || types.isVariablySized(varies))) {
      const what = byReference
        ? "capturing an array whose rows have variable length"
        : "copying a variable-length array";
      return this.add(variable, types.unknownType, sema.unsupported(span, what));
    }
    // The capture is initialized where the lambda stands, so its temporaries belong to the full expression there.
    const isThis = variable.name === "this";
    const read = (): [source: Expr, value: Expr] => {
      const source = isThis ? enclosingThis(sema, span) : variableValue(sema, variable, span);
      if (isThis) return [source, source];
      return [source, byReference ? addressOf(temporary(sema, source)) : copyOf(sema, source)];
    };
    const [source, value] = sema.inFrame(this.outer.frame, () => sema.within(this.outer.scope, read));
    if (isThis) return this.add(variable, value.type, value, variable);
    if (!byReference)
      return this.add(variable, types.withQualifiers(value.type, types.referent(variable.type).qualifiers), value);
    const referent = varies ? types.arrayOf(varies, undefined) : source.type;
    return this.add(variable, types.pointerTo(referent, "lvalue-reference"), value, variable);
  }
}

const isLocal = (entity: Entity | undefined): entity is Variable =>
  entity?.kind === "variable" && (entity.storage === "automatic" || entity.storage === "parameter");

/** Analyses an init-capture, and returns the variable that it declares. */
function initializedCapture(sema: Sema, closure: Capturing, node: Cpp.Capture, name: string): Variable {
  const span = node.field("name");
  const isReference = node.field("operator") !== undefined;
  const initializer = readInitializer(sema, node);
  const type = deducedType(
    sema,
    isReference ? types.pointerTo(autoType, "lvalue-reference") : autoType,
    initializer,
    span,
  );
  const variable = sema.newVariable(name, type, span, "automatic");
  const value = initializeObject(sema, type, initializer, span) ?? unknownExpr(span);
  const referent = isReference && value.kind === "address" ? value.operand : undefined;
  closure.add(variable, type, value, referent?.kind === "variable" ? referent.symbol : undefined);
  return variable;
}

function explicitCapture(sema: Sema, closure: Capturing, node: Cpp.Capture, scope: Scope): void {
  const name = node.field("name");
  const operator = node.field("operator")?.kind;
  if (node.field("pack") && (node.field("value") ?? node.field("arguments"))) {
    const { results } = expand(sema, node.field("value") ?? node.field("arguments") ?? node, () =>
      initializedCapture(sema, closure, node, `${name.text}.${closure.captures.size}`),
    );
    return scope.set(name.text, { kind: "pack", span: name, elements: results, dependent: false });
  }
  if (node.field("value") ?? node.field("arguments"))
    return scope.set(name.text, initializedCapture(sema, closure, node, name.text));
  const entity = lookUp(sema.scope, name.text);
  if (!entity) return reportUndeclared(sema, name.text, name);
  for (const variable of entity.kind === "pack" ? entity.elements : [entity]) {
    if (!isLocal(variable))
      sema.mistyped(name, `${quoted(name.text)} is not a local variable, so it cannot be captured`);
    else if (operator !== "*") closure.capture(variable, operator === "&", name);
    else {
      const copy = copyOf(sema, dereference(enclosingThis(sema, name), name));
      closure.add(variable, copy.type, copy);
    }
  }
}

const SCOPES =
  /^(?:compound_statement|lambda_expression|catch_clause|for_range_loop|(?:for|if|while|switch)_statement)$/;

/** Returns the names that a lambda uses and does not declare, each with one of its uses. */
function freeNames(sema: Sema, lambda: Cpp.LambdaExpression): Map<string, Syntax.Node> {
  const free = new Map<string, Syntax.Node>();
  /** Where the scope of each name's declarations ends. */
  const declaredUntil = new Map<string, number>();
  const use = (name: string, at: Syntax.Node): unknown =>
    at.start < (declaredUntil.get(name) ?? 0) || free.set(name, at);
  const pending = [bodyOf(sema, lambda.field("body")), lambda.field("declarator")].flatMap((node) =>
    node ? { node, end: lambda.end } : [],
  );
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, end } = next;
    const declare = ({ text }: Syntax.Node): unknown =>
      declaredUntil.set(text, Math.max(end, declaredUntil.get(text) ?? 0));
    if (node.kind === "pragma") for (const word of node.text.match(/\w+/g) ?? []) use(word, node);
    else if (node.kind === "binding_list") node.children.forEach(declare);
    else if (node.kind === "identifier" && node.role === "declarator") declare(node);
    else if (node.kind === "this" || (node.kind === "identifier" && node.role !== "field")) use(node.text, node);
    else {
      // A range is outside the scope of its element.
      const children =
        node.kind === "for_range_loop"
          ? (["initializer", "range", "element", "body"] as const).flatMap((role) => node.field(role) ?? [])
          : node.children;
      for (const child of children.toReversed())
        pending.push({ node: child, end: SCOPES.test(node.kind) ? node.end : end });
    }
  }
  return free;
}

/**
 * Prepares a generic lambda, whose body is instantiated later. This binds its free names now, and captures every
 * variable that it may use.
 */
function captureAhead(sema: Sema, closure: Capturing, node: Cpp.LambdaExpression, scope: Scope): void {
  const self = lookUp(sema.scope, "this");
  for (const [name, span] of freeNames(sema, node)) {
    const entity = scope.own(name) ?? lookUp(sema.scope, name);
    if (entity && entity.kind !== "overloads") scope.set(name, entity);
    if (!closure.implicit) continue;
    const member =
      entity?.kind === "field" ||
      (entity?.kind === "overloads" &&
        entity.functions.some((one) => (one.kind === "function" ? about(one).role !== "function" : one.home.owner)));
    const named = entity?.kind === "pack" ? entity.elements : [entity];
    for (const variable of member ? [self] : named) {
      if (isLocal(variable) && !closure.captures.has(variable) && !foldedConstant(sema, variable))
        closure.capture(variable, closure.implicit === "&", span);
    }
  }
}

function callOperator(sema: Sema, closure: Capturing, node: Cpp.LambdaExpression, scope: Scope): void {
  const { info } = closure;
  const head = node.field("template");
  const parameters = [...(head ? readParameters(sema, head) : []), ...inventedParameters(node.field("declarator"))];
  if (parameters.length === 0) {
    const declared = sema.within(scope, () => readLambdaDeclared(sema, node));
    const symbol = createFunction(sema, declared, info.scope);
    symbol.lambda = true;
    closure.call = symbol;
    info.ordinal = localOrdinal(sema, info);
    register(sema, symbol);
    applyPendingRoutines(sema, symbol, true);
    return defineFromSyntax(sema, symbol, declared, node, closure);
  }
  captureAhead(sema, closure, node, scope);
  const requirement = childOfKind(node, "requires_clause")?.first;
  const source = { parameters, node, scope, whole: node, requirement };
  const routines = sema.frame.pendingRoutines.splice(0).map((directive) => ({ directive, onDefinition: true }));
  const template: FunctionTemplate = {
    kind: "function-template",
    name: "operator()",
    span: node,
    home: info.scope,
    source,
    declarations: [source],
    instances: new Map(),
    routines,
    closure,
  };
  closure.call = template;
  info.ordinal = localOrdinal(sema, info);
}

export function lambdaExpression(sema: Sema, node: Cpp.LambdaExpression): Expr {
  const type = types.newRecord("class", "lambda", node);
  type.record.closure = true;
  type.record.isMutable = node.field("declarator")?.children.some(({ text }) => text === "mutable");
  const info = new ClassInfo(type, declaringScope(sema.scope), undefined, sema.scope);
  const mode = node.children.find((child) => child.kind === "lambda_default_capture")?.text;
  const closure = new Capturing(sema, info, mode === "=" || mode === "&" ? mode : "");
  info.closure = closure;
  const scope = new Scope("block", sema.scope);
  for (const child of node.children) if (child.kind === "capture") explicitCapture(sema, closure, child, scope);
  once(sema, () => callOperator(sema, closure, node, scope));
  addCallable(sema, info.scope, "operator()", known(closure.call, "a lambda's call operator"));

  const { record } = type;
  info.dataSize = record.size;
  record.complete = true;
  record.size = Math.max(alignUp(record.size, record.alignment), 1);
  noteSubobjects(info);
  record.isMutable ||= record.fields.some((field) => classOf(types.innermostElement(field.type))?.hasMutable);
  if (!sema.isCpp20 || record.fields.length > 0) info.nontrivial.add("default");
  info.baseAlignment = record.alignment;
  const elements = closure.elements.flatMap(({ offset, value }) =>
    value.kind === "aggregate"
      ? value.elements.map((inner) => ({ ...inner, offset: offset + inner.offset }))
      : [{ offset, value }],
  );
  return { kind: "aggregate", type, category: "prvalue", span: node, elements: withCleanups(sema, elements) };
}

function invokerOf(sema: Sema, closure: Closure, call: FunctionSymbol, type: types.FunctionType): FunctionSymbol {
  const existing = closure.invokers.get(call);
  if (existing) return existing;
  const symbol = makeFunction(
    sema,
    {
      key: "__invoke",
      home: closure.info.scope,
      role: "function",
      span: call.span,
      flags: STATIC | INLINE | CONSTEXPR,
    },
    type,
  );
  about(symbol).define = () =>
    synthesize(sema, symbol, (parameters, span) => {
      const self = addressOf(temporary(sema, zeroOf(closure.info.type, span)));
      return [
        {
          kind: "return",
          span,
          value: forwardedParameters(sema, parameters, (given) => callFunction(sema, call, [self, ...given], span)),
        },
      ];
    });
  closure.invokers.set(call, symbol);
  return symbol;
}

/** Returns the conversion of a lambda without captures to a pointer to a function. */
export function closureToPointer(sema: Sema, from: Expr, to: Type): Conversion | undefined {
  const closure = classOf(from.type)?.closure;
  if (
    !closure?.call ||
    closure.captures.size > 0 ||
    to.kind !== "pointer" ||
    to.form !== "pointer" ||
    to.target.kind !== "function"
  )
    return undefined;
  const { target } = to;
  const call =
    closure.call.kind === "function" ? closure.call : instanceForType(sema, closure.call, undefined, target, from.span);
  if (call) sema.withoutEvaluating(() => useFunction(sema, call, from.span));
  if (!call || types.functionOf(call.type.result, about(call).signature.parameters, call.type.variadic) !== target)
    return undefined;
  const apply = (): Expr => {
    const invoker = invokerOf(sema, closure, call, target);
    useFunction(sema, invoker, from.span);
    const address = addressOf(functionExpr(invoker, from.span));
    return from.kind === "aggregate" || from.kind === "variable" ? address : sequence(discarded(from), address);
  };
  return { rank: USER, via: call, after: { rank: EXACT, apply }, apply };
}
