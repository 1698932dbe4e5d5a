/**
 * Finds the memory that code may read and write. This is the one alias analysis: `Effects` lists an op's reads and
 * writes, including those of its callees, and a `Footprint` says which of them may touch the same bytes.
 *
 * The list errs on the side of too much. An op that declares no meaning, a call of unknown code and a recursive call
 * may read and write all the memory that a function can reach. Any other call has its callee's summary, which records
 * for each argument whether the callee reads or writes through it. One write that cannot be traced to an argument or a
 * local variable makes the summary "anything".
 */
import * as acc from "../../dialects/acc/index.ts";
import { memoryOf } from "../../hosts/index.ts";
import type { Trait } from "../../ir/definition.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import {
  isDefinedWithin,
  kindOf,
  isPrivatizing,
  createsStorage,
  onlyInspects,
  refersToMemory,
  trace,
} from "./accesses.ts";
import { definedCallee, libraryCallee, type Symbols } from "./callees.ts";
import { Origins, type Origin } from "./origins.ts";
import { addressedSymbol } from "./variables.ts";

export interface PlacedEffect {
  readonly op: Operation;
  /** A write may also read. */
  readonly writes: boolean;
  readonly address: Value;
  readonly origin: Origin;
  /** Accesses of different classes never overlap. One that has no class may overlap any. */
  readonly typeClass?: unknown;
}

/** An effect that may touch any public memory. If it writes, it may also act outside memory, as output does. */
export interface UnplacedEffect {
  readonly op: Operation;
  readonly writes: boolean;
  readonly address?: undefined;
  readonly origin?: undefined;
  readonly typeClass?: undefined;
}

export type Effect = PlacedEffect | UnplacedEffect;

type Mode = "none" | "reads" | "writes";

/** What a call of a function does to its caller's memory. */
interface Summary {
  /** The effect through each argument. An argument that is not listed has `otherArguments`. */
  readonly arguments: readonly Mode[];
  readonly otherArguments: Mode;
  readonly elsewhere: Mode;
}

const ANYTHING: Summary = { arguments: [], otherArguments: "writes", elsewhere: "writes" };

const librarySummaries = {
  none: { arguments: [], otherArguments: "none", elsewhere: "none" },
  "reads-arguments": { arguments: [], otherArguments: "reads", elsewhere: "none" },
  "writes-arguments": { arguments: [], otherArguments: "writes", elsewhere: "none" },
  any: ANYTHING,
} as const satisfies Record<string, Summary>;

// prettier-ignore
const DESCRIBING: readonly Trait[] = [
  "pure", "alloca", "allocates", "temporary", "transparent", "readsOperands", "conditional",
  "runsOnce", "loop", "terminator",
];

/** The greatest depth of nested calls that is summarized. */
const MOST_NESTED_CALLS = 64;

/** Whether an op's definition declares all of its effects. */
function isDescribed(op: Operation): boolean {
  const { roles, meaning } = op.definition;
  if (op.has("unknown") || meaning.isVolatile?.(op.fields)) return false;
  const hasRole = (roles.reads ?? roles.writes ?? roles.updates ?? roles.viewOf ?? roles.partOf) !== undefined;
  if (hasRole || DESCRIBING.some((trait) => op.has(trait)) || meaning.hasNoEffect?.(op.fields)) return true;
  return isPrivatizing(op) || op.definition === acc.entryOps.cache;
}

function modeOf(use: Use, described: boolean): Mode {
  const { owner, field } = use;
  // An exit op may copy the device's data back into the host's variable.
  if (acc.isExitOp(owner) && field === "var") return "writes";
  const kind = kindOf(use);
  if (kind === undefined || onlyInspects(owner)) return "none";
  if (kind === "escape") return described ? "none" : "writes";
  return kind === "read" || (kind === "atomic" && field !== owner.definition.roles.writes) ? "reads" : "writes";
}

const hasNoEffects = (op: Operation): boolean => op.has("pure") && !op.has("readsOperands");

const stronger = (mode: Mode | undefined, writes: boolean): Mode => (writes || mode === "writes" ? "writes" : "reads");

/** Computes and caches the effects of the ops in one module. */
export class Effects {
  readonly origins: Origins;
  private readonly summaries = new Map<Operation, Summary>();
  private depth = 0;

