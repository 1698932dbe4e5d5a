/**
 * Gives a Fortran kernel each of its arrays as an address and 32-bit strides, which the host works out from the descriptor. That
 * is so for the descriptors of components too, which the kernel would otherwise load, and keep in registers.
 *
 *     %e = hlfir.designate %box (%i, %j)      ->     %e = llvm.getelementptr %origin[%i + %j * %stride]
 *
 * It is right only if the first stride is one element and the offsets fit. So the kernel is also kept as it was, and the host chooses.
 */
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { layoutOf } from "../../../hosts/fir/layout.ts";
import { copyDescriptor, toPointer } from "../../../hosts/fir/memory.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i32, i64, i8 } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { Interned } from "../../../source/maps.ts";
import type { Effects } from "../../analysis/effects.ts";
import { isDescriptorAddress, onlyRead } from "../../analysis/variables.ts";
import { opsWithin } from "../../rewrite.ts";
import { storeWord, wordAt } from "../data/operands.ts";
import { HostValues, type Kernel } from "../device/host-values.ts";
import { GENERAL } from "../device/outline.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { parameterFor } from "./plan.ts";
import { keepGeneralVersion } from "./versions.ts";

type Designate = OpOf<typeof hlfir.DesignateOp>;

/** The host's values for one array. */
interface Flat {
  /** The address of a copy of its descriptor. */
  readonly descriptor: Value;
  readonly origin: Value;
  /** The strides in elements, from the second dimension on. */
  readonly strides: readonly Value[];
}

/** Whether an op does nothing but subscript an array that has a descriptor. */
function subscriptsBox(op: Operation | undefined): op is Designate {
  if (!op?.is(hlfir.DesignateOp)) return false;
  const { memref, component, indices, substring, complex_part } = op.fields;
  const isPlain = component === undefined && complex_part === undefined && substring.length === 0;
  return isPlain && indices.length > 0 && memref.type.is(fir.BoxType) && !fir.hasDynamicLength(memref.type);
}

/** Returns the op that subscripts the whole array, followed by each op that subscripts the section before it. */
function chainTo(element: Designate): Designate[] {
  const section = element.fields.memref.definingOp;
  return subscriptsBox(section) ? [...chainTo(section), element] : [element];
}

/** Returns the address that an explicit-shape array was declared at. */
function declaredAddress({ definingOp: op }: Value): Value | undefined {
  return op?.is(hlfir.DeclareOp) && fir.isAddress(op.fields.memref.type) ? op.fields.memref : undefined;
}

function isWorthFlattening(element: Designate, array: Value): boolean {
  const type = fir.elementType(array.type);
  const hasConstantShape = declaredAddress(array) !== undefined && !fir.hasDynamicSize(array.type);
  return element.result.type === fir.ref(type) && layoutOf(type).size > 0 && !hasConstantShape;
}

export class Flattening {
  /** The parameter through which each element will be reached. */
  readonly standIns = new Map<Operation, Value>();
  /** The parameters that the host checks to be disjoint, where the language does not promise it. */
  readonly apart: readonly Value[];
  /** A copy of the original kernel, if the host has to choose between the two. */
  readonly general: Kernel | undefined;
  private readonly builder: Builder;
  private readonly arrays = new Map<Designate, Flat>();
  private readonly inquiries = new Map<Value, Value>();
  private readonly conditions: Value[] = [];

  /** Emits the host's part of the transformation. */
  constructor(
    private readonly kernel: Kernel,
    memory: Effects,
    private readonly runtime: Runtime,
    keepsPointers: boolean,
  ) {
    this.builder = Builder.before(kernel);
    const values = new HostValues(kernel, this.builder, { runtime, keepsPointers });
    const flats = new Interned((array: Value) => this.flatten(array));
    for (const element of kernel.collect(hlfir.DesignateOp).filter(subscriptsBox)) {
      const array = chainTo(element)[0].fields.memref;
      const onHost = isWorthFlattening(element, array) ? values.of(array, "described") : undefined;
      if (onHost) this.arrays.set(element, flats.of(onHost));
    }
    for (const result of kernel.collect(fir.BoxDimsOp).flatMap(({ results }) => results)) {
      const onHost = result.firstUse && values.of(result, "described");
      if (onHost) this.inquiries.set(result, onHost);
    }
    const checked = this.checkApart(memory);
    this.conditions.push(...values.conditions);
    this.general = this.conditions.length > 0 ? keepGeneralVersion(kernel, this.conditions) : undefined;
    this.general?.setAttribute(GENERAL, unit);
    for (const [element, { origin }] of this.arrays) this.standIns.set(element.untyped, parameterFor(kernel, origin));
    this.apart = checked.map(({ origin }) => parameterFor(kernel, origin));
  }

