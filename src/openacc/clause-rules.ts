/** The rules that one directive must obey, whatever surrounds it. */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import { clausesFor, forDevice, namedDevices } from "./devices.ts";
import { directives, formOf } from "./directives.ts";
import { adding, removing } from "./fixes.ts";
import { isLevelClause } from "./levels.ts";
import type { Argument, Clause, Directive, TypeClass } from "./model.ts";

type AnyDirective = Directive<unknown>;
type AnyClause = Clause<unknown>;

const MOST_GANG_DIMENSIONS = 3;
const INTEGERS: readonly TypeClass[] = ["integer", "unknown"];

export function checkClauses(directive: AnyDirective, diagnostics: Diagnostics): void {
  checkRequired(directive, diagnostics);
  checkCounts(directive, diagnostics);
  checkExclusive(directive, diagnostics);
  for (const clause of directive.clauses) {
    for (const argument of clause.arguments) checkArgument(clause, argument, diagnostics);
    if (clause.name === "gang") checkLabels(directive, clause, diagnostics);
    if (clause.name === "device_type") checkDeviceList(clause, diagnostics);
    for (const modifier of clause.modifiers) {
      if (!formOf(directive.name, clause.name).tolerated?.includes(modifier)) continue;
      diagnostics.extension(clause.span, `the standard has no '${modifier}' on this clause of '${directive.name}'`);
    }
  }
  if (directive.name === "routine" && directive.valid && !directive.clauses.some(isLevelClause)) {
    const message = "'routine' needs one of gang, worker, vector and seq; it is taken as seq";
    diagnostics.extension(directive.span, message, [], adding(directive, "seq", true));
  }
}

function checkDeviceList({ arguments: given }: AnyClause, diagnostics: Diagnostics): void {
  for (const [index, { word, span }] of given.entries()) {
    if (given.findIndex((other) => other.word === word) < index) {
      diagnostics.error("repeated-device-type", span, "a device may be named only once");
    } else if (word === "star" && given.length > 1) {
      diagnostics.extension(span, "'*' should stand alone in 'device_type'");
    }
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
      else {
        const message = `'${name}' may appear only once ${devices[0] === "none" ? "on this directive" : "for a device"}`;
        diagnostics.report({ rule: "repeated-clause", severity: "error", span, message, notes, fix: removing(clause) });
      }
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
        const message = `'${other.name}' conflicts with '${first.name}'${forDevice(device)}`;
        const note =
          first.devices[0] === "none" && device !== "none"
            ? `'${first.name}' applies to every device; after 'device_type(*)' it would apply only to the others`
            : `'${first.name}' is here`;
        diagnostics.error("conflicting-clauses", other.span, message, [{ span: first.span, message: note }]);
      }
    }
  }
}

function checkArgument(clause: AnyClause, argument: Argument<unknown>, diagnostics: Diagnostics): void {
  const { span, kind, label, operand } = argument;
  if (!operand || operand.type === "unknown") return;
  const fault = (expected: string): void =>
    diagnostics.error("operand-type", span, `the argument of '${clause.name}' must be ${expected}`);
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
  const [count, dimension] = ["num", "dim"].map((label) => clause.arguments.find((each) => each.label === label));
  if (count && dimension)
    diagnostics.error("conflicting-clauses", count.span, "'gang' may not have both a number and 'dim'");
}