  /** Without `byType`, accesses of any types may overlap, as under `-fno-strict-aliasing`. */
  constructor(
    readonly symbols: Symbols,
    private readonly byType = true,
  ) {
    this.origins = new Origins(symbols);
  }

  /** Returns the effects of an op itself, without those of the ops in its regions. */
  of(op: Operation): Effect[] {
    if (hasNoEffects(op)) return [];
    const summary = op.definition.roles.callee ? this.summaryOf(op) : undefined;
    const described = summary !== undefined || isDescribed(op);
    const effects: Effect[] = [];
    op.uses.forEach((use, position) => {
      if (!refersToMemory(use.value)) return;
      const mode = summary ? (summary.arguments[position] ?? summary.otherArguments) : modeOf(use, described);
      if (mode !== "none") effects.push(this.at(op, use.value, mode === "writes"));
    });
    const elsewhere = summary?.elsewhere ?? (described ? "none" : "writes");
    if (elsewhere !== "none") effects.push({ op, writes: elsewhere === "writes" });
    return effects;
  }

  /** Returns the effects of the ops in an op's regions, in program order. `counts` can filter those ops. */
  within(root: Operation, counts?: (op: Operation) => boolean): Effect[] {
    const effects: Effect[] = [];
    root.walk((op) => {
      if (!hasNoEffects(op) && counts?.(op) !== false) effects.push(...this.of(op));
    });
    return effects;
  }

  /** Returns the effects of an op and of all the ops within it. */
  throughout(op: Operation): Effect[] {
    return op.regions.length === 0 ? this.of(op) : [...this.of(op), ...this.within(op)];
  }

  at(op: Operation, address: Value, writes: boolean): PlacedEffect {
    const { root, whole } = trace(address);
    const typeClass = this.byType ? memoryOf(address)?.typeClassOf?.(op, address, whole ? root : undefined) : undefined;
    return { op, address, writes, origin: this.origins.of(address), typeClass };
  }

  /** Whether an effect is on memory that is allocated within an op. */
  isLocal({ origin }: PlacedEffect, scope: Operation): boolean {
    return createsStorage(origin.root.definingOp) && isDefinedWithin(origin.root, scope);
  }

  /** Whether an effect is on memory that never changes. */
  isConstant({ origin }: PlacedEffect): boolean {
    const global = this.symbols.get(addressedSymbol(origin.root.definingOp) ?? "");
    return global !== undefined && (global.has("function") || global.fields.constant === true);
  }

  private summaryOf(call: Operation): Summary {
    const library = libraryCallee(call, this.symbols);
    if (library) return librarySummaries[library.effects];
    const callee = definedCallee(call, this.symbols);
    if (!callee || this.depth >= MOST_NESTED_CALLS) return ANYTHING;
    const known = this.summaries.get(callee);
    if (known) return known;
    // A recursive call finds this provisional summary.
    this.summaries.set(callee, ANYTHING);
    this.depth++;
    const summary = this.summarize(callee);
    this.depth--;
    this.summaries.set(callee, summary);
    return summary;
  }

  private summarize(procedure: Operation): Summary {
    const parameters = procedure.body.arguments;
    const modes = parameters.map((): Mode => "none");
    let elsewhere: Mode = "none";
    for (const effect of this.within(procedure)) {
      if (effect.address && (this.isLocal(effect, procedure) || this.isConstant(effect))) continue;
      const source = effect.address && this.sourceOf(effect);
      const position = source ? parameters.indexOf(source) : -1;
      if (position >= 0) modes[position] = stronger(modes[position], effect.writes);
      else if (effect.writes) return ANYTHING;
      else elsewhere = "reads";
    }
    // A read may reach an argument's memory in a way that was not traced to it, such as through an incremented pointer.
    const least = (mode: Mode): Mode => (mode === "none" ? elsewhere : mode);
    return { arguments: modes.map(least), otherArguments: elsewhere, elsewhere };
  }

  /**
   * Returns the value that an effect's address derives from, if that can be a parameter that points directly to the
   * memory.
   */
  private sourceOf({ origin: { root, reach, family } }: PlacedEffect): Value | undefined {
    // An internal procedure's hidden argument holds its host's variables, which have families of their own.
    if (typeof family === "string") return undefined;
    const holder = reach === "restricted" ? loadedAddress(root.definingOp) : undefined;
    return holder ? this.origins.onlyValueIn(holder) : root;
  }
}
