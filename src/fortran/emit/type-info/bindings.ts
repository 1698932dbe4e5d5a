/** What the runtime must do for a derived type, and the procedures that it calls to do it. */
import * as model from "../../model/index.ts";

/** The generics of defined input and output, in the order in which the runtime numbers them. */
export const DEFINED_IO = ["read(formatted)", "read(unformatted)", "write(formatted)", "write(unformatted)"];

/** The runtime's numbers for special procedures. A final subroutine's is `final` plus its rank. */
const SPECIAL = { assignment: 1, elementalAssignment: 2, io: 3, elementalFinal: 7, assumedRankFinal: 8, final: 9 };

export interface Special {
  readonly which: number;
  readonly procedure: model.Procedure;
  /** A bit for each of the first two arguments that is passed by descriptor. */
  readonly descriptors: number;
  /** Its position among the bindings, from 1, or 0 if it is not one. */
  readonly binding: number;
  /** Whether a final subroutine needs its argument contiguous. */
  readonly contiguous: boolean;
}

function hasDescriptor({ type, form }: model.Variable): boolean {
  return model.isPolymorphic(type) || form === "assumed-shape" || form === "assumed-rank";
}

function finalOf(procedure: model.ExplicitProcedure): Special {
  const { dummies, elemental } = procedure.type.signature;
  const [object] = dummies;
  const ranked = object.form === "assumed-rank" ? SPECIAL.assumedRankFinal : SPECIAL.final + object.shape.length;
  const which = elemental ? SPECIAL.elementalFinal : ranked;
  const contiguous = object.contiguous || object.form === "explicit" || object.form === "assumed-size";
  return { which, procedure, descriptors: Number(hasDescriptor(object)), binding: 0, contiguous };
}

function boundTo(
  derived: model.DerivedType,
  generic: string,
): { procedure: model.ExplicitProcedure; binding: number }[] {
  return (derived.generics.get(generic) ?? []).flatMap((name) => {
    const at = derived.bindings.findIndex((binding) => binding.name === name);
    return derived.bindings[at].deferred ? [] : { procedure: derived.bindings[at].procedure, binding: at + 1 };
  });
}

/** The defined assignments that assign a scalar of the type to another. */
function assignmentsOf(derived: model.DerivedType): Special[] {
  return boundTo(derived, "assignment(=)").flatMap(({ procedure, binding }) => {
    const { dummies, elemental } = procedure.type.signature;
    const suits = ({ type, form, pointer, allocatable }: model.Variable): boolean =>
      type.category === "derived" &&
      form === "scalar" &&
      !pointer &&
      !allocatable &&
      model.extendsType(derived, type.derived);
    if (!dummies.every(suits)) return [];
    const which = elemental ? SPECIAL.elementalAssignment : SPECIAL.assignment;
    const descriptors = Number(hasDescriptor(dummies[0])) + 2 * Number(hasDescriptor(dummies[1]));
    return { which, procedure, descriptors, binding, contiguous: false };
  });
}

/**
 * A type's special procedures, one for each number and in their order. If two have one number, the later binding is the
 * more specific.
 */
export function specialsOf(derived: model.DerivedType): Special[] {
  const io = DEFINED_IO.flatMap((generic, at) =>
    boundTo(derived, generic).map((bound) => ({ ...bound, which: SPECIAL.io + at, descriptors: 1, contiguous: false })),
  );
  const all = [...assignmentsOf(derived), ...io, ...derived.finals.map(finalOf)].sort((a, b) => a.binding - b.binding);
  return [...new Map(all.map((special) => [special.which, special])).values()].sort((a, b) => a.which - b.which);
}

/**
 * Whether a type, or the type of a component that it owns, passes a test. A polymorphic component may have any type, so
 * it passes.
 */
function anywhere(
  derived: model.DerivedType,
  test: (type: model.DerivedType) => boolean,
  seen = new Set([derived]),
): boolean {
  return (
    test(derived) ||
    derived.components.some(({ type, pointer }) => {
      if (pointer) return false;
      if (model.isPolymorphic(type)) return true;
      return (
        type.category === "derived" && !seen.has(type.derived) && anywhere(type.derived, test, seen.add(type.derived))
      );
    })
  );
}

export function mayNeedFinalization(derived: model.DerivedType): boolean {
  return anywhere(derived, ({ finals }) => finals.length > 0);
}

export function mayHaveDefinedAssignment(derived: model.DerivedType): boolean {
  return anywhere(derived, (type) => assignmentsOf(type).length > 0);
}

export function needsDestruction(derived: model.DerivedType): boolean {
  return mayNeedFinalization(derived) || model.hasComponent(derived, ({ allocatable }) => allocatable);
}
