/** Inserts a call to the sanitizer next to each read and write of memory that may be mapped or shared. */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { ARGUMENT_COPY, RECORD_BYTES } from "../../../hosts/flat-storage.ts";
import { memoryOf, type KernelHost } from "../../../hosts/index.ts";
import { isConstantGlobal } from "../../../hosts/symbols.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { operandIn } from "../../../ir/meaning.ts";
import type { Operation, Use, Value } from "../../../ir/operation.ts";
import { int64 } from "../../../ir/properties.ts";
import { DYNAMIC, IntegerType, pointee, widthOf } from "../../../ir/types.ts";
import type { Symbols } from "../../analysis/callees.ts";
import {
  addressedSymbol,
  isDescriptorAddress,
  isVariable,
  outermostValue,
  viewedRoot,
} from "../../analysis/variables.ts";
import { isAtomic } from "../device/atomics.ts";
import type { Runtime } from "../runtime.ts";
import { describe, forEachComponent, withMask } from "./arrays.ts";
import { anchorOf, isPlainLocal } from "./locals.ts";
import { placeFlags, UNNAMED, type Element, type Places } from "./places.ts";

export interface SanitizerTools {
  readonly host: KernelHost;
  readonly runtime: Runtime;
  readonly symbols: Symbols;
  readonly places: Places;
}

/** One use of memory by an op. Without a size, it covers the whole variable. */
export interface MemoryUse {
  readonly address: Value;
  readonly writes: boolean;
  readonly size?: Term;
  readonly flags?: number;
  /** The mask that selects the elements that are read. */
  readonly mask?: Value;
}

/** The size of the part of a descriptor that is checked, which is only the address of its data. */
const ADDRESS_BYTES = 8;

/** Returns the type that a load, a store or an atomic op accesses, for an address whose own type does not say. */
function movedType(op: Operation): Type | undefined {
  if (op.is(acc.AtomicReadOp)) return op.fields.element_type;
  if (op.is(acc.AtomicUpdateOp)) return op.body.arguments[0].type;
  if (op.is(llvm.AtomicRmwOp) || op.is(llvm.CmpXchgOp)) return op.fields.val.type;
  return operandIn(op, "stored")?.type ?? op.result?.type;
}

/**
 * Returns the size of an access. An integer of odd width, such as three bytes of a record, accesses fewer bytes than
 * its padded size.
 */
function movedBytes(type: Type, host: KernelHost): number {
  return type.is(IntegerType) ? Math.ceil(widthOf(type) / 8) : host.sizeOf(type);
}

function fillsArgumentCopy(op: Operation): boolean {
  const target = operandIn(op, "writes") ?? operandIn(op.results.at(0)?.firstUse?.owner, "writes");
  return target !== undefined && outermostValue(target).definingOp?.attributes?.has(ARGUMENT_COPY) === true;
}

/**
 * Describes the read of an operand. An intrinsic function with a mask reads only the array elements that the mask
 * selects.
 */
function readOfOperand({ owner, field, value }: Use): MemoryUse {
  const mask = field === "array" ? owner.uses.find((use) => use.field === "mask")?.value : undefined;
  return { address: value, writes: false, mask };
}

export class Accesses {
  private readonly plain = new Map<Value, boolean>();

  constructor(
    private readonly tools: SanitizerTools,
    private readonly isOnDevice: boolean,
    private readonly updates: ReadonlySet<Operation>,
  ) {}

