/** Type-bound procedures. They are resolved after their type, since their dummy arguments have that type. */
import type { Span } from "../../../source/text.ts";
import { hasExplicitInterface, type DerivedType, type ExplicitProcedure, type Signature } from "../../model/index.ts";
import type { Line } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { namesake } from "../calls/procedures.ts";
import { genericName } from "../expressions/operators.ts";
import { undeclared } from "../lookup.ts";
import type { Names } from "../scope.ts";
import { readAttribute } from "./drafts.ts";
import { dummyNames } from "./headings.ts";
import { completeBindings, delayBindings } from "./pending-bindings.ts";

export function noteBindings(derived: DerivedType, lines: readonly Line[], scope: Names): void {
  delayBindings(derived, () => defineBindings(derived, lines, scope));
  scope.analysis.deferred.push(() => completeBindings(derived));
}

/** The position of the dummy argument that receives the object, given the attributes `pass` and `nopass`. */
export function passPosition(
  attributes: ReadonlyMap<string, ast.AnyNode>,
  signature: Signature | undefined,
  span: Span,
  scope: Names,
): number | undefined {
  if (attributes.has("nopass") || !signature) return undefined;
  const list = attributes.get("pass");
  const names = dummyNames(signature);
  const position = list?.kind === "arguments" && list.first ? names.indexOf(list.first.text) : 0;
  if (position >= 0 && position < names.length) return position;
  scope.fault(span, "this procedure has no dummy argument to receive the object; does it need 'nopass'?");
  return undefined;
}

function findProcedure(name: ast.AnyNode, derived: DerivedType, scope: Names): ExplicitProcedure | undefined {
  const found =
    scope.find(name.text) ?? undeclared(name.text, name, scope, `the procedure '${name.text}' is not declared`);
  const symbol = found.kind === "generic" ? (scope.own(name.text) ?? namesake(found)) : found;
  if (symbol?.kind === "procedure" && hasExplicitInterface(symbol)) return symbol;
  if (found.kind !== "unknown") scope.fault(name, `'${name.text}' is not a procedure with an explicit interface`);
  derived.incomplete = true;
  return undefined;
}

function addSpecifics(derived: DerivedType, node: ast.Procedure, privateByDefault: boolean, scope: Names): void {
  const attributes = new Map(node.fields("attribute").map(readAttribute));
  for (const entity of node.fields("entity")) {
    const span = entity.field("name");
    const procedure = findProcedure(node.field("interface")?.first ?? entity.field("target") ?? span, derived, scope);
    if (!procedure) continue;
    const inherited = derived.bindings.findIndex(
      ({ name, private: hidden, owner }) => name === span.text && (!hidden || owner.scope === scope),
    );
    if (derived.bindings[inherited]?.owner === derived)
      scope.fault(span, `'${derived.name}' already has a binding '${span.text}'`, "redeclared");
    const overridden = derived.bindings[inherited]?.procedure.type.signature;
    if (overridden && dummyNames(overridden).length !== dummyNames(procedure.type.signature).length) {
      scope.fault(span, `'${span.text}' must have as many dummy arguments as the binding that it overrides`);
    }
    derived.bindings[inherited < 0 ? derived.bindings.length : inherited] = {
      name: span.text,
      span,
      owner: derived,
      procedure,
      pass: passPosition(attributes, procedure.type.signature, span, scope),
      deferred: attributes.has("deferred"),
      nonOverridable: attributes.has("non_overridable"),
      private: attributes.has("private") || (privateByDefault && !attributes.has("public")),
    };
  }
}

function defineBindings(derived: DerivedType, lines: readonly Line[], scope: Names): void {
  const { parent, generics } = derived;
  if (parent) {
    completeBindings(parent);
    derived.incomplete ||= parent.incomplete;
    derived.bindings = [...parent.bindings];
    for (const [name, specifics] of parent.generics) generics.set(name, specifics);
  }
  const privateByDefault = lines.some(({ node }) => node.text === "private");
  for (const { kind, node } of lines) {
    if (kind === "procedure") addSpecifics(derived, node, privateByDefault, scope);
    else if (kind === "final")
      derived.finals.push(...node.children.flatMap((name) => findProcedure(name, derived, scope) ?? []));
    else if (kind !== "generic" && kind !== "error" && node.text !== "private")
      scope.fault(node, "expected a binding", "syntax");
  }
  // New bindings are sorted by name, as in Flang, since the objects that it compiles depend on that order.
  const added = derived.bindings.splice(parent?.bindings.length ?? 0);
  derived.bindings.push(...added.sort((a, b) => (a.name < b.name ? -1 : 1)));
  for (const { node } of lines.filter((line) => line.kind === "generic")) {
    const name = genericName(node.field("name"));
    for (const specific of node.fields("specific")) {
      const bound = derived.bindings.some((binding) => binding.name === specific.text);
      if (bound) generics.set(name, [...(generics.get(name) ?? []), specific.text]);
      else if (!derived.incomplete)
        scope.fault(specific, `'${derived.name}' has no binding '${specific.text}'`, "undeclared");
    }
  }
  const missing =
    derived.abstract || derived.incomplete ? undefined : derived.bindings.find(({ deferred }) => deferred);
  if (missing)
    scope.fault(
      derived.span,
      `'${derived.name}' is not abstract, so it must override the deferred binding '${missing.name}'`,
    );
}
