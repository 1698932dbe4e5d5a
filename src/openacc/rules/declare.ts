/** Where `declare` may stand, and what it may name there (OpenACC 2.13). */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { lastingClauses } from "../clauses.ts";
import {
  dataOperands,
  type DataOperand,
  type Outline,
  type OutlineDirective,
  type Procedure,
  type Variable,
  type Conventions,
} from "../outline.ts";
import type { ProcedureConstructs } from "./context.ts";

/** Returns the variables that are named, each with its first operand. */
export function checkDeclares(
  { conventions, directives }: Outline,
  procedures: readonly ProcedureConstructs[],
  diagnostics: Diagnostics,
): Map<Variable, DataOperand> {
  const declared = new Map<Variable, DataOperand>();
  const lasting = conventions.typedPointers ? [...lastingClauses, "deviceptr"] : lastingClauses;

  function checkScope(declares: readonly OutlineDirective[], procedure?: Procedure): void {
    const firsts = new Map<Variable, DataOperand>();
    for (const directive of declares) {
      for (const { name, span } of procedure ? [] : directive.clauses) {
        if (lasting.includes(name)) continue;
        const message = `'${name}' needs a procedure to return from; outside one, use ${lasting.join(", ")}`;
        diagnostics.error("declare-scope", span, message);
      }
      for (const operand of dataOperands(directive)) {
        checkOperand(operand, diagnostics);
        if (procedure) checkOwner(operand, procedure, lasting, conventions, diagnostics);
        const repeated = operand.reference.variables.find((variable) => firsts.has(variable));
        const first = repeated && firsts.get(repeated);
        if (first) reportRepeat(repeated, operand, first, diagnostics);
        for (const variable of operand.reference.variables) {
          if (!firsts.has(variable) && !operand.reference.throughMember) firsts.set(variable, operand);
          if (!declared.has(variable)) declared.set(variable, operand);
        }
      }
    }
  }

  const isDeclare = ({ name }: OutlineDirective): boolean => name === "declare";
  checkScope(directives.filter(isDeclare));
  for (const { definition, constructs } of procedures) {
    checkScope(constructs.map(([{ directive }]) => directive).filter(isDeclare), definition.procedure);
  }
  return declared;
}

function checkOperand({ clause, span, reference }: DataOperand, diagnostics: Diagnostics): void {
  const [variable] = reference.variables;
  if (reference.throughMember || reference.form === "element") {
    const part = reference.throughMember ? "a member" : "an element";
    diagnostics.extension(span, `'declare' takes whole variables, not ${part} of one`);
  } else if (reference.form === "variable" && variable.assumedSize) {
    const message = `'${variable.name}' has an assumed size, which 'declare' does not allow`;
    if (clause.name === "present" || clause.name === "deviceptr") diagnostics.extension(span, message);
    else diagnostics.error("operand-form", span, message);
  }
}

function checkOwner(
  { clause, span, reference }: DataOperand,
  procedure: Procedure,
  lasting: readonly string[],
  { toleratesLocalLinks }: Conventions,
  diagnostics: Diagnostics,
): void {
  const [variable] = reference.variables;
  if (reference.form === "common" || variable.storage === "constant") return;
  const notes = [{ span: variable.span, message: `'${variable.name}' is declared here` }];
  if (clause.name === "link" && variable.storage !== "global") {
    const message = `'link' is for global variables, and '${variable.name}' is not one`;
    if (toleratesLocalLinks) diagnostics.extension(span, message, notes);
    else diagnostics.error("declare-scope", span, message, notes);
  } else if (variable.owner !== procedure && !(variable.external && lasting.includes(clause.name))) {
    diagnostics.extension(span, `'declare' belongs in the scope that declares '${variable.name}'`, notes);
  }
}

function reportRepeat({ name }: Variable, again: DataOperand, first: DataOperand, diagnostics: Diagnostics): void {
  const message = `'${name}' is already in a '${first.clause.name}' clause of 'declare'`;
  const notes = [{ span: first.span, message: "it first appears here" }];
  if (first.clause.name === again.clause.name) diagnostics.extension(again.span, message, notes);
  else diagnostics.error("repeated-variable", again.span, message, notes);
}