  /** Returns what an op other than a call reads and writes. */
  usesOf(op: Operation): MemoryUse[] {
    if (op.has("readsOperands")) {
      const mayRead = !op.has("terminator") && !op.has("temporary");
      return mayRead ? op.uses.filter(({ value }) => isVariable(value)).map(readOfOperand) : [];
    }
    const recordBytes = op.attributes?.get(RECORD_BYTES);
    if (recordBytes) {
      const size = int64.fromAttribute(recordBytes);
      return size ? [{ address: op.operands[0], writes: false, size, flags: placeFlags.aggregate }] : [];
    }
    const [read, written] = [operandIn(op, "reads"), operandIn(op, "writes")];
    if (!read && !written) return [];
    const isBulk = op.is(llvm.MemcpyOp) || op.is(llvm.MemmoveOp) || op.is(llvm.MemsetOp);
    const isOrdered = isAtomic(op) || op.definition.meaning.isVolatile?.(op.fields) === true || read === written;
    const inCombination = op.closest((outer) => outer.is(acc.ReductionCombineOp)) !== undefined;
    const use = (address: Value | undefined, writes: boolean): MemoryUse[] => {
      if (!address || !isVariable(address)) return [];
      const type = address.type === llvm.ptr && !isBulk ? movedType(op) : undefined;
      const size = isBulk ? op.fields.len : type && movedBytes(type, this.tools.host);
      const isAggregate = isBulk || type?.is(llvm.StructType) === true;
      const isShared = isOrdered && !(op.is(acc.AtomicReadOp) && writes);
      const ofOp =
        (isAggregate ? placeFlags.aggregate : 0) |
        (this.updates.has(op) ? placeFlags.update : 0) |
        (!writes && fillsArgumentCopy(op) ? placeFlags.mayBeUnused : 0);
      return [
        {
          address,
          writes,
          size,
          flags: (isShared || inCombination ? placeFlags.atomic : 0) | ofOp,
        },
      ];
    };
    return [...use(read, false), ...use(written, true)];
  }

  /** Whether the sanitizer may have shadow cells for the memory at an address. */
  isTracked(address: Value): boolean {
    const root = outermostValue(address);
    const maker = root.definingOp;
    const global = this.tools.symbols.get(addressedSymbol(maker) ?? "");
    if (global) return !isConstantGlobal(global);
    if (maker?.is(acc.ReductionInitOp)) return false;
    if (!maker?.has("alloca")) return true;
    if (!this.plain.has(root)) this.plain.set(root, isPlainLocal(root));
    return !this.plain.get(root) || isDescriptorAddress(root) || (this.isOnDevice && !isScalar(root, this.tools.host));
  }

  /** Emits the checks for all of an op's uses of memory. */
  check(op: Operation, uses: readonly MemoryUse[]): void {
    const [read, written] = uses;
    const isCopy = uses.length === 2 && !read.writes && written.writes && read.address !== written.address;
    if (this.isOnDevice && isCopy) this.carryUnwritten(op, read, written);
    for (const use of uses) this.checkUse(op, use);
  }

  private carryUnwritten(op: Operation, read: MemoryUse, written: MemoryUse): void {
    const { host, runtime } = this.tools;
    const isAggregate = ((read.flags ?? 0) & placeFlags.aggregate) !== 0 || this.isRecord(read.address);
    const [bytes, room] = [read, written].map(({ address, size }) => size ?? fixedSize(address, host));
    const isAlike = read.size !== undefined || bytes === room;
    if (!isAggregate || bytes === undefined || !isAlike || anchorOf(op) !== op || op.successors.length > 0) return;
    const builder = Builder.after(op);
    const addresses = [written, read].map(({ address }) => memoryOf(address)?.toPointer(builder, address));
    runtime.call(builder, "__acc_carry_unwritten", [...addresses, bytes]);
  }

  private isRecord({ type }: Value): boolean {
    return this.tools.places.isFortran && fir.elementType(type).is(fir.RecordType);
  }

