/**
 * Finds the local variables that a gang's or a worker's threads must share. Outside a loop that is spread over them,
 * the threads all run the same code on their own copies of the locals. That stops working once one thread alone changes
 * its copy and the others may read the variable afterwards.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64, i8, index, pointee } from "../../../ir/types.ts";
import { InputError } from "../../../source/diagnostic.ts";
import { known } from "../../../source/invariant.ts";
import { accessesWithin, type Access } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { isDescriptorAddress, outermostValue } from "../../analysis/variables.ts";
import { requireHost } from "../../host-access.ts";
import { opsWithin } from "../../rewrite.ts";
import { dimsOf, GANG_DIMS, isThreadDim, WORKER } from "../dimensions.ts";
import { keepDescription } from "./debugging.ts";
import { PRIVATE_ALIGNMENT } from "./private-storage.ts";
import { isSmallReduction } from "./reductions.ts";
import { Scope, Scopes } from "./scopes.ts";

export function shareLocals(code: Operation, host: KernelHost): void {
  const scopes = new Scopes(code);
  if (scopes.entry === Scope.thread) return;
  if (code.is(acc.ComputeRegionOp)) localizeChangedDescriptors(code);
  const accesses = accessesThroughReductions(code);
  const combinedByElement = new Set(
    code
      .collect(acc.ReductionCombineOp)
      .filter((combine) => dimsOf(combine).some(isThreadDim) && !isSmallReduction(combine, host))
      .map(({ fields }) => allocationOf(fields.destVar)),
  );
  const allocations = opsWithin(code, (op) => op.has("alloca"));
  for (const allocation of allocations) {
    const scope = scopes.of(allocation);
    if (scope === Scope.thread) continue;
    if (!combinedByElement.has(allocation) && !mustShare(allocation, accesses.get(allocation) ?? [], scopes)) continue;
    const type = host.storedType(allocation);
    const builder = Builder.before(allocation);
    const par_dims = scope === Scope.gang ? GANG_DIMS : [...GANG_DIMS, WORKER];
    const bytes = type ? undefined : host.bytesOf(builder, allocation);
    if (!type && !bytes)
      throw new InputError("unsupported", spanOf(allocation), "sharing this variable among threads is not supported");
    const alignment = Number(allocation.fields.alignment ?? 0);
    const slack = alignment > PRIVATE_ALIGNMENT ? alignment : 0;
    const math = new Integers(builder, index);
    const dynamicSizes = bytes ? [slack ? math.add(bytes, slack) : math.of(bytes)] : [];
    const element = type && slack ? llvm.arrayType(host.sizeOf(type) + slack, i8) : (type ?? i8);
    const privatized = builder.value(acc.PrivatizeOp, { par_dims, dynamicSizes }, acc.PrivateType.get(element));
    const address = builder.value(acc.PrivateLocalOp, { privatized }, allocation.result.type);
    const variable = slack ? alignedUp(builder, address, alignment) : address;
    keepDescription(allocation, variable);
    allocation.replaceWith([variable]);
  }
}

export function alignedUp(builder: Builder, address: Value, alignment: number): Value {
  const math = new Integers(builder);
  const lhs = math.subtract(0, builder.value(llvm.casts.ptrtoint, { arg: address }, i64));
  return llvm.gep(builder, address, i8, [builder.value(arith.AndIOp, { lhs, rhs: math.of(alignment - 1) })]);
}

/**
 * Copies each descriptor parameter that the kernel changes to a local variable, since every thread receives its own
 * copy of it.
 */
function localizeChangedDescriptors({ body, location }: Operation): void {
  for (const parameter of body.arguments.filter(isDescriptorAddress)) {
    const { uses } = parameter;
    if (!uses.some(({ owner, field }) => field === owner.definition.roles.writes)) continue;
    const builder = Builder.atStart(body, location);
    const host = requireHost(parameter);
    const type = known(pointee(parameter.type), "the type of a descriptor");
    const local = host.allocate(builder, type);
    host.store(builder, host.load(builder, parameter, type), local);
    for (const use of uses) use.set(local);
  }
}

/** Returns the op that allocates the storage at an address, looking through an `acc.reduction_init` that yields it. */
export function allocationOf(address: Operation["result"]): Operation | undefined {
  const op = outermostValue(address).definingOp;
  return op?.is(acc.ReductionInitOp) ? allocationOf(op.body.lastOp.operands[0]) : op;
}

function accessesThroughReductions(code: Operation): Map<Operation | undefined, Access[]> {
  const byAllocation = new Map<Operation | undefined, Access[]>();
  for (const accesses of accessesWithin(code).values()) {
    const allocation = allocationOf(accesses[0].address);
    const real = accesses.filter(({ op }) => !(op.has("terminator") && op.parent?.is(acc.ReductionInitOp)));
    byAllocation.set(allocation, [...(byAllocation.get(allocation) ?? []), ...real]);
  }
  return byAllocation;
}

function mustShare(allocation: Operation, accesses: readonly Access[], scopes: Scopes): boolean {
  const own = scopes.of(allocation);
  const limit = known(
    allocation.closest((op) => !op.is(acc.ReductionInitOp)),
    "the op around an allocation",
  );
  const liveness = new Liveness(accesses);
  return accesses.some(({ op, kind, whole }) => {
    if (kind === "read") return false;
    // A combination that the threads make together leaves the result in each thread's copy.
    if (op.closest((outer) => outer.is(acc.ReductionCombineOp))) return false;
    const isDivided = scopes.of(op) > own;
    // The callee stores its result here, and only one thread makes the call.
    if (op.is(fir.SaveResultOp) && !isDivided) return true;
    if (kind === "atomic" || kind === "reduce" || op.has("atomic")) return true;
    if (kind !== "write") return !isDivided || !whole || isReadByOthers(op);
    return isDivided && (!whole || isReadByOthers(op));
  });

  /** Whether code that the threads run together may read what one of them stored. */
  function isReadByOthers(access: Operation): boolean {
    let loop = access;
    while (scopes.of(loop) > own) loop = loop.parentOp;
    return liveness.isReadAfter(loop, limit);
  }
}
