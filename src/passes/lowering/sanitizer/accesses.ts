/** Puts a call of the sanitizer beside each read and write of memory that may be mapped or shared. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf, type KernelHost } from "../../../hosts/index.ts";
import { isConstantGlobal } from "../../../hosts/symbols.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { operandIn } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { DYNAMIC, pointee } from "../../../ir/types.ts";
import type { Symbols } from "../../analysis/callees.ts";
import {
  addressedSymbol,
  enclosingValues,
  isDescriptorAddress,
  isVariable,
  viewsOf,
} from "../../analysis/variables.ts";
import { isAtomic } from "../device/atomics.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { anchorOf, isPlainLocal } from "./locals.ts";
import { placeFlags, type Places } from "./places.ts";

export interface SanitizerTools {
  readonly host: KernelHost;
  readonly runtime: Runtime;
  readonly symbols: Symbols;
  readonly places: Places;
}

/** One use of memory by an op. Without a size, it is of the whole variable. */
export interface MemoryUse {
  readonly address: Value;
  readonly writes: boolean;
  readonly size?: Term;
  readonly flags?: number;
}

/** Of a descriptor, only the address of its data is checked. */
const ADDRESS_BYTES = 8;

/** The type that a load, a store or an atomic op moves, where its address does not say. */
function movedType(op: Operation): Type | undefined {
  if (op.is(acc.AtomicReadOp)) return op.fields.element_type;
  if (op.is(acc.AtomicUpdateOp)) return op.body.arguments[0].type;
  if (op.is(llvm.AtomicRmwOp) || op.is(llvm.CmpXchgOp)) return op.fields.val.type;
  return operandIn(op, "stored")?.type ?? op.result?.type;
}

export class Accesses {
  private readonly plain = new Map<Value, boolean>();

  constructor(
    private readonly tools: SanitizerTools,
    private readonly isOnDevice: boolean,
  ) {}

  /** What an op that is no call reads and writes. */
  usesOf(op: Operation): MemoryUse[] {
    if (op.has("readsOperands")) {
      const mayRead = !op.has("terminator") && !op.has("temporary");
      return mayRead ? op.operands.filter(isVariable).map((address) => ({ address, writes: false })) : [];
    }
    const [read, written] = [operandIn(op, "reads"), operandIn(op, "writes")];
    if (!read && !written) return [];
    const isBulk = op.is(llvm.MemcpyOp) || op.is(llvm.MemmoveOp) || op.is(llvm.MemsetOp);
    const isOrdered = isAtomic(op) || op.definition.meaning.isVolatile?.(op.fields) === true || read === written;
    const inCombination = op.closest((outer) => outer.is(acc.ReductionCombineOp)) !== undefined;
    const use = (address: Value | undefined, writes: boolean): MemoryUse[] => {
      if (!address || !isVariable(address)) return [];
      const type = address.type === llvm.ptr && !isBulk ? movedType(op) : undefined;
      const size = isBulk ? op.fields.len : type && this.tools.host.sizeOf(type);
      const isAggregate = isBulk || type?.is(llvm.StructType) === true;
      const isShared = isOrdered && !(op.is(acc.AtomicReadOp) && writes);
      return [
        {
          address,
          writes,
          size,
          flags: (isShared || inCombination ? placeFlags.atomic : 0) | (isAggregate ? placeFlags.aggregate : 0),
        },
      ];
    };
    return [...use(read, false), ...use(written, true)];
  }

  /** Whether the sanitizer may have cells for the memory. */
  isTracked(address: Value): boolean {
    const root = enclosingValues(address).at(-1)!;
    const maker = root.definingOp;
    const global = this.tools.symbols.get(addressedSymbol(maker) ?? "");
    if (global) return !isConstantGlobal(global);
    if (maker?.is(acc.ReductionInitOp)) return false;
    if (!maker?.has("alloca")) return true;
    if (!this.plain.has(root)) this.plain.set(root, isPlainLocal(root));
    return !this.plain.get(root) || isDescriptorAddress(root) || (this.isOnDevice && !isScalar(root, this.tools.host));
  }

  check(op: Operation, { address, writes, size, flags = 0 }: MemoryUse): void {
    if (!memoryOf(address) || !this.isTracked(address)) return;
    const movesDescriptor =
      isDescriptorAddress(address) && (op.is(fir.LoadOp) || op.is(fir.StoreOp) || op.is(fir.SaveResultOp));
    if (movesDescriptor && !this.isComponentOnDevice(address)) return;
    const { runtime, places } = this.tools;
    // An assignment on the host may allocate what it writes.
    const builder = writes && !this.isOnDevice ? Builder.after(anchorOf(op)) : Builder.before(anchorOf(op));
    builder.location = op.location;
    const element = places.elementOf(address, op.location);
    const isOfGlobal = addressedSymbol(enclosingValues(address).at(-1)!.definingOp) !== undefined;
    const isRecord = places.isFortran && fir.elementType(address.type).is(fir.RecordType) && !movesDescriptor;
    const allFlags = flags | (isOfGlobal ? placeFlags.ofGlobal : 0) | (isRecord ? placeFlags.aggregate : 0);
    const memory = memoryOf(address)!;
    const bytes = movesDescriptor ? ADDRESS_BYTES : (size ?? fixedSize(address, this.tools.host));
    if (bytes !== undefined) {
      const hook = `__acc_${this.isOnDevice ? "device" : "host"}_${writes ? "write" : "read"}` as const;
      const given = [places.text(builder, element, allFlags), memory.toPointer(builder, address), bytes];
      runtime.call(builder, hook, [...given, ...places.words(builder, element)]);
      return;
    }
    const footprint = memory.measure({ builder, stack: stackOf(op) }, address, address.type);
    if (!("descriptor" in footprint)) return;
    const text = places.text(builder, { ...element, subscripts: [] }, allFlags);
    runtime.call(builder, "__acc_check_described", [text, footprint.descriptor, Number(writes)]);
  }

  /** Any other descriptor is the kernel's own copy, or the host's, whose changes reach the device by attachment. */
  private isComponentOnDevice(address: Value): boolean {
    return this.isOnDevice && viewsOf(address).at(-1)!.definingOp?.definition.roles.partOf !== undefined;
  }
}

export function isScalar({ definingOp }: Value, host: KernelHost): boolean {
  const type = host.storedType(definingOp!);
  return (
    type !== undefined &&
    [llvm.ArrayType, llvm.StructType, fir.SequenceType, fir.RecordType, fir.CharacterType].every(
      (kind) => type.kind !== kind,
    )
  );
}

/** The bytes at one of FIR's addresses, if its type says. */
function fixedSize({ type }: Value, host: KernelHost): number | undefined {
  const held = pointee(type);
  if (!held || fir.isBox(held) || fir.hasDynamicLength(fir.elementType(held))) return undefined;
  return fir.shapeOf(held)?.includes(DYNAMIC) === false ? host.sizeOf(held) : undefined;
}
