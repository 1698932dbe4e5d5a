/** Decides the data attribute of a variable that a compute construct uses (OpenACC 2.6.2). */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import * as gpu from "../../dialects/gpu.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { REFERENT } from "../../hosts/flat-storage.ts";
import type { Host } from "../../hosts/host.ts";
import type { Type } from "../../ir/entity.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { MemRefType } from "../../ir/types.ts";
import { definedCallee } from "../analysis/callees.ts";
import type { Effects } from "../analysis/effects.ts";
import { Footprint } from "../analysis/footprint.ts";
import { enclosingIdentities, enclosingValues, identityOf, onlyRead, type Identity } from "../analysis/variables.ts";

/** A variable from outside a construct, with its uses inside. */
export interface LiveVariable {
  readonly value: Value;
  readonly varType: Type;
  readonly host: Host;
  readonly uses: readonly Use[];
}

export interface Decision {
  readonly action: "copy" | "copyin" | "present" | "no_create" | "deviceptr" | "firstprivate";
  /** The reason for the action, if the variable's type alone did not decide it. */
  readonly reason?: "clause" | "condition" | "default" | "reduction";
  /** The section that a visible clause names. */
  readonly bounds?: readonly Value[];
}

export interface Surroundings {
  readonly construct: ComputeOp;
  /** The innermost visible data clause of each variable. */
  readonly clauses: ReadonlyMap<Identity, EntryOp>;
  /** The visible clauses that a false `if` may have left without effect. */
  readonly conditional: ReadonlySet<EntryOp>;
  readonly defaultPresent: boolean;
  readonly memory: Effects;
  /** Returns the result of `overwrittenIn` for the construct. */
  overwritten(): ReadonlySet<Identity>;
  readonly copyReductions: boolean;
  readonly copyInUnwritten: boolean;
  /** Whether an unwritten scalar is `copyin` even without `copyInUnwritten`, as on LLVM's main branch. */
  readonly copyInUnwrittenScalars: boolean;
}

/** A scalar that a lambda captures by reference is shared, so it has the type of an array of one. */
function isCapturedScalar({ value, varType }: LiveVariable): boolean {
  return value.definingOp?.attributes?.has(REFERENT) === true && varType.as(llvm.ArrayType)?.count === 1;
}

export function decide(variable: LiveVariable, around: Surroundings): Decision {
  const { value, varType, host, uses } = variable;
  const identities = enclosingIdentities(value);
  const clause = identities.map((identity) => around.clauses.get(identity)).find((found) => found !== undefined);
  const outermost = identities.at(-1);
  const global = typeof outermost === "string" ? around.memory.symbols.get(outermost) : undefined;
  const isConstant = global?.fields.constant === true;
  const category = host.category(value, varType);
  const skipsCopyBack = around.copyInUnwritten || (around.copyInUnwrittenScalars && category === "scalar");
  // A constant lies in read-only memory, so even its unchanged bytes must not be copied back.
  const copy = (): Decision["action"] =>
    isConstant || (skipsCopyBack && isUnwritten(variable, around)) ? "copyin" : "copy";
  if (clause) {
    const action = actionsByClause.get(clause.definition) ?? "present";
    const same = identityOf(clause.fields.var) === identities[0];
    const bounds = same && action !== "deviceptr" ? clause.fields.bounds : undefined;
    const mayBeAbsent = action === "present" && category !== "pointer" && around.conditional.has(clause);
    return mayBeAbsent ? { action: copy(), reason: "condition", bounds } : { action, reason: "clause", bounds };
  }

  const declared = isConstant ? undefined : global?.attributes?.get(acc.DECLARE)?.as(acc.DeclareAttr)?.dataClause;
  if (declared) return { action: declared === "acc_deviceptr" ? "deviceptr" : "present", reason: "clause" };
  if (isOnDevice(value) || hasViewOnDevice(value, around)) return { action: "deviceptr" };

  // A copied pointer would hold a host address, whereas a firstprivate one is translated to the device's.
  if (category === "pointer") return { action: "firstprivate" };
  // Once the recipes are materialized, only the op that combines the copies shows that this is a reduction's variable.
  const isCombinedInto = ({ owner, field }: Use): boolean => owner.is(acc.ReductionCombineOp) && field === "destVar";
  if (around.copyReductions && uses.some(isCombinedInto)) return { action: "copy", reason: "reduction" };
  if (category !== "scalar") {
    const mustBePresent = around.defaultPresent && !isConstant && !isCapturedScalar(variable);
    return mustBePresent ? { action: "present", reason: "default" } : { action: copy() };
  }
  if (around.copyReductions && uses.every(({ owner }) => owner.definition === acc.entryOps.reduction)) {
    return { action: "copy", reason: "reduction" };
  }
  return { action: around.construct.is(acc.KernelsOp) ? copy() : "firstprivate" };
}

/** Whether the construct cannot change a variable, either directly or through a pointer that may alias it. */
function isUnwritten({ value, host, uses }: LiveVariable, { memory, overwritten }: Surroundings): boolean {
  if (host.isReadOnly?.(value)) return true;
  const bodyOf = (call: Operation): Block | undefined => definedCallee(call, memory.symbols)?.body;
  if (!onlyRead(uses, bodyOf)) return false;
  if (value.definingOp?.attributes?.has(acc.CONST_REFERENT)) return true;
  const origin = memory.origins.of(value);
  return origin.reach === "sealed" || !overwritten().has(origin.family);
}

/** Returns the variables that a construct accesses and that one of its writes may overlap. */
export function overwrittenIn(construct: Operation, memory: Effects): Set<Identity> {
  const effects = memory.within(construct).filter((effect) => effect.address !== undefined);
  const changes = Footprint.ofWrites(effects);
  return new Set(effects.filter((effect) => changes.overlap(effect)).map(({ origin }) => origin.family));
}

const actionsByClause = new Map<unknown, Decision["action"]>([
  [acc.entryOps.deviceptr, "deviceptr"],
  [acc.entryOps.nocreate, "no_create"],
]);

function isOnDevice(variable: Value): boolean {
  return enclosingValues(variable).some(({ type }) =>
    type.as(MemRefType)?.attributes?.some((attribute) => attribute.is(gpu.AddressSpaceAttr)),
  );
}

/** A view of a memref lies in the same memory, so `deviceptr` on a view shows that the memref is on the device too. */
function hasViewOnDevice(variable: Value, { clauses }: Surroundings): boolean {
  if (!variable.type.is(MemRefType)) return false;
  return [...clauses.values()].some(
    ({ definition, fields }) => definition === acc.entryOps.deviceptr && enclosingValues(fields.var).includes(variable),
  );
}
