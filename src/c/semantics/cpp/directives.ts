/** What directives need of C++: overloaded and templated routines, and the special members of privatized classes. */
import type { Directive } from "../../../openacc/model.ts";
import { spanText, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { functionExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionSymbol, RoutineDirective, Variable } from "../../model/symbols.ts";
import { innermostElement, pointerTo, type Type } from "../../model/types.ts";
import { newFunction } from "../declarations/functions.ts";
import { operand } from "../expressions/expressions.ts";
import { selectField } from "../expressions/members.ts";
import { fully, initializeAt } from "../expressions/objects.ts";
import { lookUp } from "../scope.ts";
import { callSet, methodsOf } from "./expressions/calls.ts";
import { mangleLike } from "./mangle.ts";
import type { Sema } from "../sema.ts";
import { expressionStatement } from "../statements/statements.ts";
import { objectOf } from "./declarations/bodies.ts";
import { about, classOf, functions, type Callable } from "./entities.ts";
import { tentatively } from "./state.ts";
import { instancesWithoutCall } from "./templates/function-templates.ts";
import { sameSignature } from "./declarations/functions.ts";
import { copyOf, defaultInitialize, needsConstruction } from "./overloading/initialization.ts";
import { helperFunction } from "./declarations/statics.ts";
import { destroy, needsDestruction } from "./expressions/temporaries.ts";
import { useFunction } from "./declarations/usage.ts";

/** All that the name in a `routine` or `bind` stands for, by the operand that was made for it. */
const named = new WeakMap<Expr, readonly Callable[]>();

/** A function's name or a lambda's. The operand names the first function that it stands for, if there is one yet. */
export function procedureOperand(sema: Sema, node: SyntaxNode): Expr {
  const found = sema.withoutEvaluating(() => operand(sema, node));
  if (found.kind === "braces") return unknownExpr(node);
  const call = found.kind === "functions" ? undefined : classOf(found.type)?.closure?.call;
  if (found.kind !== "functions" && !call) return found;
  const all =
    found.kind !== "functions"
      ? [call!]
      : found.templateArguments
        ? instancesWithoutCall(sema, found)
        : found.candidates;
  const first = all.find((one) => one.kind === "function");
  const expr = first ? functionExpr(first, node) : unknownExpr(node);
  named.set(expr, all);
  return expr;
}

/** A `routine` that names overloads applies to them all, and to every instance of a template. */
export function routineTargets(sema: Sema, directive: Directive<Expr>, expr: Expr): FunctionSymbol[] | undefined {
  return named.get(expr)?.flatMap((one) => {
    if (one.kind !== "function") return (one.routines.push({ directive, onDefinition: false }), []);
    if (!sema.inLibrary(one.declared)) useFunction(sema, one, directive.span);
    return [one];
  });
}

/** What a `bind` means by a name that the file never declares. */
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
    const template = target.kind === "function" ? functions.get(target)?.instance?.template : undefined;
    return (
      template?.routines.map((routine) => ({ ...routine, target: target as FunctionSymbol, within: undefined })) ?? []
    );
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
  const lifecycle = (type.record.lifecycle ??= {});
  const make = (stem: string, count: number, build: (objects: Expr[]) => Expr): FunctionSymbol => {
    const body = (parameters: Variable[]): Expr =>
      fully(sema, () => build(parameters.map((parameter) => objectOf(parameter, span))));
    return helperFunction(sema, `__acc_${stem}`, Array<Type>(count).fill(pointerTo(type)), span, (parameters) => [
      expressionStatement(body(parameters)),
    ]);
  };
  if (needsDestruction(type)) lifecycle.destroy ??= make("destroy", 1, ([object]) => destroy(sema, object)!);
  if (copies && info.nontrivial.has("copy"))
    lifecycle.copy ??= make("copy", 2, ([to, from]) => initializeAt(to, copyOf(sema, from)));
  if (!copies && needsConstruction(type))
    lifecycle.construct ??= make("construct", 1, ([object]) =>
      initializeAt(object, defaultInitialize(sema, type, span)!),
    );
}

/** Returns the array that a container holds, or the pointer that its `data()` gives. Only such a class has its elements side by side. */
export function containerElements(sema: Sema, container: Expr): Expr | undefined {
  const data = container.category === "lvalue" ? methodsOf(container, "data") : undefined;
  const pointer = data && tentatively(sema, () => callSet(sema, data, [], container.span));
  if (!data || pointer?.type.kind !== "pointer") return undefined;
  const [only, other] = container.type.kind === "record" ? container.type.record.fields : [];
  const isArray =
    only?.type.kind === "array" && !other && only.type.element.unqualified === pointer.type.target.unqualified;
  return isArray ? selectField(container, only, container.span) : callSet(sema, data, [], container.span);
}
