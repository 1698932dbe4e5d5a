/**
 * One call graph for all files and languages. The files may make several programs, or hold variants of one procedure,
 * so a name may have several definitions; a rule reports only what is wrong whichever of them is linked.
 */
import { resolve, sep } from "node:path";
import { bindsOf, type Bind } from "../openacc/routines/settings.ts";
import { append, remembered } from "../source/maps.ts";
import type { ResolvedNote } from "../source/resolved.ts";
import type { CallPlace, CallSummary, ProcedureSummary, UnitSummary } from "./summary.ts";

/** Something as one file has it. */
export interface InUnit<T> {
  readonly unit: UnitSummary;
  readonly item: T;
}

export type Located = InUnit<ProcedureSummary>;

export interface CallEdge {
  readonly unit: UnitSummary;
  readonly caller: ProcedureSummary;
  readonly call: CallSummary;
  /** The callee, as the caller's file declares it. */
  readonly callee: ProcedureSummary;
}

/** The middle of a longer chain of calls is left out. */
const LONGEST_CHAIN = 8;

export const verbOf = ({ address }: CallSummary): string => (address ? "needed" : "called");

interface Trace {
  /** For each file's view of a procedure, that file's first call to it on the device. */
  readonly firstCalls: ReadonlyMap<ProcedureSummary, CallEdge>;
  /** For each definition that a compute construct reaches, the last call of the shortest way there. */
  readonly reachedBy: ReadonlyMap<ProcedureSummary, CallEdge>;
}

export class CallGraph {
  readonly procedures: Located[] = [];
  /** The calls that run on a device: in a compute construct, or in the body of a routine. */
  readonly deviceCalls: CallEdge[] = [];
  private readonly definitions = new Map<string, Located[]>();
  private readonly folders = new Map<UnitSummary, string[]>();
  /** This is computed on demand, since only notes need it, and most programs have none. */
  private trace: Trace | undefined;

  constructor(readonly units: readonly UnitSummary[]) {
    for (const unit of units) {
      for (const item of unit.procedures) {
        const located = { unit, item };
        this.procedures.push(located);
        if (item.defined && item.exported) append(this.definitions, item.linkName, located);
        for (const edge of this.callsOf(located)) if (edge.call.region || item.body) this.deviceCalls.push(edge);
      }
    }
  }

  private traced(): Trace {
    if (this.trace) return this.trace;
    const firstCalls = new Map(this.deviceCalls.toReversed().map((edge) => [edge.callee, edge]));
    const reachedBy = new Map<ProcedureSummary, CallEdge>();
    const pending = this.deviceCalls.filter(({ call }) => call.region);
    for (const edge of pending) {
      const { unit, callee } = edge;
      const bound = bindsOf(callee.routines).flatMap((bind) => this.targetsOf(unit, bind));
      for (const target of [...this.definitionsOf(unit, callee), ...bound]) {
        if (reachedBy.has(target.item)) continue;
        reachedBy.set(target.item, edge);
        if (target.item.body) for (const next of this.callsOf(target)) pending.push(next);
      }
    }
    this.trace = { firstCalls, reachedBy };
    return this.trace;
  }

  callsOf({ unit, item: caller }: Located): CallEdge[] {
    return caller.calls.map((call) => ({ unit, caller, call, callee: unit.procedures[call.callee] }));
  }

  /** The definitions that a file may mean by a procedure. */
  definitionsOf(unit: UnitSummary, procedure: ProcedureSummary): readonly Located[] {
    if (procedure.defined) return [{ unit, item: procedure }];
    return procedure.exported ? this.nearest(unit, this.definitions.get(procedure.linkName) ?? []) : [];
  }

  /** The definitions that a `bind` may mean. A Fortran procedure answers to its source name too. */
  targetsOf(unit: UnitSummary, { linkName }: Bind): readonly Located[] {
    const spellings = [linkName, `${linkName.toLowerCase()}_`];
    const own = unit.procedures.find(
      (each) => each.defined && (spellings.includes(each.linkName) || each.name === linkName),
    );
    return own
      ? [{ unit, item: own }]
      : this.nearest(
          unit,
          spellings.flatMap((each) => this.definitions.get(each) ?? []),
        );
  }

  /** Selects the candidates that can be linked with `unit`, and whose folders are closest to its own. */
  nearest<T>(unit: UnitSummary, candidates: readonly InUnit<T>[]): readonly InUnit<T>[] {
    const linkable = candidates.filter((other) => other.unit !== unit && !(unit.hasMain && other.unit.hasMain));
    if (linkable.length < 2) return linkable;
    const own = this.folderOf(unit);
    const closeness = linkable.map((other) => {
      const folder = this.folderOf(other.unit);
      const shared = own.findIndex((name, index) => name !== folder[index]);
      return shared >= 0 ? shared : own.length + Number(folder.length === own.length);
    });
    const best = closeness.reduce((a, b) => Math.max(a, b));
    return linkable.filter((_, index) => closeness[index] === best);
  }

  private folderOf(unit: UnitSummary): string[] {
    return remembered(this.folders, unit, () => resolve("/", unit.path).split(sep).slice(0, -1));
  }

  /** Whether a compute construct leads to this definition. */
  isReached(procedure: ProcedureSummary): boolean {
    return this.traced().reachedBy.has(procedure);
  }

  /** Notes that show where a file first calls a procedure on the device. None if it does not. */
  firstUseOf(procedure: ProcedureSummary): ResolvedNote[] {
    const edge = this.traced().firstCalls.get(procedure);
    if (!edge) return [];
    return [
      { site: edge.call.site, message: `'${procedure.name}' is ${verbOf(edge.call)} on the device here` },
      ...this.chainFrom(edge),
    ];
  }

  /** Notes that lead back from a call to a compute construct. */
  chainFrom({ caller, call }: { caller: ProcedureSummary; call: CallPlace }): ResolvedNote[] {
    if (!call.region) return this.chainTo(caller);
    return [{ site: call.region.site, message: `the call is in this '${call.region.name}' construct` }];
  }

  /** Notes that lead back from a procedure to a compute construct, or else to its directive. */
  chainTo(procedure: ProcedureSummary): ResolvedNote[] {
    const notes: ResolvedNote[] = [];
    const { reachedBy } = this.traced();
    let current = procedure;
    for (let edge = reachedBy.get(current); edge; edge = reachedBy.get(current)) {
      notes.push({
        site: edge.call.site,
        message: `'${edge.callee.name}' is ${verbOf(edge.call)} here, in '${edge.caller.name}'`,
      });
      if (edge.call.region) {
        const ends =
          notes.length > LONGEST_CHAIN ? notes.toSpliced(LONGEST_CHAIN - 1, notes.length - LONGEST_CHAIN) : notes;
        return [...ends, ...this.chainFrom(edge)];
      }
      current = edge.caller;
    }
    const [routine] = procedure.routines;
    const how = routine?.form === "implicit" ? "is used by a routine" : "is made a routine";
    return routine ? [{ site: routine.site, message: `'${procedure.name}' ${how} here` }] : [];
  }
}
