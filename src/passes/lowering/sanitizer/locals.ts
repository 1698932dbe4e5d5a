/** Tells the sanitizer when local and private variables begin and end. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { allocatesOnHeap, libraryCallee, type Symbols } from "../../analysis/callees.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import { rawPointer } from "../../host-access.ts";
import { keepDescription } from "../device/debugging.ts";
import { WORKER } from "../dimensions.ts";
import type { Runtime } from "../runtime.ts";
import type { SanitizerTools } from "./accesses.ts";
import { UNNAMED } from "./places.ts";

/** The levels of runtime/abi.h. */
export const levelCodes = { gang: 1, worker: 2, lane: 3 };

/** Returns the op next to which an op's instrumentation goes. Nothing may be inserted inside an atomic construct. */
export function anchorOf(op: Operation): Operation {
  const atomic =
    op.closest((outer) => outer.is(acc.AtomicCaptureOp)) ?? op.closest((outer) => outer.is(acc.AtomicUpdateOp));
  return atomic ?? op;
}

interface LocalUse {
  readonly op: Operation;
  readonly address: Value;
  readonly writes: boolean;
}

/** Returns the loads and stores of a local variable, or undefined if its address has any other use. */
export function plainUsesOf(variable: Value): LocalUse[] | undefined {
  const found: LocalUse[] = [];
  const addresses = new Set([variable]);
  for (const address of addresses) {
    for (const { owner, field } of address.uses) {
      const { viewOf, partOf, reads, writes } = owner.definition.roles;
      if (field === viewOf || field === partOf) owner.results.forEach((result) => addresses.add(result));
      else if (field === reads || field === writes) found.push({ op: owner, address, writes: field === writes });
      else if (!owner.has("inquiry")) return undefined;
    }
  }
  return found;
}

export function isPlainLocal(variable: Value): boolean {
  return plainUsesOf(variable) !== undefined;
}

/** Returns the name of a local variable, which may be recorded on a view of it. */
function nameOfLocal(variable: Value, { places }: SanitizerTools): string {
  const views = variable.users.filter(({ definition }) => definition.roles.viewOf).map(({ result }) => result);
  return (
    [variable, ...views].map((each) => places.elementOf(each, variable.producer.location).name).find(Boolean) ?? ""
  );
}

/**
 * Tracks whether a plain scalar has been set with a flag, and not with shadow cells. LLVM can then keep both in
 * registers, and mostly removes the flag.
 */
export function flagScalar(variable: Value, { runtime, places }: SanitizerTools): void {
  const uses = plainUsesOf(variable) ?? [];
  if (uses.every(({ writes }) => writes)) return;
  const start = Builder.after(variable.producer);
  const addr = llvm.alloca(start, i8);
  const set = (builder: Builder, isSet: boolean): void => {
    builder.create(llvm.StoreOp, { value: llvm.constant(builder, Number(isSet), i8), addr });
  };
  set(start, false);
  for (const { op, address, writes } of uses) {
    const builder = Builder.before(anchorOf(op));
    if (writes) {
      set(builder, true);
      continue;
    }
    if (anchorOf(op) !== op) continue;
    const isUnset = new Integers(builder, i8).compare("eq", builder.value(llvm.LoadOp, { addr }, i8), 0);
    const element = places.elementOf(address, op.location);
    scf.buildIf(builder, isUnset, () => runtime.call(builder, "__acc_read_unset", [places.text(builder, element)]));
  }
}

function begin(
  variable: Value,
  size: (builder: Builder) => Term | undefined,
  owner: number,
  tools: SanitizerTools,
): void {
  const { runtime } = tools;
  const builder = Builder.after(variable.producer);
  const bytes = size(builder);
  if (bytes === undefined) return;
  const name = runtime.text(builder, runtime.describe(nameOfLocal(variable, tools), builder.location, ""));
  runtime.call(builder, "__acc_begin_local", [name, rawPointer(builder, variable), bytes, owner]);
}

/** Registers a stack variable, of which each thread has its own copy. */
export function beginLocal(allocation: Operation, tools: SanitizerTools): void {
  begin(allocation.result, (builder) => tools.host.bytesOf(builder, allocation), levelCodes.lane, tools);
}

