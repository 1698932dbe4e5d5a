/** Derived type definitions, and enumerations. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { INTEGER, SCALAR, UNKNOWN } from "../../model/index.ts";
import type { Component, DerivedType, Expr, Type } from "../../model/index.ts";
import type { Line } from "../../syntax/lines.ts";
import type { Item } from "../../syntax/units.ts";
import { noteBindings, passPosition, withBindings } from "./bindings.ts";
import { integer } from "../constants/index.ts";
import { componentPath } from "../expressions/designators.ts";
import { addDeclaration, newDraft, readAttribute, type Draft } from "./drafts.ts";
import { declaredType, describeEntity, initialValue, procedureType, requireFixedSize } from "./entities.ts";
import { constantInteger, eagerExpression } from "../expressions/index.ts";
import { newVariable, once, unknown, type Names } from "../scope.ts";
import { findType } from "./type-specs.ts";

/** The types whose components are being read. */
const open = new WeakSet<DerivedType>();

export function addComponent(
  owner: DerivedType,
  name: string,
  span: Component["span"],
  type: Type,
  isPrivate: boolean,
): Component {
  const component: Component = {
    kind: "component",
    name,
    span,
    scope: owner.scope,
    owner,
    index: owner.components.length,
    type,
    form: "scalar",
    bounds: [],
    shape: SCALAR,
    allocatable: false,
    pointer: false,
    contiguous: false,
    private: isPrivate,
  };
  owner.components.push(component);
  return component;
}

function defineComponent(derived: DerivedType, draft: Draft, privateByDefault: boolean, scope: Names): void {
  const { name, span, attributes, initializer } = draft;
  if (componentPath(derived, name))
    return void scope.fault(span, `'${derived.name}' already has a component '${name}'`, "redeclared");
  const list = attributes.get("procedure");
  const isPrivate = attributes.has("private") || (privateByDefault && !attributes.has("public"));
  const component = addComponent(
    derived,
    name,
    span,
    list ? { category: "procedure" } : declaredType(draft, scope)!,
    isPrivate,
  );
  describeEntity(component, draft, scope);
  const initialize = (): void =>
    void (component.initial = initializer && initialValue(component, initializerValue(initializer, scope), scope));
  if (list) {
    // The interface may have arguments of this very type.
    return withBindings(derived, () => {
      const type = (component.type = procedureType(list, scope));
      component.pass = passPosition(attributes, type.signature, span, scope);
      initialize();
    });
  }
  const { type } = component;
  if (type.category === "derived" && open.has(type.derived) && !component.pointer && !component.allocatable) {
    component.type = scope.fault(
      span,
      `the type '${type.derived.name}' cannot contain itself, except through a pointer or an allocatable`,
    ).type;
  }
  requireFixedSize(component, scope);
  initialize();
}

/** A component may be initialized in the old style, `/value/`. */
function initializerValue(node: SyntaxNode, scope: Names): Expr {
  if (node.role !== "values") return eagerExpression(node, scope);
  const [value, more] = node.children;
  return more || value.kind === "repeated"
    ? scope.unsupported(node, "a list of values for a component")
    : eagerExpression(value, scope);
}

function extend(derived: DerivedType, list: SyntaxNode, scope: Names): void {
  const name = list.first;
  const parent = name && findType(name, scope);
  let ancestor = parent;
  while (ancestor && ancestor !== derived) ancestor = ancestor.parent;
  if (ancestor) scope.fault(list, `the type '${derived.name}' cannot extend itself`);
  if (!parent || ancestor) return void (derived.incomplete = true);
  derived.parent = parent;
  derived.incomplete ||= parent.incomplete;
  addComponent(derived, name.text, name, { category: "derived", derived: parent, polymorphic: false }, false);
}

export function defineType({ node, members = [] }: Item, scope: Names): void {
  const span = node.field("name")!;
  const attributes = new Map(node.fields("attribute").map(readAttribute));
  const lines = members as readonly Line[];
  const derived: DerivedType = scope.define({
    kind: "type",
    name: span.text,
    span,
    scope,
    components: [],
    bindings: [],
    generics: new Map(),
    finals: [],
    sequence: lines.some(({ kind }) => kind === "sequence"),
    bindC: attributes.has("bind"),
    abstract: attributes.has("abstract"),
    incomplete: lines.some(({ kind }) => kind === "error"),
  });
  scope.types.push(derived);
  if (node.field("parameters")) {
    derived.incomplete = true;
    return void scope.unsupported(span, "a parameterized derived type");
  }
  const contains = lines.findIndex(({ kind }) => kind === "contains");
  noteBindings(derived, contains < 0 ? [] : lines.slice(contains + 1), scope);
  if (attributes.has("extends")) extend(derived, attributes.get("extends")!, scope);
  open.add(derived);
  let privateByDefault = false;
  for (const line of contains < 0 ? lines : lines.slice(0, contains)) {
    if (line.kind === "declaration" || line.kind === "procedure") {
      const drafts: Draft[] = [];
      addDeclaration(line.node, (name) => drafts[drafts.push(newDraft(name.text, name)) - 1], scope);
      for (const draft of drafts) defineComponent(derived, draft, privateByDefault, scope);
    } else if (line.node.text === "private") {
      privateByDefault = true;
    } else if (line.kind !== "sequence" && line.kind !== "error") {
      scope.fault(line.node, "this cannot stand among a type's components", "syntax");
    }
  }
  open.delete(derived);
}

/** Declares the named constants of an enumeration. Each without a value is one more than the one before. */
export function declareEnumerators({ node: heading, members = [] }: Item, scope: Names): void {
  if (scope.analysis.context.options.shortEnums && !scope.lazy)
    scope.unsupported(heading, "under -fshort-enums, an 'enum'");
  let next = (): number | undefined => 0;
  for (const { kind, node } of members as readonly Line[]) {
    if (kind !== "enumerator" && kind !== "error") scope.fault(node, "expected 'enumerator'", "syntax");
    for (const entity of kind === "enumerator" ? node.fields("entity") : []) {
      const [name, given, implied] = [entity.first!, entity.field("initial"), next];
      const value = once(() => (given ? constantInteger(given, scope) : implied()));
      next = () => (value() === undefined ? undefined : value()! + 1);
      scope.declare(name.text, () => {
        const symbol = scope.define(
          newVariable(name.text, name, scope, value() === undefined ? UNKNOWN : INTEGER, "constant"),
        );
        symbol.initial = value() === undefined ? unknown(name) : integer(value()!, name);
      });
    }
  }
}
