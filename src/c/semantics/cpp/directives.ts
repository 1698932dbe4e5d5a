/** What directives need of C++: overloaded and templated routines, and the special members of privatized classes. */
import type { Directive } from "../../../openacc/model.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { functionExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionSymbol, RoutineDirective, Variable } from "../../model/symbols.ts";
import { innermostElement, pointerTo, type Type } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { newFunction } from "../declarations/symbols.ts";
import { operand } from "../expressions/expressions.ts";
import { selectField } from "../expressions/members.ts";
import { fully, initializeAt } from "../expressions/objects.ts";
import { lookUp } from "../scope.ts";
import { methodsOf, needsConstruction, needsDestruction } from "./classes/members.ts";
import { sameSignature } from "./declarations/signatures.ts";
import { callSet } from "./expressions/calls.ts";
import { objectOf } from "./expressions/objects.ts";
import { mangleLike } from "./mangle.ts";
import type { Sema } from "../sema.ts";
import { expressionStatement } from "../statements/statements.ts";
import { about, classOf, functions, type Callable } from "./entities.ts";
import { tentatively } from "./state.ts";
import { instancesWithoutCall } from "./templates/function-templates.ts";
import { construct, copyOf } from "./overloading/initialization.ts";
import { helperFunction } from "./declarations/statics.ts";
import { destruction } from "./expressions/temporaries.ts";
import { useFunction } from "./declarations/usage.ts";

/** The overloads that the name in a `routine` or `bind` stands for, by the operand that was made for the name. */
const named = new WeakMap<Expr, readonly Callable[]>();

/**
 * Analyses the name of a function or a lambda in a directive. The operand refers to the first overload that is not a
 * template.
 */
export function procedureOperand(sema: Sema, node: Syntax.Node): Expr {
  const found = sema.withoutEvaluating(() => operand(sema, node));
  if (found.kind === "braces") return unknownExpr(node);
  if (found.kind === "functions")
    return operandFor(found.templateArguments ? instancesWithoutCall(sema, found) : found.candidates, node);
  const call = classOf(found.type)?.closure?.call;
  return call ? operandFor([call], node) : found;
}

function operandFor(all: readonly Callable[], node: Syntax.Node): Expr {
  const first = all.find((one) => one.kind === "function");
  const expr = first ? functionExpr(first, node) : unknownExpr(node);
  named.set(expr, all);
  return expr;
}

/** A `routine` that names overloads applies to them all, and to every instance of a template. */
export function routineTargets(sema: Sema, directive: Directive<Expr>, expr: Expr): FunctionSymbol[] | undefined {
  return named.get(expr)?.flatMap((one) => {
    if (one.kind !== "function") {
      one.routines.push({ directive, onDefinition: false });
      return [];
    }
    if (!sema.inLibrary(one.declared)) useFunction(sema, one, directive.span);
    return [one];
  });
}

/** Declares the function for a `bind` whose name the file never declares. It has the routine's parameters. */
function undeclaredLike(sema: Sema, routine: FunctionSymbol, span: Span): FunctionSymbol {
  const name = spanText(span);
  return {
    ...newFunction(sema, name, routine.type, span),
    linkName: mangleLike(sema, name, routine).name,
    returnsTwice: false,
    fromSystemHeader: false,
    implicit: true,
    used: true,
  };
}

/** Makes each `bind` name the overload that has its routine's parameters. */
function withBoundOverloads(sema: Sema, routine: RoutineDirective): RoutineDirective {
  const { directive, target } = routine;
  const signature = target && functions.get(target)?.signature;
  const clauses = directive.clauses.map((clause) => {
    const [argument] = clause.arguments;
    if (clause.name !== "bind" || !argument.operand) return clause;
    const bindTo = (symbol: FunctionSymbol): typeof clause => ({
      ...clause,
      arguments: [{ ...argument, operand: { expr: functionExpr(symbol, argument.span), type: "procedure" } }],
    });
    const { expr } = argument.operand;
    const info = target && expr.kind === "unknown" ? functions.get(target) : undefined;
    const later = info && lookUp(info.home, spanText(argument.span));
    const all = named.get(expr) ?? (later?.kind === "overloads" ? later.functions : undefined);
    if (!all) return target && info && !info.cLinkage ? bindTo(undeclaredLike(sema, target, argument.span)) : clause;
    const plain = all.filter((one) => one.kind === "function");
    const symbol =
      plain.length === 1 ? plain[0] : plain.find((one) => signature && sameSignature(about(one).signature, signature));
    if (!symbol)
      sema.error(
        "operand-form",
        argument.span,
        "'bind' must name one function, or overloads of which one has the routine's parameters",
      );
    else useFunction(sema, symbol, argument.span);
    return symbol ? bindTo(symbol) : clause;
  });
  return { ...routine, directive: { ...directive, clauses } };
}

/** Gives instances their templates' directives, and drops those of members that were never used. */
export function finishRoutines(sema: Sema): void {
  const ofInstances = sema.symbols.flatMap((target) => {
    if (target.kind !== "function") return [];
    const template = functions.get(target)?.instance?.template;
    return template?.routines.map((routine) => ({ ...routine, target, within: undefined })) ?? [];
  });
  const exists = ({ target }: RoutineDirective): boolean => !target || functions.get(target)?.registered !== false;
  for (const { target } of sema.routines) if (target && functions.has(target)) about(target).registered ??= false;
  const all = [...sema.routines.splice(0).filter(exists), ...ofInstances];
  sema.routines.push(...all.map((routine) => withBoundOverloads(sema, routine)));
}

/** Gives a class the functions that make, copy and destroy a private copy of one of its objects. */
export function prepareLifecycle(sema: Sema, privatized: Type, copies: boolean, span: Span): void {
  const info = classOf(innermostElement(privatized));
  if (!info?.type.record.complete || info.nontrivial.size === 0) return;
  const { type } = info;
  type.record.lifecycle ??= {};
  const { lifecycle } = type.record;
  const make = (stem: string, count: number, build: (objects: Expr[]) => Expr): FunctionSymbol => {
    const body = (parameters: Variable[]): Expr =>
      fully(sema, () => build(parameters.map((parameter) => objectOf(parameter, span))));
    return helperFunction(sema, `__acc_${stem}`, Array<Type>(count).fill(pointerTo(type)), span, (parameters) => [
      expressionStatement(body(parameters)),
    ]);
  };
  if (needsDestruction(type)) lifecycle.destroy ??= make("destroy", 1, ([object]) => destruction(sema, object));
  if (copies && info.nontrivial.has("copy"))
    lifecycle.copy ??= make("copy", 2, ([to, from]) => initializeAt(to, copyOf(sema, from)));
  if (!copies && needsConstruction(type))
    lifecycle.construct ??= make("construct", 1, ([object]) => initializeAt(object, construct(sema, info, [], span)));
}

/**
 * Returns the array that a container holds, or the pointer that its `data()` gives. Only a class with `data()` is taken
 * to be contiguous.
 */
export function containerElements(sema: Sema, container: Expr): Expr | undefined {
  const data = container.category === "lvalue" ? methodsOf(container, "data") : undefined;
  const pointer = data && tentatively(sema, () => callSet(sema, data, [], container.span));
  if (!data || pointer?.type.kind !== "pointer") return undefined;
  const [only, other] = container.type.kind === "record" ? container.type.record.fields : [];
  const isArray =
    only?.type.kind === "array" && !other && only.type.element.unqualified === pointer.type.target.unqualified;
  return isArray ? selectField(container, only, container.span) : callSet(sema, data, [], container.span);
}
