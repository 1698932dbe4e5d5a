/**
 * Only the emitter knows which statements need Fortran's runtime library. Most device code is arithmetic in loops, which
 * never does, and this lets the checker know so without emitting it.
 */
import { directives } from "../../openacc/directives.ts";
import { expressionsOf, walkExpression, walkStatements } from "../model/index.ts";
import type { Body, Expr, Procedure, ProgramUnit, Statement, Type, Variable } from "../model/index.ts";

const PLAIN_STATEMENTS: ReadonlySet<Statement["kind"]> = new Set([
  ...(["acc", "assignment", "call", "do", "do-while", "if", "select-case"] as const),
  ...(["cycle", "exit", "goto", "label", "return", "stop"] as const),
]);

const PLAIN_INQUIRIES = ["allocated", "lbound", "present", "size", "ubound"];

const isNumber = ({ category }: Type): boolean => ["integer", "real", "complex", "logical"].includes(category);

export function hasOnlyPlainDeviceCode(unit: ProgramUnit, isRoutine: (procedure: Procedure) => boolean): boolean {
  if (!unit.contains.every((inner) => hasOnlyPlainDeviceCode(inner, isRoutine))) return false;
  if ([unit.procedure, ...unit.entries].some((each) => each && isRoutine(each))) {
    return unit.scope.variables.every(isPlainVariable) && isPlain(unit.body);
  }
  let plain = true;
  walkStatements(unit.body, (statement) => {
    if (statement.kind !== "acc" || !directives[statement.directive.name].compute) return true;
    plain &&= isPlain(statement.body);
    return false;
  });
  return plain;
}

/** A structure that the procedure itself makes, or resets, may need to be initialized or finalized. */
function isPlainVariable({ type, role, intent }: Variable): boolean {
  return type.category !== "derived" || (role === "dummy" && intent !== "out");
}

function isPlain(body: Body): boolean {
  let plain = true;
  walkStatements(body, (statement) => {
    plain &&= PLAIN_STATEMENTS.has(statement.kind);
    for (const expr of expressionsOf(statement)) {
      plain &&= statement.kind === "call" || isNumber(expr.type);
      walkExpression(expr, (part) => {
        plain &&= isPlainOperation(part);
      });
    }
    return plain;
  });
  return plain;
}

function isPlainOperation(expr: Expr): boolean {
  switch (expr.kind) {
    case "constant":
    case "variable":
    case "component":
    case "element":
    case "complex-part":
    case "procedure":
      return true;
    case "unary":
    case "convert":
    case "call":
      return isNumber(expr.type);
    case "binary":
      return isNumber(expr.left.type);
    case "intrinsic":
      if (PLAIN_INQUIRIES.includes(expr.name)) return true;
      if (expr.name.startsWith("ieee_")) return false;
      return expr.elemental && isNumber(expr.type) && expr.args.every((arg) => !arg || isNumber(arg.type));
    default:
      return false;
  }
}
