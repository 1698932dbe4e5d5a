/**
 * Finds what an address may point to. It proves that from where the address came from, and assumes only what the
 * language promises: C's `restrict`, and that a Fortran variable which is no target has one name.
 */
import * as acc from "../../dialects/acc/index.ts";
import { memoryOf } from "../../hosts/index.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { kindOf, makesCopy, makesStorage, trace, type Trace } from "./accesses.ts";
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

/** The memory of other families that each kind may overlap. The relation is symmetric. */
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
  /** Equal for addresses that were made from one variable, allocation or pointer. */
  readonly family: Identity;
  /** The value that the family's addresses start from. */
  readonly root: Value;
  readonly reach: Reach;
  /** Whether a function can reach it without being passed its address. */
  readonly isPublic: boolean;
}

/** What a function does with a variable's address, wherever it does so. */
export interface Handling {
  /** Whether the address may be kept somewhere. */
  escapes: boolean;
  /** Whether a data clause of the program's own names it, so that its device copy may outlive any construct. */
  isMapped: boolean;
  /** Whether it may be on the device between two constructs: a clause other than `present` names it, or a call is given it. */
  mayBePresent: boolean;
  /** The ops that may change it by name. */
  readonly changes: Operation[];
}

/** Whether it is the value of a Fortran pointer, which roles take for a view of the variable that holds it. */
export function isLoadedPointer(value: Value): boolean {
  return memoryOf(value)?.isPointerValue?.(value) === true && loadedAddress(value.definingOp) !== undefined;
}

/** Whether the language promises that nothing else names this memory. Undefined in a language that never does. */
function isPromised({ root, chain }: Trace): boolean | undefined {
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

/** What the host gives for a kernel's parameter. */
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

/** Its answers stay true while clauses are added, and while code is moved or erased. */
export class Origins {
  private readonly origins = new Map<Value, Origin>();
  private readonly handlings = new Map<Value, Handling>();
  private readonly restrictedTargets = new Map<Identity, Value>();

  constructor(private readonly symbols: Symbols) {}

  of(address: Value): Origin {
    const known = this.origins.get(address);
    if (known) return known;
    // A pointer that is only ever made from itself leads back here.
    this.origins.set(address, unknownTarget(address));
    const origin = this.find(trace(address));
    this.origins.set(address, origin);
    return origin;
  }

  /** `root` is the value that defines the variable. */
  handlingOf(root: Value): Handling {
    const known = this.handlings.get(root);
    if (known) return known;
    const handling: Handling = { escapes: false, isMapped: false, mayBePresent: false, changes: [] };
    // A Fortran procedure cannot keep the address of what it is passed. A target is never taken to be sealed.
    const callsKeep = memoryOf(root)?.isUnaliased === undefined;
    const addresses = new Set([root]);
    for (const address of addresses) {
      for (const use of address.uses) {
        const { owner, field } = use;
        const { roles } = owner.definition;
        const kind = kindOf(use);
        const isMapping = acc.isEntryOp(owner) && field === "var" && !makesCopy(owner.untyped);
        const loadsDescriptor = kind === "read" && owner.resultCount === 1 && trace(owner.result).root === root;
        if (field === roles.viewOf || field === roles.partOf || isMapping || loadsDescriptor) {
          for (const result of owner.results) addresses.add(result);
        }
        if (owner.is(acc.ComputeRegionOp)) addresses.add(owner.body.arguments[owner.uses.indexOf(use)]);
        const isStated = isMapping && owner.fields.implicit === false;
        handling.isMapped ||= isStated;
        handling.mayBePresent ||= roles.callee !== undefined || (isStated && owner.definition !== acc.entryOps.present);
        handling.escapes ||= kind === "escape" || (callsKeep && roles.callee !== undefined);
        handling.escapes ||= isMapping && owner.definition === acc.entryOps.use_device;
        if (kind !== undefined && kind !== "read") handling.changes.push(owner);
      }
    }
    this.handlings.set(root, handling);
    return handling;
  }

  /** The one value that a local variable is ever given, if an address is that of such a variable. */
  onlyValueIn(address: Value): Value | undefined {
    const { root, whole } = trace(address);
    const op = root.definingOp;
    if (!whole || !op || !(op.has("alloca") || makesCopy(op))) return undefined;
    const { escapes, changes } = this.handlingOf(root);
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
    if (op?.is(acc.ReductionInitOp) && op.regions[0].blocks.length === 1) return this.of(op.body.last!.operands[0]);
    const promised = isPromised(found);
    const symbol = addressedSymbol(op);
    if (symbol !== undefined) return { family, root, reach: this.reachOfGlobal(found, symbol), isPublic: true };
    if (makesStorage(op) || (promised && isParameter(root))) {
      const isSealed = promised !== false && !this.handlingOf(root).escapes;
      const exposed = op ? "local" : "object";
      // A variable that has a name of its own is one of an internal procedure's host.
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

  /** A variable that is equivalenced with one of a common block may reach on into the others, as another symbol's alias does. */
  private reachOfGlobal(found: Trace, symbol: string): Reach {
    const promised = isPromised(found);
    const isAlias = this.symbols.get(symbol)?.has("global") === false;
    if (isAlias || (promised === false && !found.chain.some(hasOwnName))) return "parameter";
    const isAlone = found.variable === symbol;
    return promised && isAlone && !this.handlingOf(found.root).escapes ? "sealed" : "object";
  }

  /** What a C pointer leads to, by the variable that it was loaded from. */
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

  /** A `restrict` pointer that device code sets makes its promise only for one iteration, which is of no use here. */
  private restrictedVariable(holder: Value): Identity | undefined {
    const { root, whole, variable } = trace(holder);
    if (!whole || this.handlingOf(root).changes.some(isInDeviceCode)) return undefined;
    const op = root.definingOp;
    if (makesCopy(op)) return this.restrictedVariable(op.fields.var);
    return op?.attributes?.has(acc.RESTRICT) ? variable : undefined;
  }
}

function unknownTarget(pointer: Value): Origin {
  return { family: pointer, root: pointer, reach: "pointer", isPublic: true };
}
