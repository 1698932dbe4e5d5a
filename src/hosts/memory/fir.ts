/** FIR's variables as raw memory. A descriptor's first word is the address of its data. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { nameOf } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, DYNAMIC, FunctionType, i1, i64, i8 } from "../../ir/types.ts";
import { layoutOf } from "../fir/layout.ts";
import { declarationOf, isOptional } from "../fir/storage.ts";
import { plainPassing } from "./llvm.ts";
import type { Builders, KernelHost, Memory, Passing } from "./memory.ts";

const WORD = 8;

const toPointer = (builder: Builder, address: Value): Value => fir.convert(builder, address, llvm.ptr);
const isDescribed = ({ type }: Value): boolean => fir.isBox(type) || fir.isBoxAddress(type);
const descriptorType = ({ type }: Value): Type => (fir.isBox(type) ? type : fir.unwrap(type));

/** What `make` gives, unless the variable is an absent argument. */
function unlessAbsent(builder: Builder, present: Value | undefined, make: () => Value): Value {
  return present ? fir.choose(builder, present, make, (type) => builder.value(fir.AbsentOp, {}, type)) : make();
}

function presenceOf(builder: Builder, val: Value, declared = val): Value | undefined {
  return isOptional(declared) ? builder.value(fir.IsPresentOp, { val }) : undefined;
}

function copyDescriptor(builder: Builder, variable: Value, to: Value): Value {
  fir.store(builder, fir.isBox(variable.type) ? variable : fir.load(builder, variable), to);
  return to;
}

function elementSize(builder: Builder, variable: Value): Term {
  const element = fir.elementType(variable.type);
  if (!fir.hasDynamicLength(element)) return layoutOf(element).size;
  const [length] = (declarationOf(variable)?.fields.typeparams as readonly Value[] | undefined) ?? [];
  return length ? new Integers(builder).multiply(length, element.as(fir.CharacterType)!.kind) : 0;
}

function isPointerValue({ type }: Pick<Value, "type">): boolean {
  return fir.isBox(type) && fir.unwrap(type).is(fir.PointerType);
}

export const firMemory: Memory = {
  toPointer,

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
      return { origin: toPointer(builder, variable), elementSize: elementSize(builder, variable), extents };
    }
    const copy = stack.value(fir.AllocaOp, { in_type: descriptorType(variable) });
    const made = unlessAbsent(builder, presenceOf(builder, variable), () => copyDescriptor(builder, variable, copy));
    const holder = fir.isBox(variable.type) ? undefined : toPointer(builder, variable);
    return { descriptor: toPointer(builder, made), holder };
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

  isUnaliased(address) {
    const flags = declarationOf(address)?.fields.fortran_attrs as readonly string[] | undefined;
    const holdsPointer = fir.isBoxAddress(address.type) && isPointerValue({ type: fir.unwrap(address.type) });
    return !isPointerValue(address) && !holdsPointer && !flags?.includes("target") && !flags?.includes("pointer");
  },

  isPointerValue,
};

/** A descriptor is copied, since a kernel cannot reach the host's. A word after it says whether it is present. */
function descriptorPassing(value: Value, source: Value): Passing {
  const type = descriptorType(value);
  const { size } = layoutOf(type);
  const flagIn = (builder: Builder, slot: Value): Value => llvm.gep(builder, slot, i8, [size]);
  return {
    size: size + WORD,
    pack({ builder }: Builders, slot) {
      const present = presenceOf(builder, value, source);
      const copy = (): void => void copyDescriptor(builder, value, fir.convert(builder, slot, fir.ref(type)));
      if (!present) return copy();
      builder.create(llvm.StoreOp, { value: present, addr: flagIn(builder, slot) });
      fir.buildIf(builder, present, copy);
    },
    unpack({ builder, stack }, slot) {
      const present = isOptional(source) ? builder.value(llvm.LoadOp, { addr: flagIn(builder, slot) }, i1) : undefined;
      return unlessAbsent(builder, present, () => {
        const descriptor = fir.load(builder, fir.convert(builder, slot, fir.ref(type)));
        if (fir.isBox(value.type)) return descriptor;
        const local = copyDescriptor(builder, descriptor, stack.value(fir.AllocaOp, { in_type: type }));
        return fir.convert(builder, local, value.type);
      });
    },
  };
}

export const firKernels: KernelHost = {
  passing(value, source) {
    const { type } = value;
    if (isDescribed(value)) return descriptorPassing(value, source);
    if (fir.isAddress(type)) {
      return {
        size: WORD,
        pack: ({ builder }, addr) => void builder.create(llvm.StoreOp, { value: toPointer(builder, value), addr }),
        unpack: ({ builder }, addr) => fir.convert(builder, builder.value(llvm.LoadOp, { addr }, llvm.ptr), type),
      };
    }
    if (!type.is(fir.LogicalType) && !type.is(ComplexType) && !type.is(fir.BoxCharType)) return plainPassing(value);
    return {
      size: layoutOf(type).size,
      pack: ({ builder }, slot) => fir.store(builder, value, fir.convert(builder, slot, fir.ref(type))),
      unpack: ({ builder }, slot) => fir.load(builder, fir.convert(builder, slot, fir.ref(type))),
    };
  },
  fromPointer: fir.convert,
  storedType(op) {
    if (op.is(fir.GlobalOp)) return op.fields.type;
    return op.is(fir.AllocaOp) && op.uses.length === 0 ? op.fields.in_type : undefined;
  },
  sizeOf: (type) => layoutOf(type).size,
  addressOf(builder, op) {
    const type = op.is(fir.GlobalOp) ? fir.ref(op.fields.type) : (op.fields.function_type as Type);
    const address = builder.value(fir.AddrOfOp, { symbol: nameOf(op)! }, type);
    return toPointer(builder, op.has("function") ? fir.convert(builder, address, i64) : address);
  },
  createKernel(builder, sym_name, build) {
    const function_type = FunctionType.get({ inputs: [llvm.ptr], results: [] });
    const kernel = builder.create(func.FuncOp, {
      sym_name,
      function_type,
      sym_visibility: build ? undefined : "private",
    });
    if (!build) return kernel;
    builder.fill(kernel.regions[0], [llvm.ptr], ([argument]) => {
      build(argument);
      builder.create(func.ReturnOp, {});
    });
    return kernel;
  },
  callKernel: (builder, kernel, argument) =>
    void builder.create(fir.CallOp, { callee: nameOf(kernel), args: [argument] }),
  setLinkage(symbol, linkage) {
    if (symbol.is(fir.GlobalOp)) symbol.set({ linkName: linkage === "external" ? undefined : linkage });
    if (symbol.is(func.FuncOp) && (symbol.body || linkage === "extern_weak"))
      symbol.setAttribute("llvm.linkage", llvm.LinkageAttr.get(linkage));
  },
};