  /**
   * Emits the host's check that arrays are disjoint, and returns them. It skips a kernel with one store, where no
   * access could be reordered.
   */
  private checkApart(memory: Effects): Flat[] {
    const exposed = [...this.arrays].filter(([{ result }]) => memory.origins.of(result).reach !== "sealed");
    const stores = exposed.filter(([{ result }]) => !onlyRead(result.uses));
    const written = new Set(stores.map(([, flat]) => flat));
    const all = [...new Set([...written, ...exposed.map(([, flat]) => flat)])];
    const hasPointer = exposed.some(([{ result }]) => memory.origins.of(result).reach !== "object");
    if (stores.length < 2 || all.length < 2 || !hasPointer) return [];
    const { builder, runtime } = this;
    const words = llvm.alloca(stackOf(this.kernel), llvm.arrayType(all.length, llvm.ptr));
    all.forEach(({ descriptor }, at) => storeWord(builder, words, at, descriptor));
    const answer = runtime.call(builder, "__acc_are_disjoint", [words, written.size, all.length]);
    this.conditions.push(new Integers(builder).compare("ne", answer, 0));
    return all;
  }

  /** Rewrites the kernel's code. */
  rewrite(): void {
    for (const [result, onHost] of this.inquiries) result.replaceUsesWith(parameterFor(this.kernel, onHost));
    for (const [element, flat] of this.arrays) element.replaceWith([this.addressOf(element, flat)]);
    const ops = opsWithin(this.kernel);
    for (const op of ops.reverse()) if (isUnusedDescription(op)) op.erase();
  }

  private flatten(array: Value): Flat {
    const { builder, runtime } = this;
    const stack = stackOf(this.kernel);
    const rank = known(fir.shapeOf(array.type), "the rank of a subscripted array").length;
    const descriptor = toPointer(
      builder,
      copyDescriptor(builder, array, stack.value(fir.AllocaOp, { in_type: array.type })),
    );
    const words = llvm.alloca(stack, llvm.arrayType(rank, i64));
    const { size } = layoutOf(fir.elementType(array.type));
    const fits = runtime.call(builder, "__acc_flatten", [descriptor, words, rank, size]);
    const isContiguous = fir.unwrap(array.type).is(fir.HeapType) || declaredAddress(array) !== undefined;
    if (rank > 1 || !isContiguous) this.conditions.push(new Integers(builder).compare("ne", fits, 0));
    const strideAt = (position: number): Value =>
      new Integers(builder, i32).of(builder.value(llvm.LoadOp, { addr: wordAt(builder, words, position) }, i64));
    const strides = Array.from({ length: rank - 1 }, (_, at) => strideAt(at + 1));
    return { descriptor, origin: builder.value(llvm.LoadOp, { addr: words }, llvm.ptr), strides };
  }

  /**
   * Emits an element's address. Subscripts within their bounds cannot overflow, and `nsw` lets LLVM make `a(i + 1)` a
   * constant offset from `a(i)`.
   */
  private addressOf(element: Designate, { origin, strides }: Flat): Value {
    const builder = Builder.before(element);
    const type = strides.length > 0 ? i32 : i64;
    const narrow = (number: Value): Value => fir.convert(builder, number, type);
    const add = (lhs: Value, rhs: Value): Value => builder.value(arith.AddIOp, { lhs, rhs, overflowFlags: ["nsw"] });
    const multiply = (lhs: Value, rhs: Value): Value =>
      builder.value(arith.MulIOp, { lhs, rhs, overflowFlags: ["nsw"] });
    const subscripts = chainTo(element).reduceRight((inner: Value[], { fields }) => {
      const indices = fields.indices.map(narrow);
      let next = 0;
      return fields.is_triplet.map((isTriplet) => {
        const [first, , step] = indices.splice(0, isTriplet ? 3 : 1);
        if (!isTriplet) return first;
        const position = add(inner[next++], arith.integerConstant(builder, -1, type));
        return add(first, multiply(position, step));
      });
    }, []);
    const terms = strides.map((stride, at) => multiply(subscripts[at + 1], parameterFor(this.kernel, stride)));
    const offset = fir.convert(builder, [...terms.reverse(), subscripts[0]].reduce(add), i64);
    const unitType = llvm.arrayType(layoutOf(fir.unwrap(element.result.type)).size, i8);
    return fir.convert(
      builder,
      llvm.gep(builder, parameterFor(this.kernel, origin), unitType, [offset]),
      element.result.type,
    );
  }
}

/** Whether an op only computes descriptors or addresses, and its results are now unused. */
function isUnusedDescription(op: Operation): boolean {
  if (op.regions.length > 0 || op.resultCount === 0 || op.results.some(({ firstUse }) => firstUse)) return false;
  const address = loadedAddress(op);
  return address ? isDescriptorAddress(address) : op.has("pure") || op.is(hlfir.DeclareOp) || op.is(fir.ReboxOp);
}