  private checkUse(op: Operation, use: MemoryUse): void {
    const { address, writes } = use;
    const memory = memoryOf(address);
    if (!memory) return;
    const movesDescriptor =
      isDescriptorAddress(address) && (op.is(fir.LoadOp) || op.is(fir.StoreOp) || op.is(fir.SaveResultOp));
    // An assignment on the host may allocate what it writes.
    const builder = writes && !this.isOnDevice ? Builder.after(anchorOf(op)) : Builder.before(anchorOf(op));
    builder.location = op.location;
    if (op.is(hlfir.AssignOp) && !this.isOnDevice) this.checkComponents(builder, op, use);
    if (!this.isTracked(address) || (movesDescriptor && !this.isComponentOnDevice(address))) return;

    const { runtime, places, host } = this.tools;
    const element = places.elementOf(address, op.location);
    const isOfGlobal = addressedSymbol(outermostValue(address).definingOp) !== undefined;
    const isRecord = this.isRecord(address) && !movesDescriptor;
    const flags = (use.flags ?? 0) | (isOfGlobal ? placeFlags.ofGlobal : 0) | (isRecord ? placeFlags.aggregate : 0);
    const bytes = movesDescriptor ? ADDRESS_BYTES : (use.size ?? fixedSize(address, host));
    if (bytes === undefined || use.mask) return this.checkDescribed(builder, op, { ...use, flags }, element);
    const emit = (at: Builder): void => {
      const hook = `__acc_${this.isOnDevice ? "device" : "host"}_${writes ? "write" : "read"}` as const;
      const given = [places.text(at, element, flags), memory.toPointer(at, address), bytes];
      runtime.call(at, hook, [...given, ...places.words(at, element)]);
    };
    const choice = places.isFortran && !writes ? mergeOf(op) : undefined;
    if (!choice) return emit(builder);
    const chooser = Builder.before(choice.select);
    chooser.location = op.location;
    const arms = [(): void => emit(chooser), (): void => undefined];
    const [then, otherwise] = choice.isWhenTrue ? arms : arms.toReversed();
    fir.buildIf(chooser, choice.condition, then, otherwise);
  }

  private checkDescribed(builder: Builder, op: Operation, use: MemoryUse, element: Element): void {
    const { runtime, places, host } = this.tools;
    const { address, writes, flags, mask } = use;
    const canDescribe =
      fir.isBox(address.type) || isDescriptorAddress(address) || fixedSize(address, host) !== undefined;
    const array = canDescribe ? describe(builder, op, address) : undefined;
    if (!array) return;
    const text = places.text(builder, { ...element, subscripts: [] }, flags);
    if (mask)
      withMask(builder, op, mask, (chosen) => runtime.call(builder, "__acc_check_masked", [text, array, chosen]));
    else runtime.call(builder, "__acc_check_described", [text, array, Number(writes)]);
  }

  /** Checks the allocatable components of a structure, whose data an assignment copies too. */
  private checkComponents(builder: Builder, op: Operation, { address, writes }: MemoryUse): void {
    forEachComponent(builder, address, (component) => {
      const flags = this.isRecord(component) ? placeFlags.aggregate : 0;
      this.checkDescribed(builder, op, { address: component, writes, flags }, UNNAMED);
    });
  }

  /**
   * Whether device code accesses a component's descriptor. Any other descriptor is the kernel's own copy, or is the
   * host's and is updated by attachment.
   */
  private isComponentOnDevice(address: Value): boolean {
    return this.isOnDevice && viewedRoot(address).definingOp?.definition.roles.partOf !== undefined;
  }
}

/**
 * Finds the select that uses a load. Fortran's `merge` loads both of its values, but the program reads only the one
 * that is selected.
 */
function mergeOf(load: Operation): { select: Operation; condition: Value; isWhenTrue: boolean } | undefined {
  const [use, other] = load.is(fir.LoadOp) ? load.result.uses : [];
  const select = use?.owner;
  if (other || !select?.is(arith.SelectOp) || select.block !== load.block || anchorOf(load) !== load) return undefined;
  const [condition, whenTrue] = select.operands;
  for (let op = load.next; op && op !== select; op = op.next)
    if (!op.has("pure") && !op.is(fir.LoadOp)) return undefined;
  return condition === load.result ? undefined : { select, condition, isWhenTrue: whenTrue === load.result };
}

export function isScalar({ producer }: Value, host: KernelHost): boolean {
  const type = host.storedType(producer);
  return (
    type !== undefined &&
    [llvm.ArrayType, llvm.StructType, fir.SequenceType, fir.RecordType, fir.CharacterType].every(
      (kind) => type.kind !== kind,
    )
  );
}

/** Returns the size of the data at a FIR address, if its type gives one. */
function fixedSize({ type }: Value, host: KernelHost): number | undefined {
  const held = pointee(type);
  if (!held || fir.isBox(held) || fir.hasDynamicLength(fir.elementType(held))) return undefined;
  return fir.shapeOf(held)?.includes(DYNAMIC) === false ? host.sizeOf(held) : undefined;
}
