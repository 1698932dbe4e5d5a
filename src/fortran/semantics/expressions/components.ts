/** References to the components of structures, and to the parts and type parameters of intrinsic types. */
import { suggestion } from "../../../source/spelling.ts";
import type { Span } from "../../../source/text.ts";
import { valueType, type Component, type ComponentRef, type DerivedType, type Expr } from "../../model/index.ts";
import { unknown, type Names } from "../scope.ts";
import { describeValue, intrinsicOf } from "./index.ts";

/** The component of this name, after the parent components that lead to it. */
export function componentPath(derived: DerivedType, name: string): Component[] | undefined {
  const own = derived.components.find((component) => component.name === name);
  if (own) return [own];
  const inherited = derived.parent && componentPath(derived.parent, name);
  return inherited && [derived.components[0], ...inherited];
}

export function componentRef(base: Expr, component: Component, span: Span): ComponentRef {
  const shape = base.shape.length > 0 ? base.shape : component.shape;
  return { kind: "component", type: valueType(component.type), shape, span, base, component };
}

function isWithin(scope: Names | undefined, ancestor: object): boolean {
  return scope !== undefined && (scope === ancestor || isWithin(scope.parent, ancestor));
}

/** Resolves `base%name`. */
export function member(base: Expr, name: string, span: Span, scope: Names): Expr {
  const { type, shape } = base;
  if (type.category === "unknown") return unknown(span, [base]);
  if (type.category === "complex" && (name === "re" || name === "im")) {
    return { kind: "complex-part", type: { category: "real", kind: type.kind }, shape, span, base, part: name };
  }
  if (type.category !== "derived") {
    if (name === "kind" || (name === "len" && type.category === "character"))
      return intrinsicOf(name, [base], span, scope);
    return scope.fault(span, `${describeValue(base)} has no components`);
  }
  const { derived } = type;
  const path = componentPath(derived, name);
  if (!path) {
    if (derived.incomplete) return unknown(span, [base]);
    const hint = suggestion(
      name,
      derived.components.map((each) => each.name),
    );
    return scope.fault(span, `the type '${derived.name}' has no component '${name}'${hint}`, "undeclared");
  }
  const last = path[path.length - 1];
  if (last.private && !isWithin(scope, last.scope))
    scope.fault(span, `the component '${name}' is private to '${last.scope.name}'`);
  if (shape.length > 0 && (last.pointer || last.allocatable)) {
    return scope.fault(span, `the pointer or allocatable component '${name}' cannot be taken from a whole array`);
  }
  return path.reduce<Expr>((object, component) => componentRef(object, component, span), base);
}
