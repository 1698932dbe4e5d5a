/** What a clause's operands may be: their types, their forms, their bounds, and how often a variable may be named. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode, spanText } from "../../source/text.ts";
import { makesCopies, type ClauseName } from "../clauses.ts";
import { operatorOf, type TypeClass } from "../model.ts";
import { dataOperands, spellingOf } from "../outline.ts";
import type { Construct, DataOperand, OutlineDirective, Range } from "../outline.ts";
import type { ConstructContext } from "./context.ts";

type Context = Pick<ConstructContext, "conventions" | "diagnostics">;

const mapping: readonly ClauseName[] = ["copy", "copyin", "copyout", "create", "no_create", "present", "deviceptr"];
/** These need an address, and no size. */
const sizeless: readonly ClauseName[] = ["present", "deviceptr", "use_device", "no_create", "cache"];

const typeNouns: Readonly<Record<TypeClass, string>> = {
  integer: "an integer",
  real: "a real number",
  complex: "a complex number",
  logical: "a logical value",
  character: "text",
  pointer: "a pointer",
  array: "an array",
  composite: "a composite",
  procedure: "a procedure",
  unknown: "unknown",
};

const clauseRules: Partial<Record<ClauseName, (operand: DataOperand, context: Context) => void>> = {
  attach: checkAttachable,
  detach: checkAttachable,
  deviceptr(operand, context) {
    if (context.conventions.typedPointers) checkAttachable(operand, context);
  },
  reduction: checkReduction,
  cache({ span, reference: { form, indexable, scalars } }, { diagnostics }) {
    if (form === "element" || form === "section") return;
    const message = "'cache' takes array elements and sections";
    if (indexable || (form !== "common" && scalars.length === 1)) diagnostics.extension(span, message);
    else diagnostics.error("operand-form", span, message);
  },
  use_device({ span, reference }, { conventions, diagnostics }) {
    if (!reference.throughMember || conventions.membersAreVariables) return;
    diagnostics.extension(span, "'use_device' takes variables and arrays, not members");
  },
};

export function checkOperands({ directive }: Construct, context: Context): void {
  const { diagnostics } = context;
  const operands = dataOperands(directive);
  for (const operand of operands) {
    const { clause, span, reference } = operand;
    clauseRules[clause.name]?.(operand, context);
    const fault = reference.ranges.map(rangeFault).find(Boolean);
    if (fault) diagnostics.warning("section-out-of-bounds", span, fault);
    const [variable] = reference.variables;
    const needsSize = directive.name !== "declare" && !sizeless.includes(clause.name);
    if (needsSize && reference.form === "variable" && variable.assumedSize) {
      diagnostics.error("operand-form", span, `the size of '${variable.name}' is unknown; give a section of it`);
    }
  }
  checkConditions(directive, context);
  if (directive.name !== "declare") checkRepeats(operands, diagnostics);
}

function checkAttachable({ clause, span, reference }: DataOperand, { conventions, diagnostics }: Context): void {
  if (reference.attachable) return;
  const expected = conventions.typedPointers ? "a pointer" : "a pointer or an allocatable";
  diagnostics.error("operand-type", span, `an operand of '${clause.name}' must be ${expected}`);
}

function checkReduction({ clause, span, reference }: DataOperand, { conventions, diagnostics }: Context): void {
  const operator = operatorOf(clause);
  const unfit = reference.scalars.find(
    (type) => type !== "unknown" && !conventions.reductions[type]?.includes(operator),
  );
  if (reference.form === "common") {
    diagnostics.error("operand-form", span, "a common block cannot be reduced; name its variables");
  } else if (reference.variables[0].storage === "constant" && !reference.variables[0].pointer) {
    diagnostics.error("operand-form", span, "a constant cannot be reduced");
  } else if (unfit) {
    const message = `${typeNouns[unfit]} cannot be reduced by '${spellingOf(operator, conventions)}'`;
    diagnostics.error("operand-type", span, message);
  } else if (reference.throughMember && !conventions.membersAreVariables) {
    diagnostics.extension(span, "'reduction' takes variables, elements and sections, not members");
  }
}

function rangeFault({ lower, length, first, extent }: Range): string | undefined {
  if (length !== undefined && length < 0) return `this section has the negative length ${length}`;
  if (length === 0 || first === undefined) return undefined;
  if (lower !== undefined && lower < first) return `this section starts at ${lower}, but the array starts at ${first}`;
  if (extent === undefined) return undefined;
  const last = (lower ?? first) + (length ?? 1) - 1;
  if (last < first + extent) return undefined;
  const reach = lower === undefined || length === undefined ? `at least ${last}` : last;
  return `this section reaches index ${reach}, but the array ends at ${first + extent - 1}`;
}

function checkConditions({ clauses }: OutlineDirective, { conventions, diagnostics }: Context): void {
  for (const clause of clauses) {
    const { kind, span, operand } = clause.arguments.at(0) ?? {};
    if (kind !== "condition" || !span || !operand) continue;
    if (operand.type === "unknown" || conventions.conditions.includes(operand.type)) continue;
    const message = `the argument of '${clause.name}' must be a condition, not ${typeNouns[operand.type]}`;
    if (conventions.toleratedConditions.includes(operand.type)) diagnostics.extension(span, message);
    else diagnostics.error("operand-type", span, message);
  }
}

function checkRepeats(operands: readonly DataOperand[], diagnostics: Diagnostics): void {
  for (const belongs of [makesCopies, (name: ClauseName) => mapping.includes(name)]) {
    const firsts = new Map<unknown, DataOperand>();
    for (const operand of operands) {
      const { clause, span, reference } = operand;
      if (!belongs(clause.name)) continue;
      const key = reference.form === "variable" ? reference.variables[0] : spanText(span).replace(/\s/g, "");
      const first = firsts.get(key);
      if (!first) {
        firsts.set(key, operand);
        continue;
      }
      const same = first.clause.name === clause.name && first.clause.operator === clause.operator;
      const message = `'${decode(spanText(span))}' is already in a '${first.clause.name}' clause`;
      const notes = [{ span: first.span, message: "it first appears here" }];
      if (same || belongs !== makesCopies) diagnostics.extension(span, message, notes);
      else diagnostics.error("repeated-variable", span, message, notes);
    }
  }
}