/** Returns the value that an address was computed from, through views, offsets and casts. */
function sourceOf(address: Value): Value {
  const op = address.definingOp;
  return op?.has("pure") && op.operands.length > 0 ? sourceOf(op.operands[0]) : address;
}

function freesOnHeap(op: Operation, symbols: Symbols): boolean {
  return op.has("frees") || libraryCallee(op, symbols)?.heap === "frees";
}

/**
 * Registers a private array of run-time size as a local variable. Such an array is on the heap, and is freed in the
 * block that allocates it. Returns whether `release` is the op that frees one.
 */
export function beginHeapLocal(release: Operation, tools: SanitizerTools): boolean {
  const { host, symbols } = tools;
  if (!freesOnHeap(release, symbols)) return false;
  const variable = sourceOf(release.operands[0]);
  const allocation = variable.definingOp;
  if (!allocation || allocation.block !== release.block || !allocatesOnHeap(allocation, symbols)) return false;
  const isCall = allocation.definition.roles.callee !== undefined;
  if (isCall && allocation.operands.length !== 1) return false;
  release.uses[0].set(variable);
  begin(
    variable,
    (builder) => (isCall ? allocation.operands[0] : host.bytesOf(builder, allocation)),
    levelCodes.lane,
    tools,
  );
  return true;
}

/**
 * Redirects each local variable to the address that the runtime returns for it, where a stray subscript does no harm.
 * This runs after the analyses, which can tell variables apart but cannot tell such addresses apart.
 */
export function moveLocals(code: Operation, runtime: Runtime, host: KernelHost, symbols: Symbols): void {
  for (const call of code.collect(llvm.CallOp).filter((op) => runtime.isCall(op, "__acc_begin_local"))) {
    const views = [call.operands[1]];
    while (views[0].definingOp?.is(fir.ConvertOp)) views.unshift(views[0].definingOp.operands[0]);
    const maker = views[0].definingOp;
    const earlier = new Set<Operation | undefined>(views.map(({ definingOp }) => definingOp));
    for (let op: Operation | undefined = call.untyped; op && op !== maker; op = op.previous) earlier.add(op);
    const builder = Builder.after(call);
    for (const view of views) {
      const later = view.uses.filter(({ owner }) => !earlier.has(owner) && !freesOnHeap(owner, symbols));
      if (later.length === 0) continue;
      const moved = host.fromPointer(builder, call.result, view.type);
      for (const use of later) use.set(moved);
    }
    if (maker) keepDescription(maker, call.result);
  }
}

/** Registers a private variable that the threads of a gang or a worker share. */
export function beginPrivate(view: Operation, tools: SanitizerTools): void {
  const privatize = view.operands[0].definingOp;
  if (!privatize?.is(acc.PrivatizeOp) || isDescriptorAddress(view.result)) return;
  const { dynamicSizes, par_dims } = privatize.fields;
  const unit = tools.host.sizeOf(privatize.result.type.cast(acc.PrivateType));
  const size = (builder: Builder): Term =>
    dynamicSizes.reduce<Term>((product, count) => new Integers(builder).multiply(product, count), unit);
  begin(view.result, size, par_dims?.includes(WORKER) ? levelCodes.worker : levelCodes.gang, tools);
}

function returnsOf(procedure: Operation): Operation[] {
  return procedure.regions[0].blocks.flatMap(({ terminator }) => (terminator?.has("return") ? terminator : []));
}

export function endLocalsOnReturn(routine: Operation, { runtime }: SanitizerTools): void {
  const mark = runtime.call(Builder.atStart(routine.body, routine.location), "__acc_mark_locals", []);
  for (const exit of returnsOf(routine)) runtime.call(Builder.before(exit), "__acc_end_locals", [mark]);
}

/** Reports the end of a host variable at each return, since its address may still be in the present table. */
export function endOnReturn(
  procedure: Operation,
  allocation: Operation,
  { runtime, host, places }: SanitizerTools,
): void {
  if (allocation.block !== procedure.body) return;
  for (const exit of returnsOf(procedure)) {
    const builder = Builder.before(exit);
    builder.location ??= allocation.location;
    const address = rawPointer(builder, allocation.result);
    const bytes = host.bytesOf(builder, allocation);
    if (bytes) runtime.call(builder, "__acc_end_variable", [places.text(builder, UNNAMED), address, bytes]);
  }
}
