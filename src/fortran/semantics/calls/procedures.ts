/** Procedures as callees and as values, and the results of calls that have been matched with their arguments. */
import type { Span } from "../../../source/text.ts";
import { SCALAR, UNKNOWN, valueType, variableRef } from "../../model/index.ts";
import type {
  Expr,
  FortranSymbol,
  Generic,
  Invocation,
  Procedure,
  ProcedureRef,
  Shape,
  Variable,
  VariableRef,
} from "../../model/index.ts";
import { commonShape } from "../expressions/index.ts";
import { noteUse } from "../lookup.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, namesOf, type Names } from "../scope.ts";

export function calleeOf(symbol: Procedure | Variable, span: Span, scope: Names): ProcedureRef | VariableRef {
  if (symbol.kind === "procedure") {
    if (symbol.cause) scope.unsupported(span, symbol.cause);
    return { kind: "procedure", type: symbol.type, shape: SCALAR, span, symbol };
  }
  noteUse(symbol, scope);
  return variableRef(symbol, span);
}

/** The procedure that has a generic's own name. */
export function namesake(generic: Generic): Procedure | Variable | undefined {
  return generic.specifics.find(({ name }) => name === generic.name);
}

export function externalProcedure(name: string, span: Span, scope: Names, result?: Variable["type"]): Procedure {
  const type = { category: "procedure", result } as const;
  return scope.define({ kind: "procedure", name, span, scope, linkage: "external", type, routines: [] });
}

/** Whether only a variable's type has been declared, so that it may yet turn out to be a procedure. */
export function mayBeProcedure(symbol: Variable): boolean {
  const { role, form, pointer, allocatable, target, initial, intent, storage, value, referenced } = symbol;
  const plain =
    form === "scalar" && !(pointer || allocatable || target || value || referenced) && !initial && !intent && !storage;
  return plain && (role === "local" || role === "dummy");
}

/** Turns a name that had only a type into a procedure. */
export function turnIntoProcedure(symbol: Variable, isFunction: boolean): Procedure | Variable {
  const scope = namesOf(symbol);
  const result = isFunction ? symbol.type : undefined;
  if (symbol.role === "dummy") {
    scope.calledDummies.push(symbol.name);
    symbol.type = { category: "procedure", result };
    return symbol;
  }
  const turned = scope.symbols.get(symbol.name);
  if (turned?.kind === "procedure") return turned;
  scope.variables.splice(scope.variables.indexOf(symbol), 1);
  scope.captured.delete(symbol);
  return externalProcedure(symbol.name, symbol.span, scope, result);
}

export function isCallable(symbol: FortranSymbol): symbol is Procedure | Variable {
  return "type" in symbol && symbol.type.category === "procedure";
}

/** The shape of an elemental reference. */
export function elementalShape(args: readonly (Expr | undefined)[], span: Span, scope: Names): Shape | undefined {
  let shape: Shape | undefined = SCALAR;
  for (const arg of args) if (arg && shape) shape = commonShape(shape, requireKnownSize(arg, scope).shape);
  if (!shape) scope.fault(span, "the array arguments of this elemental procedure differ in shape");
  return shape;
}

export function functionResult(invocation: Invocation, span: Span, scope: Names): Expr {
  const { callee, signature, args, byValue } = invocation;
  let type = signature?.result?.type;
  if (!signature && callee.kind !== "dispatch" && callee.type.category === "procedure") {
    const symbol = callee.kind === "component" ? callee.component : callee.symbol;
    type = callee.type.result ?? namesOf(symbol).implicitType(symbol.name);
    if (!type) return scope.fault(span, `the function '${symbol.name}' has no type`, "undeclared");
    if (!callee.type.result) symbol.type = { category: "procedure", result: type };
    invocation = { ...invocation, callee: { ...callee, type: symbol.type } };
  }
  if (!type) return scope.fault(span, "a subroutine cannot be used as a function");
  const shape = signature?.elemental ? elementalShape(args, span, scope) : (signature?.result?.shape ?? SCALAR);
  if (!shape || (signature?.elemental && args.some(isUnknown))) type = UNKNOWN;
  return {
    kind: "call",
    type: valueType(type),
    shape: shape ?? SCALAR,
    span,
    callee: invocation.callee,
    signature,
    args,
    byValue,
  };
}
