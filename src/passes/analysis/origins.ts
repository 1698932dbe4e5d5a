/**
 * Finds what an address may point to. This is the base of alias analysis.
 *
 * An address is traced through views and subscripts to its root: an allocation, a global, a parameter or a loaded
 * pointer. Addresses with the same root form a family, and may always alias. Addresses of different families alias only
 * if one root can point into the other's memory, which `Reach` classifies and `overlapping` tabulates. A variable whose
 * address never escapes can have no other name. A call's own allocations did not exist when its caller computed the
 * arguments, so no parameter points to them. A root that is not understood may point to anything that is not sealed.
 *
 * Beyond that, the analysis assumes only what the language promises: C's `restrict`, and that a Fortran variable
 * without `target` has no alias.
 */
import * as acc from "../../dialects/acc/index.ts";
import { memoryOf } from "../../hosts/index.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { kindOf, isPrivatizing, createsStorage, trace, type Trace } from "./accesses.ts";
import { libraryCallee, type Symbols } from "./callees.ts";
import { addressedSymbol, type Identity } from "./variables.ts";

/**
 * How else the memory may be reached.
 * - `sealed`: by no other name.
 * - `local`: the running call made it, so pointers may lead to it, but not those that the caller passed.
 * - `object`: it is a variable of its own, to which any pointer may lead.
 * - `restricted`: it is the target of a `restrict` pointer, to which only pointers made from that one lead.
 * - `parameter`: it is the target of a pointer that the caller passed, which was not made from a `restrict` one here.
 * - `pointer`: nothing is known.
 */
export type Reach = "sealed" | "local" | "object" | "restricted" | "parameter" | "pointer";

/** For each reach, the reaches of other families that it may overlap. The relation is symmetric. */
export const overlapping: Readonly<Record<Reach, readonly Reach[]>> = {
  sealed: [],
  local: ["pointer"],
  object: ["parameter", "pointer"],
  restricted: ["pointer"],
  parameter: ["object", "parameter", "pointer"],
  pointer: ["local", "object", "restricted", "parameter", "pointer"],
};

/** Whether the memory is a variable or an allocation, and not just some pointer's target. */
export function isOwnMemory({ reach }: Origin): boolean {
  return reach === "sealed" || reach === "local" || reach === "object";
}

export interface Origin {
  /** This is equal for addresses that derive from the same variable, allocation or pointer. */
  readonly family: Identity;
  /** The value that the family's addresses start from. */
  readonly root: Value;
  readonly reach: Reach;
  /** Whether a callee can reach the memory without being passed its address. */
  readonly isPublic: boolean;
}

/** A summary of all that a function does with a variable's address. */
export interface AddressSummary {
  /** Whether the address may be stored somewhere. */
  escapes: boolean;
  /** Whether an explicit data clause names the variable, so that its device copy may outlive any construct. */
  isMapped: boolean;
  /**
   * Whether the variable may be on the device between two constructs: a clause other than `present` names it, or it is
   * passed to a call.
   */
  mayBePresent: boolean;
  /** The ops that may modify the variable directly, and not through an alias. */
  readonly changes: Operation[];
}

/**
 * Whether a value is a loaded Fortran pointer. By the ops' roles, it would count as a view of the variable that holds
 * it.
 */
export function isLoadedPointer(value: Value): boolean {
  return memoryOf(value)?.isPointerValue?.(value) === true && loadedAddress(value.definingOp) !== undefined;
}

/**
 * Whether the language promises that this memory has no alias. The result is undefined for a language that makes no
 * such promise.
 */
function isPromisedUnaliased({ root, chain }: Trace): boolean | undefined {
  const test = (memoryOf(chain[0]) ?? memoryOf(root))?.isUnaliased;
  return test && chain.every(test);
}

function hasOwnName(value: Value): boolean {
  return memoryOf(value)?.ownName?.(value) !== undefined;
}

function isParameter(value: Value): boolean {
  const procedure = value.block?.region?.owner;
  return !value.definingOp && procedure?.has("function") === true && value.block === procedure.body;
}

/** Returns the host value that is passed for a block argument of an `acc.compute_region`. */
export function inputFor(parameter: Value): Value | undefined {
  const region = parameter.definingOp ? undefined : parameter.block?.region?.owner;
  if (!region?.is(acc.ComputeRegionOp) || parameter.block !== region.body) return undefined;
  return region.fields.inputArgs[region.body.arguments.indexOf(parameter) - region.fields.launchArgs.length];
}

function isInDeviceCode(op: Operation): boolean {
  return (
    op.closest((outer) => acc.isComputeOp(outer) || outer.is(acc.LoopOp) || outer.is(acc.ComputeRegionOp)) !== undefined
  );
}

/**
 * Caches the origins of addresses. The answers stay true while clauses are added, and while code is moved or erased.
 */
export class Origins {
  private readonly origins = new Map<Value, Origin>();
  private readonly summaries = new Map<Value, AddressSummary>();
  private readonly restrictedTargets = new Map<Identity, Value>();

  constructor(private readonly symbols: Symbols) {}

  of(address: Value): Origin {
    const known = this.origins.get(address);
    if (known) return known;
    // This provisional answer ends the recursion for a pointer that is only ever derived from itself.
    this.origins.set(address, unknownTarget(address));
    const origin = this.find(trace(address));
    this.origins.set(address, origin);
    return origin;
  }

