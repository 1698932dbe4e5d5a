/** FIR's variables as raw memory. A descriptor's first word is the address of its data. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { isInteger } from "../../ir/meaning.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, DYNAMIC, FloatType, i8 } from "../../ir/types.ts";
import type { Memory } from "../memory.ts";
import { forEachAllocated, hasAllocatables, ifAllocated, isAllocatable, isCopyable } from "./components.ts";
import { layoutOf } from "./layout.ts";
import { movesInto, movesOf, moveThrough } from "./moves.ts";
import { declarationOf, isOptional } from "./storage.ts";
import { characterOf } from "./types.ts";

export const toPointer = (builder: Builder, address: Value): Value => fir.convert(builder, address, llvm.ptr);
export const isDescribed = ({ type }: Value): boolean => fir.isBox(type) || fir.isBoxAddress(type);
export const descriptorType = ({ type }: Value): Type => (fir.isBox(type) ? type : fir.unwrap(type));

/** What `make` gives, unless the variable is an absent argument. */
export function unlessAbsent(builder: Builder, present: Value | undefined, make: () => Value): Value {
  return present ? fir.choose(builder, present, make, (type) => builder.value(fir.AbsentOp, {}, type)) : make();
}

export function presenceOf(builder: Builder, val: Value, declared = val): Value | undefined {
  return isOptional(declared) ? builder.value(fir.IsPresentOp, { val }) : undefined;
}

export function copyDescriptor(builder: Builder, variable: Value, to: Value): Value {
  fir.store(builder, fir.isBox(variable.type) ? variable : fir.load(builder, variable), to);
  return to;
}

function elementSize(builder: Builder, variable: Value): Term {
  const element = fir.elementType(variable.type);
  if (!fir.hasDynamicLength(element)) return layoutOf(element).size;
  const [length] = declarationOf(variable)?.fields.typeparams ?? [];
  return length ? new Integers(builder).multiply(length, characterOf(element).kind) : 0;
}

function isPointerValue({ type }: Pick<Value, "type">): boolean {
  return fir.isBox(type) && fir.unwrap(type).is(fir.PointerType);
}

const isEquivalenced = ({ type }: Value): boolean => type.is(fir.PointerType);

export const firMemory: Memory = {
  toPointer,
  movesInto,
  movesOf,
  moveThrough,

  originOf(builder, variable) {
    if (!isDescribed(variable)) return toPointer(builder, variable);
    const val = fir.isBox(variable.type) ? variable : fir.load(builder, variable);
    return toPointer(builder, builder.value(fir.BoxAddrOp, { val }));
  },

  relocate({ builder, stack }, variable, origin) {
    if (!isDescribed(variable)) return fir.convert(builder, origin, variable.type);
    const copy = stack.value(fir.AllocaOp, { in_type: descriptorType(variable) });
    return unlessAbsent(builder, presenceOf(builder, variable), () => {
      builder.create(llvm.StoreOp, {
        value: origin,
        addr: toPointer(builder, copyDescriptor(builder, variable, copy)),
      });
      return fir.isBox(variable.type) ? fir.load(builder, copy) : fir.convert(builder, copy, variable.type);
    });
  },

  measure({ builder, stack }, variable) {
    if (!isDescribed(variable)) {
      const extents = (fir.shapeOf(variable.type) ?? []).map((extent) => (extent === DYNAMIC ? undefined : extent));
      const hasMembers = fir.elementType(variable.type).is(fir.RecordType);
      return { origin: toPointer(builder, variable), elementSize: elementSize(builder, variable), hasMembers, extents };
    }
    const copy = stack.value(fir.AllocaOp, { in_type: descriptorType(variable) });
    const made = unlessAbsent(builder, presenceOf(builder, variable), () => copyDescriptor(builder, variable, copy));
    const holder = fir.isBox(variable.type) ? undefined : toPointer(builder, variable);
    return { descriptor: toPointer(builder, made), holder };
  },

  isAllocatable: ({ type }) => fir.isBoxAddress(type) && isAllocatable(fir.unwrap(type)),
  componentsOf(variable) {
    if (
      !hasAllocatables(variable.type) ||
      !isCopyable(isDescribed(variable) ? descriptorType(variable) : variable.type)
    )
      return undefined;
    return (builder, section, visit) => {
      const inData = (data: Value): void => forEachAllocated(builder, data, section, visit);
      const emit = (): void =>
        fir.isBoxAddress(variable.type) ? ifAllocated(builder, [variable], ([box]) => inData(box)) : inData(variable);
      const present = presenceOf(builder, variable);
      return present ? fir.buildIf(builder, present, emit) : emit();
    };
  },
  mayBeAbsent: isOptional,

  /** An explicit-shape array's descriptor hides that it is contiguous. */
  redeclare(builder, variable, copy) {
    const declared = variable.definingOp;
    if (!declared?.is(hlfir.DeclareOp) || !fir.isBox(copy.type) || isOptional(variable)) return undefined;
    const { memref, shape, typeparams, uniq_name, fortran_attrs } = declared.fields;
    if (!fir.isAddress(memref.type) || variable !== declared.result) return undefined;
    const data = fir.convert(builder, builder.value(fir.BoxAddrOp, { val: copy }), memref.type);
    return builder.value(hlfir.DeclareOp, { memref: data, shape, typeparams, uniq_name, fortran_attrs });
  },

  ownName: ({ definingOp: op }) =>
    op?.is(hlfir.DeclareOp) && !isEquivalenced(op.fields.memref) ? op.fields.uniq_name : undefined,
  isUnaliased(address) {
    if (isEquivalenced(address)) return false;
    const flags = declarationOf(address)?.fields.fortran_attrs;
    const holdsPointer = fir.isBoxAddress(address.type) && isPointerValue({ type: fir.unwrap(address.type) });
    return !isPointerValue(address) && !holdsPointer && !flags?.includes("target") && !flags?.includes("pointer");
  },

  isPointerValue,

  /** Data of an intrinsic type is never a descriptor. */
  typeClassOf(op, { type }) {
    if (fir.isBoxAddress(type)) return op.is(fir.LoadOp) ? "descriptor" : undefined;
    const element = fir.elementType(type);
    const isNumber = isInteger(element) || element.is(FloatType) || element.is(ComplexType);
    return isNumber && element !== i8 ? "number" : undefined;
  },
};
