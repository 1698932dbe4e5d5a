/** Private copies of Fortran variables: those at an address, those in a descriptor, and allocatables and pointers. */
import { integerConstant } from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { Value } from "../../ir/operation.ts";
import { DYNAMIC, i32, i64, i8, TupleType } from "../../ir/types.ts";
import type { Storage } from "../host.ts";
import type { Section } from "../memory.ts";
import {
  allocateComponents,
  copyData,
  forEachLeaf,
  freeComponents,
  hasAllocatables,
  ifAllocated,
  isCopyable,
} from "./components.ts";
import { describeLike, firstElement, free, reserve, sectionOf } from "./data.ts";
import { layoutOf } from "./layout.ts";
import { mangle } from "./names.ts";
import { scalarOf } from "./scalars.ts";

/** A larger copy goes on the heap: a GPU thread's whole stack is at most twice this. */
const LARGEST_ON_STACK = 256 * 1024;

/** How one form of variable holds its data. */
interface Form {
  allocate(builder: Builder, original: Value, section: Section): Value;
  /** Runs `emit` on the variables' data, if the first has any. */
  open(builder: Builder, variables: readonly Value[], emit: (data: readonly Value[]) => void): void;
  release?(builder: Builder, copy: Value, section: Section): void;
}

const directly: Form["open"] = (_, variables, emit) => emit(variables);

function standIn(builder: Builder, original: Value, origin: Value): Value {
  return fir.isBox(original.type)
    ? describeLike(builder, original, origin)
    : fir.convert(builder, origin, original.type);
}

const onStack: Form = {
  allocate: (builder, original) =>
    standIn(builder, original, builder.value(fir.AllocaOp, { in_type: fir.dataType(original.type) })),
  open: directly,
};

const onHeap: Form = {
  allocate: (builder, original, section) => standIn(builder, original, reserve(builder, original, section).origin),
  open: directly,
  release: (builder, copy, section) => free(builder, section.length > 0 ? firstElement(builder, copy, section) : copy),
};

/**
 * The program may point a private pointer elsewhere, so the memory to free is noted after the descriptor, where the
 * program cannot see it. A whole allocatable needs no note: what it holds at the end is what is left to free.
 */
function throughDescriptor(noted: boolean): Form {
  const withNote = (variable: Value): Type => TupleType.get([fir.unwrap(variable.type), i64]);
  const noteOf = (builder: Builder, copy: Value): Value => {
    const ref = fir.convert(builder, copy, fir.ref(withNote(copy)));
    const coor = [integerConstant(builder, 1, i32)];
    return builder.value(fir.CoordinateOp, { ref, baseType: ref.type, coor }, fir.ref(i64));
  };
  return {
    allocate(builder, original, section) {
      const in_type = noted ? withNote(original) : fir.unwrap(original.type);
      const copy = fir.convert(builder, builder.value(fir.AllocaOp, { in_type }), original.type);
      fir.store(builder, fir.load(builder, original), copy);
      if (noted) fir.store(builder, fir.zero(builder, i64), noteOf(builder, copy));
      ifAllocated(builder, [original], ([model]) => {
        const { memory, origin } = reserve(builder, model, section);
        fir.store(builder, describeLike(builder, model, origin), copy);
        if (noted) fir.store(builder, fir.addressBits(builder, memory), noteOf(builder, copy));
      });
      return copy;
    },
    open: ifAllocated,
    release: (builder, copy) => free(builder, fir.load(builder, noted ? noteOf(builder, copy) : copy)),
  };
}

function formOf(type: Type, rank: number): Form | undefined {
  const shape = fir.shapeOf(type);
  if (!shape || (rank > 0 && rank !== shape.length)) return undefined;
  if (fir.isBoxAddress(type)) {
    const descriptor = fir.unwrap(type);
    if (!isCopyable(descriptor)) return undefined;
    return throughDescriptor(rank > 0 || !fir.unwrap(descriptor).is(fir.HeapType));
  }
  if (!isCopyable(type)) return undefined;
  if (!fir.hasDynamicSize(type) && layoutOf(fir.dataType(type)).size <= LARGEST_ON_STACK) return onStack;
  if (fir.isBox(type)) return onHeap;
  const open = rank > 0 ? shape.slice(0, -1) : shape;
  return open.includes(DYNAMIC) || fir.hasDynamicLength(type) ? undefined : onHeap;
}