  /** Summarizes the uses of a variable's address. `root` is the value that defines the variable. */
  addressSummaryOf(root: Value): AddressSummary {
    const known = this.summaries.get(root);
    if (known) return known;
    const summary: AddressSummary = { escapes: false, isMapped: false, mayBePresent: false, changes: [] };
    // A Fortran procedure cannot capture the address of an argument, unless that is a target, which is never sealed.
    const callsCapture = memoryOf(root)?.isUnaliased === undefined;
    const addresses = new Set([root]);
    for (const address of addresses) {
      for (const use of address.uses) {
        const { owner, field } = use;
        const { roles } = owner.definition;
        const kind = kindOf(use);
        const isMapping = acc.isEntryOp(owner) && field === "var" && !isPrivatizing(owner.untyped);
        const loadsDescriptor = kind === "read" && owner.resultCount === 1 && trace(owner.result).root === root;
        if (field === roles.viewOf || field === roles.partOf || isMapping || loadsDescriptor) {
          for (const result of owner.results) addresses.add(result);
        }
        if (owner.is(acc.ComputeRegionOp)) addresses.add(owner.body.arguments[owner.uses.indexOf(use)]);
        const isStated = isMapping && owner.fields.implicit === false;
        summary.isMapped ||= isStated;
        summary.mayBePresent ||= roles.callee !== undefined || (isStated && owner.definition !== acc.entryOps.present);
        summary.escapes ||= kind === "escape" || (callsCapture && roles.callee !== undefined);
        summary.escapes ||= isMapping && owner.definition === acc.entryOps.use_device;
        if (kind !== undefined && kind !== "read") summary.changes.push(owner);
      }
    }
    this.summaries.set(root, summary);
    return summary;
  }

  /** Returns the only value that is ever stored in the local variable at an address, if there is just one. */
  onlyValueIn(address: Value): Value | undefined {
    const { root, whole } = trace(address);
    const op = root.definingOp;
    if (!whole || !op || !(op.has("alloca") || isPrivatizing(op))) return undefined;
    const { escapes, changes } = this.addressSummaryOf(root);
    if (escapes || changes.length > 1) return undefined;
    if (op.definition !== acc.entryOps.firstprivate) return operandIn(changes[0], "stored");
    return changes.length === 0 ? this.onlyValueIn(op.operands[0]) : undefined;
  }

  private find(found: Trace): Origin {
    const { root, variable: family, chain } = found;
    const pointer = chain.find(isLoadedPointer);
    if (pointer) return unknownTarget(pointer);
    const input = inputFor(root);
    if (input) return this.of(input);
    const op = root.definingOp;
    if (op?.is(acc.ReductionInitOp) && op.regions[0].blocks.length === 1) return this.of(op.body.lastOp.operands[0]);
    const promised = isPromisedUnaliased(found);
    const symbol = addressedSymbol(op);
    if (symbol !== undefined) return { family, root, reach: this.reachOfGlobal(found, symbol), isPublic: true };
    if (createsStorage(op) || (promised && isParameter(root))) {
      const isSealed = promised !== false && !this.addressSummaryOf(root).escapes;
      const exposed = op ? "local" : "object";
      // A family that is a name stands for a host-associated variable, which internal procedures can reach.
      return { family, root, reach: isSealed ? "sealed" : exposed, isPublic: typeof family === "string" || !isSealed };
    }
    if (isParameter(root)) return { family, root, reach: "parameter", isPublic: true };
    if (op && libraryCallee(op, this.symbols)?.heap === "allocates") {
      return { family, root, reach: "local", isPublic: true };
    }
    const holder = loadedAddress(op);
    if (!holder) return unknownTarget(root);
    if (promised === undefined) return this.targetOf(root, holder);
    // An internal procedure loads the addresses of its host's variables, and then declares them.
    return promised && chain.some(hasOwnName) ? { family, root, reach: "object", isPublic: true } : unknownTarget(root);
  }

  /**
   * An alias of another symbol may overlap other globals. So may a variable that is equivalenced with a member of a
   * common block.
   */
  private reachOfGlobal(found: Trace, symbol: string): Reach {
    const promised = isPromisedUnaliased(found);
    const isAlias = this.symbols.get(symbol)?.has("global") === false;
    if (isAlias || (promised === false && !found.chain.some(hasOwnName))) return "parameter";
    const isAlone = found.variable === symbol;
    return promised && isAlone && !this.addressSummaryOf(found.root).escapes ? "sealed" : "object";
  }

  /** Finds the origin of a C pointer's target from the variable that the pointer was loaded from. */
  private targetOf(pointer: Value, holder: Value): Origin {
    const restricted = this.restrictedVariable(holder);
    if (restricted) {
      // The target's family must differ from that of the pointer itself, so the first value loaded stands for it.
      const family = this.restrictedTargets.get(restricted) ?? pointer;
      this.restrictedTargets.set(restricted, family);
      return { family, root: pointer, reach: "restricted", isPublic: true };
    }
    const value = this.onlyValueIn(holder);
    return value?.type === pointer.type ? this.of(value) : unknownTarget(pointer);
  }

  /**
   * Returns the `restrict` variable at an address. One that device code assigns does not count, since its promise
   * covers only one iteration.
   */
  private restrictedVariable(holder: Value): Identity | undefined {
    const { root, whole, variable } = trace(holder);
    if (!whole || this.addressSummaryOf(root).changes.some(isInDeviceCode)) return undefined;
    const op = root.definingOp;
    if (isPrivatizing(op)) return this.restrictedVariable(op.fields.var);
    return op?.attributes?.has(acc.RESTRICT) ? variable : undefined;
  }
}

function unknownTarget(pointer: Value): Origin {
  return { family: pointer, root: pointer, reach: "pointer", isPublic: true };
}
