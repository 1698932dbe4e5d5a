/** Values of derived types. */
import { known } from "../../../source/invariant.ts";
import type { Span } from "../../../source/text.ts";
import { extendsType, SCALAR, wholeEntity } from "../../model/index.ts";
import type { Component, DataEntity, DerivedType, Expr, StructureValue } from "../../model/index.ts";
import { inContext, isBareNull, type Actual } from "../calls/arguments.ts";
import { constant, isFolded, withLength } from "../constants/index.ts";
import { completeBindings } from "../declarations/pending-bindings.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { assignedValue, pointerTarget } from "../statements/assignments.ts";
import { componentPath } from "./components.ts";

function nullFor(entity: Pick<DataEntity, "type" | "shape">, span: Span): Expr {
  return inContext({ kind: "null", type: { category: "any", polymorphic: false }, shape: SCALAR, span }, entity);
}

function componentsOf(derived: DerivedType): Component[] {
  if (derived.components.some(({ type }) => type.category === "procedure")) completeBindings(derived);
  return derived.components;
}

/** The components that a constructor lists: inherited ones in place of the parent component. */
function listedComponents({ parent, components }: DerivedType): Component[] {
  return parent ? [...listedComponents(parent), ...components.slice(1)] : components;
}

/** The default value of a variable or component, if any part of it has one. */
export function defaultValue(entity: DataEntity, span: Span): Expr | undefined {
  const { type, initial, allocatable, pointer } = entity;
  if (initial || pointer) return initial;
  if (allocatable) return nullFor(entity, span);
  if (type.category !== "derived") return undefined;
  const values = componentsOf(type.derived).map((component) => defaultValue(component, span));
  return values.some(Boolean) || values.length === 0 ? constant(type, values, span) : undefined;
}

function componentValue(component: Component, value: Expr, scope: Names): Expr {
  if (component.pointer) return pointerTarget(component, value, scope);
  if (component.allocatable && (isBareNull(value) || value.kind === "null")) return inContext(value, component);
  const converted = assignedValue(component, value, scope);
  return isFolded(converted) ? withLength(converted, component.type) : converted;
}

function isConstantValue(component: Component, value: Expr | undefined, scope: Names): boolean {
  if (!value || value.kind === "null") return true;
  if (component.pointer) return scope.analysis.constantWanted && !wholeEntity(value)?.pointer;
  return !component.allocatable && isFolded(value);
}

export function structureConstructor(derived: DerivedType, actuals: readonly Actual[], span: Span, scope: Names): Expr {
  const operands = actuals.map(({ value }) => value);
  if (derived.incomplete || operands.some(isUnknown)) return unknown(span, operands);
  componentsOf(derived);
  const given = new Map<Component, Expr>();
  let listed = listedComponents(derived);
  const first = actuals[0]?.keyword === undefined ? operands[0]?.type : undefined;
  if (
    first?.category === "derived" &&
    first.derived !== derived &&
    extendsType(derived, first.derived) &&
    listed[0]?.type.category !== "derived"
  ) {
    // A parent's whole value may come first.
    const parent = known(componentPath(derived, first.derived.name)?.at(-1), "a parent component");
    listed = [parent, ...listed.slice(listedComponents(first.derived).length)];
  }
  for (const [position, { keyword, value }] of actuals.entries()) {
    const component = keyword === undefined ? listed[position] : componentPath(derived, keyword)?.at(-1);
    if (!component) {
      return scope.fault(
        value.span,
        `the type '${derived.name}' has ${keyword ? `no component '${keyword}'` : `only ${listed.length} component(s)`}`,
      );
    }
    if (given.has(component)) return scope.fault(value.span, `the component '${component.name}' is given twice`);
    given.set(component, componentValue(component, value, scope));
  }

  function build(of: DerivedType): Expr {
    const values: StructureValue = componentsOf(of).map((component) => {
      if (given.has(component)) return given.get(component);
      if (component.index === 0 && of.parent) return build(of.parent);
      const value = component.pointer ? (component.initial ?? nullFor(component, span)) : defaultValue(component, span);
      return value ?? scope.fault(span, `the component '${component.name}' of '${derived.name}' is given no value`);
    });
    if (values.some(isUnknown)) return unknown(span, operands);
    const type = { category: "derived", derived: of, polymorphic: false } as const;
    const fixed = of.components.every(
      (component, index) =>
        (!given.has(component) && !(index === 0 && of.parent)) || isConstantValue(component, values[index], scope),
    );
    return fixed ? constant(type, values, span) : { kind: "structure", type, shape: SCALAR, span, values };
  }
  return build(derived);
}
