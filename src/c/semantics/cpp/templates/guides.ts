/** Deduces a class template's arguments from an initializer (C++17 16.3.1.8). */
import type { Span } from "../../../../source/text.ts";
import { qualify, referent, unknownType, type Type } from "../../../model/types.ts";
import type { Operand } from "../../expressions/operands.ts";
import { quoted, type Sema } from "../../sema.ts";
import { defineInstance, instantiateType, newInstance, recordIn } from "./class-templates.ts";
import { Deduction } from "./deduction.ts";
import { asInstance, dependentOf, flattened } from "./dependent.ts";
import { about, type ClassTemplate, type FunctionTemplate, type Signature } from "../entities.ts";
import { instanceForCall } from "./function-templates.ts";
import { initializeObject, type Initializer } from "../overloading/initialization.ts";
import { bestOf, isUnknown, viableFunctions } from "../overloading/overloads.ts";
import { apart, quietly, tentatively } from "../state.ts";
import { completeArguments, placeholders } from "./template-arguments.ts";

const patterns = new WeakMap<ClassTemplate, Signature[]>();

/** The signatures of the constructors that are not templates themselves, in terms of the class's parameters. */
function constructorPatterns(sema: Sema, template: ClassTemplate): Signature[] {
  if (!patterns.has(template) && recordIn(template.source.node).field("body")) {
    const own = placeholders(template.source);
    const info = newInstance(sema, template, own);
    apart(sema, template.home, () => quietly(sema, () => defineInstance(sema, info, template.source, own)));
    patterns.set(
      template,
      info.constructors.flatMap((one) => (one.kind === "function" ? [about(one).signature] : [])),
    );
  }
  return patterns.get(template) ?? [];
}

function byGuides(sema: Sema, template: ClassTemplate, given: readonly Operand[], span: Span): Type | undefined {
  const { name, home } = template;
  const guides = template.guides.map((source): FunctionTemplate => ({
    kind: "function-template",
    name,
    span,
    home,
    source,
    declarations: [source],
    instances: new Map(),
    routines: [],
  }));
  const instances = guides.flatMap((guide) => instanceForCall(sema, guide, undefined, given, span) ?? []);
  return bestOf(sema, viableFunctions(sema, instances, given, span))?.symbol.type.result;
}

function byConstructors(
  sema: Sema,
  template: ClassTemplate,
  signatures: readonly Signature[],
  given: readonly Operand[],
  initializer: Initializer,
  span: Span,
): Type[] {
  const found = signatures.flatMap(({ parameters, required }) => {
    const deduction = new Deduction(template.source.parameters);
    if (given.length < required || given.length > parameters.length || !deduction.matchCall(sema, parameters, given))
      return [];
    const type = tentatively(sema, () => {
      const complete = completeArguments(sema, template.declarations, deduction.found, span);
      const instance = complete && instantiateType(sema, template, flattened(complete), span);
      return instance && initializeObject(sema, instance, initializer, span) && instance;
    });
    return type ? [type] : [];
  });
  return [...new Set(found)];
}

/** Any type but a bare class template's name is left as it is. */
export function withDeducedArguments(sema: Sema, named: Type, initializer: Initializer | undefined, span: Span): Type {
  const dependent = dependentOf(named);
  if (dependent?.form !== "deduced") return named;
  const { template } = dependent;
  const { operands = [] } = initializer ?? {};
  if (operands.some(isUnknown)) return unknownType;
  const braces = initializer?.style !== "parentheses" && operands[0]?.kind === "braces" ? operands[0] : undefined;
  const given = braces?.items.map((item) => item.value) ?? operands;
  const templateOf = (type: Type): { name: string } | undefined => {
    const instance = asInstance(referent(type))?.template;
    return instance?.kind === "template" ? instance.template : undefined;
  };
  if (given.length === 1 && "type" in given[0] && templateOf(given[0].type) === template)
    return qualify(given[0].type.unqualified, named.qualifiers);

  const signatures = constructorPatterns(sema, template);
  const whole = initializer ?? { style: "parentheses", operands };
  const listing = signatures.filter(
    ({ parameters: [first] }) => first && templateOf(first)?.name === "initializer_list",
  );
  const listed = braces ? byConstructors(sema, template, listing, [braces], whole, span) : [];
  const guided = listed.length === 0 && byGuides(sema, template, given, span);
  const found = guided
    ? [guided]
    : listed.length > 0
      ? listed
      : byConstructors(sema, template, signatures, given, whole, span);
  if (found.length === 1) return qualify(found[0], named.qualifiers);
  return sema.unsupported(span, `deducing the arguments of ${quoted(template.name)} from this initializer`).type;
}
