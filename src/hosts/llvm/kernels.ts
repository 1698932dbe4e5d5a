/** Kernels as functions of the LLVM dialect. */
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { Type } from "../../ir/entity.ts";
import { nameOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { ComplexType, i64, index } from "../../ir/types.ts";
import { DESCRIBED, DESCRIBED_VALUE } from "../../source/debug.ts";
import { known } from "../../source/invariant.ts";
import type { KernelHost, Passing } from "../kernels.ts";

/** Describes how to pass a value that LLVM's own loads and stores accept, whatever the host. */
export function plainPassing(value: Value): Passing | undefined {
  const type = value.type === index ? i64 : value.type;
  if (type.is(ComplexType) || !llvm.layoutOf(type)) return undefined;
  const as = (builder: Builder, given: Value, wanted: Type): Value =>
    given.type === wanted ? given : new Integers(builder, wanted).of(given);
  return {
    size: llvm.sizeOf(type),
    pack: ({ builder }, addr) => void builder.create(llvm.StoreOp, { value: as(builder, value, type), addr }),
    unpack: ({ builder }, addr) => as(builder, builder.value(llvm.LoadOp, { addr }, type), value.type),
  };
}

export const llvmKernels: KernelHost = {
  symbolOps: [llvm.FuncOp, llvm.GlobalOp],
  moduleAttributes: [],
  passing: plainPassing,
  describe(_, input, { isAddress, storage }) {
    const mark = storage?.attributes?.get(DESCRIBED);
    if (mark) input.definingOp?.setAttribute(isAddress ? DESCRIBED : DESCRIBED_VALUE, mark);
  },
  fromPointer: (_, pointer) => pointer,
  storedType(op) {
    if (op.is(llvm.GlobalOp)) return op.fields.global_type;
    if (!op.is(llvm.AllocaOp)) return undefined;
    const count = op.fields.arraySize.constant;
    if (count === undefined) return undefined;
    return count === 1n ? op.fields.elem_type : llvm.arrayType(Number(count), op.fields.elem_type);
  },
  bytesOf: (builder, alloca) =>
    alloca.is(llvm.AllocaOp)
      ? new Integers(builder).multiply(alloca.fields.arraySize, llvm.sizeOf(alloca.fields.elem_type))
      : undefined,
  sizeOf: llvm.sizeOf,
  addressOf: (builder, symbol) =>
    builder.value(llvm.AddressOfOp, { global_name: known(nameOf(symbol), "the name of a symbol") }),
  createKernel(builder, sym_name, build) {
    const kernel = builder.create(llvm.FuncOp, {
      sym_name,
      function_type: llvm.functionType(llvm.voidType, [llvm.ptr]),
    });
    if (!build) return kernel;
    builder.fill(kernel.regions[0], [llvm.ptr], ([argument]) => {
      build(argument);
      builder.create(llvm.ReturnOp, {});
    });
    return kernel;
  },
  callKernel(builder, kernel, argument) {
    llvm.call(builder, known(nameOf(kernel), "the name of a kernel"), functionTypeOf(kernel), [argument]);
  },
  setLinkage(symbol, linkage) {
    symbol.set({ linkage, comdat: undefined });
    if (linkage !== "weak" || !symbol.is(llvm.GlobalOp) || symbol.body || symbol.fields.value) return;
    const builder = new Builder(symbol.regions[0].append(), undefined, symbol.location);
    builder.create(llvm.ReturnOp, { arg: builder.value(llvm.ZeroOp, {}, symbol.fields.global_type) });
  },
};

/** The type of a function, in any dialect. */
export function functionTypeOf({ fields }: Operation): Type {
  if (fields.function_type instanceof Type) return fields.function_type;
  throw new Error("a symbol was taken for a function");
}
