/** Finds what a name in an expression or a statement means, declares it implicitly, or reports it. */
import { suggestion } from "../../source/spelling.ts";
import type { Span } from "../../source/text.ts";
import type { Expr, FortranSymbol, Variable } from "../model/index.ts";
import { newVariable, unknown, type Names } from "./scope.ts";

/** Records a use of a variable, which matters if an internal procedure uses a variable of its host. */
export function noteUse(symbol: Variable, scope: Names): void {
  const owner = symbol.scope.unit;
  if (owner === scope.unit || symbol.role === "constant" || (owner.kind !== "subprogram" && owner.kind !== "program"))
    return;
  owner.captured.add(symbol);
  scope.unit.borrowed.add(symbol);
  if (symbol.crayPointer) noteUse(symbol.crayPointer, scope);
}

function visibleNames(scope: Names | undefined): string[] {
  return scope ? [...scope.symbols.keys(), ...scope.imports.keys(), ...visibleNames(scope.parent)] : [];
}

/** Reports a name with no type, once in each unit. */
export function undeclared(
  name: string,
  span: Span,
  scope: Names,
  message = `'${name}' is not declared`,
): FortranSymbol {
  if (!scope.mayHide(name)) scope.fault(span, message + suggestion(name, visibleNames(scope)), "undeclared");
  return scope.unit.define({ kind: "unknown", name, span, scope: scope.unit });
}

/** Returns what a name means. If nothing declares it, it becomes a variable by the implicit typing rules. */
export function findOrDeclare(name: string, span: Span, scope: Names): FortranSymbol {
  const symbol = scope.find(name);
  if (symbol) return symbol;
  const host = scope.unit.kind === "subprogram" ? scope.unit.parent : undefined;
  const owner = host?.unreadNames?.().has(name) && host.implicitType(name) ? host : scope.unit;
  const type = scope.mayHide(name) ? undefined : owner.implicitType(name);
  if (!type) return undeclared(name, span, scope);
  const variable = owner.define(newVariable(name, span, owner, type, "local"));
  variable.saved = owner.savesAll || owner.kind === "module" || owner.kind === "submodule";
  owner.variables.push(variable);
  // An OpenMP construct may have a copy of it.
  return scope.find(name) ?? variable;
}

/** Returns the expression for a use of a name that is unknown or ambiguous, and reports it if need be. */
export function unknownName(symbol: FortranSymbol, span: Span, scope: Names, operands: readonly Expr[] = []): Expr {
  if (symbol.kind === "unknown" && symbol.rivals) {
    const [first, second] = symbol.rivals.map((rival) => rival.scope.name);
    scope.fault(span, `'${symbol.name}' is ambiguous: both '${first}' and '${second}' give it`, "redeclared");
  } else if (
    !scope.analysis.context.options.tolerateMissingIncludes &&
    scope.analysis.context.diagnostics.errorCount === 0
  ) {
    // Another compiler's module file may pass on a name from its own intrinsic modules.
    const cause = symbol.kind === "unknown" ? symbol.cause : undefined;
    scope.unsupported(span, cause ?? `'${symbol.name}', from the module '${symbol.scope.name}',`);
  }
  return unknown(span, operands, symbol.name);
}
