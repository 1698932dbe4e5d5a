/** Kernels as functions of FIR. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { nameOf } from "../../ir/module.ts";
import type { Value } from "../../ir/operation.ts";
import { ComplexType, DYNAMIC, FunctionType, i1, i64, i8, pointee } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { sourceName } from "../../source/source-names.ts";
import { encode } from "../../source/text.ts";
import type { InputSource, KernelHost, Passing } from "../kernels.ts";
import { functionTypeOf, llvmKernels, plainPassing } from "../llvm/kernels.ts";
import type { Builders } from "../memory.ts";
import { layoutOf } from "./layout.ts";
import { copyDescriptor, descriptorType, isDescribed, presenceOf, toPointer, unlessAbsent } from "./memory.ts";
import { declarationOf, isOptional, isTarget } from "./storage.ts";
import { characterOf, rankedShape } from "./types.ts";

const WORD = 8;

/** Flang's back end takes it that no pointer leads to an allocatable that is not declared a target. A component may be one. */
function withTarget(builder: Builder, memref: Value, source: Value): Value {
  const isAllocatable = pointee(memref.type)?.as(fir.BoxType)?.element.is(fir.HeapType);
  if (!isAllocatable || (declarationOf(source) && !isTarget(source))) return memref;
  return builder.value(hlfir.DeclareOp, { memref, uniq_name: "_QFEshared", fortran_attrs: ["allocatable", "target"] });
}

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
        return withTarget(builder, fir.convert(builder, local, value.type), source);
      });
    },
  };
}

/** Flang describes each variable that is declared under a procedure's name. An array of run-time size has been declared already. */
function describeInput(builder: Builder, input: Value, { isAddress, chain }: InputSource): void {
  const declared = chain.map(({ definingOp }) => definingOp).find((op) => op?.is(hlfir.DeclareOp));
  if (!declared?.is(hlfir.DeclareOp) || isOptional(declared.result)) return;
  const { uniq_name: original, fortran_attrs, shape: originalShape } = declared.fields;
  const uniq_name = `_QFkernelE${encode(sourceName(original))}`;
  const type = pointee(input.type);
  if (!isAddress) {
    if (fir.isBox(input.type) || fir.isAddress(input.type)) return;
    const memref = builder.value(fir.AllocaOp, { in_type: input.type });
    fir.store(builder, input, memref);
    return void builder.create(hlfir.DeclareOp, { memref, uniq_name });
  }
  if (fir.isBoxAddress(input.type) || (fir.isBox(input.type) && !fir.isAddress(declared.fields.memref.type)))
    return void builder.create(hlfir.DeclareOp, { memref: input, uniq_name, fortran_attrs });
  const sizes = originalShape?.definingOp?.operands ?? [];
  if (!type || fir.hasDynamicLength(fir.elementType(type)) || fir.elementType(type).is(fir.CharacterType)) return;
  if (sizes.some(({ constant }) => constant === undefined)) return;
  const cloner = new Cloner();
  for (const value of originalShape ? [...new Set(sizes), originalShape] : [])
    builder.insert(cloner.op(known(value.definingOp, "the op of a constant shape")));
  builder.create(hlfir.DeclareOp, { memref: input, shape: originalShape && cloner.lookup(originalShape), uniq_name });
}

export const firKernels: KernelHost = {
  symbolOps: [func.FuncOp, fir.GlobalOp, fir.TypeInfoOp],
  moduleAttributes: ["fir.defaultkind", "fir.kindmap"],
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
  describe: describeInput,
  fromPointer: fir.convert,
  storedType(op) {
    if (op.is(fir.GlobalOp)) return op.fields.type;
    return op.is(fir.AllocaOp) && op.uses.length === 0 ? op.fields.in_type : undefined;
  },
  bytesOf(builder, alloca) {
    if (!alloca.is(fir.AllocaOp) && !alloca.is(fir.AllocMemOp)) return llvmKernels.bytesOf(builder, alloca);
    const type = alloca.fields.in_type;
    const element = fir.elementType(type);
    const size = fir.hasDynamicLength(element) ? characterOf(element).kind : layoutOf(element).size;
    const math = new Integers(builder);
    const factors = [...rankedShape(type).filter((extent) => extent !== DYNAMIC), ...alloca.operands];
    return factors.reduce<Value>((bytes, factor) => math.multiply(bytes, factor), math.of(size));
  },
  sizeOf: (type) => layoutOf(type).size,
  addressOf(builder, op) {
    const type = op.is(fir.GlobalOp) ? fir.ref(op.fields.type) : functionTypeOf(op);
    const address = builder.value(fir.AddrOfOp, { symbol: known(nameOf(op), "the name of a symbol") }, type);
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
