/** The rules that one directive must obey, whatever surrounds it. */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import { clausesFor, namedDevices } from "./devices.ts";
import { directives, formOf } from "./directives.ts";
import type { Argument, Clause, Directive, TypeClass } from "./model.ts";

type AnyDirective = Directive<unknown>;
type AnyClause = Clause<unknown>;

const MOST_GANG_DIMENSIONS = 3;
const INTEGERS: readonly TypeClass[] = ["integer", "unknown"];
const NOT_CONDITIONS: readonly TypeClass[] = ["composite", "character"];

export function checkClauses(directive: AnyDirective, diagnostics: Diagnostics): void {
  checkRequired(directive, diagnostics);
  checkCounts(directive, diagnostics);
  checkExclusive(directive, diagnostics);
  for (const clause of directive.clauses) {
    for (const argument of clause.arguments) checkArgument(clause, argument, diagnostics);
    if (clause.name === "gang") checkLabels(directive, clause, diagnostics);
  }
}

function checkRequired({ name, span, clauses, valid }: AnyDirective, diagnostics: Diagnostics): void {
  const { needsOneOf } = directives[name];
  if (!valid || !needsOneOf || clauses.some((clause) => needsOneOf.includes(clause.name))) return;
  const message = `'${name}' needs at least one of these clauses: ${needsOneOf.join(", ")}`;
  if (name === "data") diagnostics.extension(span, message);
  else diagnostics.error("missing-clause", span, message);
}

function checkCounts(directive: AnyDirective, diagnostics: Diagnostics): void {
  const rule = directives[directive.name];
  const firsts = new Map<string, AnyClause>();
  for (const clause of directive.clauses) {
    const { name, span, devices } = clause;
    const count = rule.clauses[name];
    const isGroup = name === "device_type" && !rule.selectsDevice;
    if (name !== "device_type" && devices[0] !== "none" && count !== "perDevice" && count !== "manyPerDevice") {
      diagnostics.error("clause-after-device-type", span, `'${name}' may not follow 'device_type'`);
    } else if (count === "once" || count === "perDevice" || isGroup) {
      const keys = count === "once" ? [name] : devices.map((device) => `${name} ${device}`);
      const first = keys.map((key) => firsts.get(key)).find(Boolean);
      for (const key of keys) firsts.set(key, first ?? clause);
      if (!first) continue;
      const notes = [{ span: first.span, message: "it first appears here" }];
      if (isGroup) diagnostics.error("repeated-device-type", span, "a device may be named only once", notes);
      else diagnostics.error("repeated-clause", span, `'${name}' may appear only once on this directive`, notes);
    }
  }
}

function checkExclusive(directive: AnyDirective, diagnostics: Diagnostics): void {
  const { exclusive } = directives[directive.name];
  if (!exclusive) return;
  const reported = new Set<AnyClause>();
  for (const device of ["none", ...namedDevices(directive)] satisfies DeviceType[]) {
    const clauses = clausesFor(directive, device);
    for (const set of exclusive) {
      const [first, ...others] = clauses.filter(({ name }) => set.includes(name));
      for (const other of others.filter((clause) => clause.name !== first.name && !reported.has(clause))) {
        reported.add(other);
        const where = device === "none" ? "" : ` for ${device === "star" ? "'*'" : device}`;
        diagnostics.error("conflicting-clauses", other.span, `'${other.name}' conflicts with '${first.name}'${where}`, [
          { span: first.span, message: `'${first.name}' is here` },
        ]);
      }
    }
  }
}

function checkArgument(clause: AnyClause, argument: Argument<unknown>, diagnostics: Diagnostics): void {
  const { span, kind, label, operand } = argument;
  if (!operand || operand.type === "unknown") return;
  const fault = (expected: string): void =>
    diagnostics.error("operand-type", span, `the argument of '${clause.name}' must be ${expected}`);
  if (kind === "condition" && NOT_CONDITIONS.includes(operand.type)) fault("a condition");
  if (kind === "integer" && !INTEGERS.includes(operand.type)) fault("an integer");
  if (kind !== "constant" && kind !== "size") return;
  if (operand.constant === undefined || operand.constant < 1) fault("a positive integer constant");
  else if (label === "dim" && operand.constant > MOST_GANG_DIMENSIONS) fault("1, 2 or 3");
}

function checkLabels(directive: AnyDirective, clause: AnyClause, diagnostics: Diagnostics): void {
  for (const label of Object.keys(formOf(directive.name, clause.name).labels ?? {})) {
    const again = clause.arguments.filter((argument) => argument.label === label).at(1);
    if (again)
      diagnostics.error("repeated-clause", again.span, `'${clause.name}' may have only one '${label}' argument`);
  }
}
