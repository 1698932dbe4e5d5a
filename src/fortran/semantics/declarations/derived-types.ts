/** Derived type definitions, and enumerations. */
import { known } from "../../../source/invariant.ts";
import { INTEGER, SCALAR, UNKNOWN, type Component, type DerivedType, type Expr, type Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import type { Enumeration, TypeDefinition } from "../../syntax/units.ts";
import { integer } from "../constants/index.ts";
import { componentPath } from "../expressions/components.ts";
import { constantExpression, constantInteger } from "../expressions/index.ts";
import { newVariable, once, unknown, type Names } from "../scope.ts";
import { noteBindings, passPosition } from "./bindings.ts";
import { addDeclaration, newDraft, readAttribute, type Draft, type Drafts } from "./drafts.ts";
import { declaredType, describeEntity, initialValue, procedureType, requireFixedSize } from "./entities.ts";
import { delayUntilBindings } from "./pending-bindings.ts";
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
    list ? { category: "procedure" } : known(declaredType(draft, scope), "the type of a component"),
    isPrivate,
  );
  describeEntity(component, draft, scope);
  const initialize = (): void => {
    component.initial = initializer && initialValue(component, initializerValue(initializer, scope), scope);
  };
  if (list) {
    // The interface may have arguments of this very type.
    return delayUntilBindings(derived, () => {
      const type = procedureType(list, scope);
      component.type = type;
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
function initializerValue(node: ast.AnyNode, scope: Names): Expr {
  if (node.kind !== "data_values") return constantExpression(node, scope);
  const [value, more] = node.children;
  return more || value.kind === "repeated"
    ? scope.unsupported(node, "a list of values for a component")
    : constantExpression(value, scope);
}

function extend(derived: DerivedType, list: ast.Attribute | ast.Arguments | ast.Cosubscripts, scope: Names): void {
  const name = list.first;
  const parent = name && findType(name, scope);
  let ancestor = parent;
  while (ancestor && ancestor !== derived) ancestor = ancestor.parent;
  if (ancestor) scope.fault(list, `the type '${derived.name}' cannot extend itself`);
  if (!parent || ancestor) {
    derived.incomplete = true;
    return;
  }
  derived.parent = parent;
  derived.incomplete ||= parent.incomplete;
  addComponent(derived, name.text, name, { category: "derived", derived: parent, polymorphic: false }, false);
}

export function defineType({ node, members: lines }: TypeDefinition, scope: Names): void {
  const span = node.field("name");
  const attributes = new Map(node.fields("attribute").map(readAttribute));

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
  const parent = attributes.get("extends");
  if (parent) extend(derived, parent, scope);
  open.add(derived);
  let privateByDefault = false;
  for (const line of contains < 0 ? lines : lines.slice(0, contains)) {
    if (line.kind === "declaration" || line.kind === "procedure") {
      const drafts: Draft[] = [];
      const addDraft: Drafts = (name) => {
        const draft = newDraft(name.text, name);
        drafts.push(draft);
        return draft;
      };
      addDeclaration(line.node, addDraft, scope);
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
export function declareEnumerators({ node: heading, members }: Enumeration, scope: Names): void {
  if (scope.analysis.context.options.shortEnums && !scope.lazy)
    scope.unsupported(heading, "under -fshort-enums, an 'enum'");
  let next = (): number | undefined => 0;
  for (const { kind, node } of members) {
    if (kind !== "enumerator" && kind !== "error") scope.fault(node, "expected 'enumerator'", "syntax");
    for (const entity of kind === "enumerator" ? node.fields("entity") : []) {
      const [name, given, implied] = [entity.field("name"), entity.field("initial"), next];
      const value = once(() => (given ? constantInteger(given, scope) : implied()));
      next = () => {
        const previous = value();
        return previous === undefined ? undefined : previous + 1;
      };
      scope.declare(name.text, () => {
        const number = value();
        const symbol = scope.define(
          newVariable(name.text, name, scope, number === undefined ? UNKNOWN : INTEGER, "constant"),
        );
        symbol.initial = number === undefined ? unknown(name) : integer(number, name);
      });
    }
  }
}