/** The `hlfir.declare` or `fir.declare` that a value is a view of. */
export function declarationOf(variable: Value): OpOf<typeof hlfir.DeclareOp> | OpOf<typeof fir.DeclareOp> | undefined {
  let op = variable.definingOp;
  while (op?.definition.roles.viewOf && !("uniq_name" in op.fields)) {
    const viewed = op.fields[op.definition.roles.viewOf];
    op = viewed instanceof Value ? viewed.definingOp : undefined;
  }
  if (op?.is(hlfir.DeclareOp)) return op;
  return op?.is(fir.DeclareOp) ? op : undefined;
}

/**
 * This attribute marks the op that yields a part of a variable, if the part is absent where it must not be evaluated.
 */
export const MAY_BE_ABSENT = "acc.may_be_absent";

/** Whether a variable is a dummy argument that may be absent, or such a part. */
export function isOptional(variable: Value): boolean {
  if (variable.definingOp?.attributes?.has(MAY_BE_ABSENT)) return true;
  return declarationOf(variable)?.fields.fortran_attrs?.includes("optional") ?? false;
}

export function isTarget(variable: Value): boolean {
  return declarationOf(variable)?.fields.fortran_attrs?.includes("target") ?? false;
}

/** Flang's back end takes it that a target never overlaps what is not declared one, so a recipe must say so of its copy too. */
function asTarget(builder: Builder, copy: Value): Value {
  const address = fir.isBox(copy.type) ? builder.value(fir.BoxAddrOp, { val: copy }) : copy;
  const memref = fir.convert(builder, address, fir.ref(i8));
  const declared = builder.value(hlfir.DeclareOp, { memref, uniq_name: "_QFEcopy", fortran_attrs: ["target"] });
  return standIn(builder, copy, declared);
}

/** The copy of an absent argument is absent. */
export function storageOf(variable: Value, rank: number): Storage | undefined {
  const { type } = variable;
  const form = formOf(type, rank);
  if (!form) return undefined;
  const optional = isOptional(variable);
  const present = (builder: Builder, val: Value): Value => builder.value(fir.IsPresentOp, { val });
  const ifPresent = (builder: Builder, val: Value, emit: () => void): void =>
    optional ? fir.buildIf(builder, present(builder, val), emit) : emit();
  const withData = (builder: Builder, variables: readonly Value[], emit: (data: readonly Value[]) => void): void =>
    ifPresent(builder, variables[0], () => form.open(builder, variables, emit));
  const deep = hasAllocatables(type);
  const target = isTarget(variable);

  const storage: Storage = {
    name: `${optional ? "optional_" : ""}${target ? "target_" : ""}${rank > 0 ? "section_" : ""}${mangle(type)}`,
    allocate(builder, original, bounds) {
      const section = sectionOf(builder, bounds);
      const allocate = (): Value => {
        const memory = form.allocate(builder, original, section);
        return target ? asTarget(builder, memory) : memory;
      };
      const absent = (): Value => builder.value(fir.AbsentOp, {}, type);
      const copy = optional ? fir.choose(builder, present(builder, original), allocate, absent) : allocate();
      if (deep) withData(builder, [original, copy], ([from, to]) => allocateComponents(builder, from, to, section));
      return copy;
    },
    copy: (builder, from, to, bounds) =>
      withData(builder, [from, to], ([a, b]) => copyData(builder, a, b, sectionOf(builder, bounds))),
    forEachScalar: (builder, variables, bounds, visit) =>
      withData(builder, variables, (data) =>
        forEachLeaf(builder, data, sectionOf(builder, bounds), (addresses) =>
          visit(scalarOf(fir.unwrap(addresses[0].type)), addresses),
        ),
      ),
  };
  if (!deep && !form.release) return storage;
  return {
    ...storage,
    release(builder, copy, bounds) {
      const section = sectionOf(builder, bounds);
      if (deep) withData(builder, [copy], ([data]) => freeComponents(builder, data, section));
      if (form.release) ifPresent(builder, copy, () => form.release?.(builder, copy, section));
    },
  };
}
