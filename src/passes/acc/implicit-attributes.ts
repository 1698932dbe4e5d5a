/** Decides the data attribute of a variable that a compute construct uses (OpenACC 2.6.2). */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import * as gpu from "../../dialects/gpu.ts";
import type { Host } from "../../hosts/host.ts";
import type { Type } from "../../ir/entity.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { MemRefType } from "../../ir/types.ts";
import { routinesOf } from "../analysis/device-code.ts";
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
  /** What decided it, if not the variable's type alone. */
  readonly reason?: "clause" | "default" | "reduction";
  /** The section that a visible clause names. */
  readonly bounds?: readonly Value[];
}

export interface Surroundings {
  readonly construct: ComputeOp;
  /** The innermost visible data clause of each variable. */
  readonly clauses: ReadonlyMap<Identity, EntryOp>;
  readonly defaultPresent: boolean;
  readonly symbols: ReadonlyMap<string, Operation>;
  readonly copyReductions: boolean;
  readonly copyInUnwritten: boolean;
}

export function decide(variable: LiveVariable, around: Surroundings): Decision {
  const { value, varType, host, uses } = variable;
  const identities = enclosingIdentities(value);
  const clause = identities.map((identity) => around.clauses.get(identity)).find((found) => found !== undefined);
  if (clause) {
    const action = actionsByClause.get(clause.definition) ?? "present";
    const same = identityOf(clause.fields.var) === identities[0];
    return { action, reason: "clause", bounds: same && action !== "deviceptr" ? clause.fields.bounds : undefined };
  }

  const outermost = identities.at(-1);
  const global = typeof outermost === "string" ? around.symbols.get(outermost) : undefined;
  const isConstant = global?.fields.constant === true;
  const declared = isConstant ? undefined : global?.attributes?.get(acc.DECLARE)?.as(acc.DeclareAttr)?.dataClause;
  if (declared) return { action: declared === "acc_deviceptr" ? "deviceptr" : "present", reason: "clause" };
  if (isOnDevice(value)) return { action: "deviceptr" };

  // Constants lie in memory that cannot be written, even with the bytes that it already holds.
  const copy = isConstant || (around.copyInUnwritten && isUnwritten(variable, around)) ? "copyin" : "copy";
  const category = host.category(value, varType);
  // A copy of a pointer would hold a host address, whereas a firstprivate one is translated.
  if (category === "pointer") return { action: "firstprivate" };
  if (category !== "scalar") {
    return around.defaultPresent && !isConstant ? { action: "present", reason: "default" } : { action: copy };
  }
  if (around.copyReductions && uses.every(({ owner }) => owner.definition === acc.entryOps.reduction)) {
    return { action: "copy", reason: "reduction" };
  }
  return { action: around.construct.is(acc.KernelsOp) ? copy : "firstprivate" };
}

function isUnwritten({ value, host, uses }: LiveVariable, { symbols }: Surroundings): boolean {
  const bodyOf = (name: string): Block | undefined => {
    const callee = symbols.get(name);
    const routines = callee ? routinesOf(callee, symbols) : [];
    const isBound = routines.some(({ fields }) => fields.bindIdName?.length || fields.bindStrName?.length);
    return isBound ? undefined : callee?.regions[0]?.blocks[0];
  };
  return host.isReadOnly?.(value) || onlyRead(uses, bodyOf);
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
