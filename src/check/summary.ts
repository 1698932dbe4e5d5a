/** What the rules that span files need to know of one. It is small, and plain data, so a worker can send it. */
import type { ClauseName } from "../openacc/clauses.ts";
import type { Device } from "../openacc/devices.ts";
import type { DirectiveName } from "../openacc/directives.ts";
import type { Call, IndirectCall, Procedure, Variable } from "../openacc/outline.ts";
import type { ByDevice, LevelAt, Routine } from "../openacc/routines/settings.ts";
import type { Site } from "../source/resolved.ts";

export interface CallPlace {
  readonly site: Site;
  /** The compute construct around it. */
  readonly region?: { readonly name: DirectiveName; readonly site: Site };
}

export interface IndirectCallSummary extends CallPlace, Pick<IndirectCall, "method" | "lacksRoutine"> {}

export interface CallSummary extends CallPlace, Pick<Call, "address"> {
  /** An index into the unit's `procedures`. */
  readonly callee: number;
  /** The lowest level of the loops around it. It names each device that the constructs around it name. */
  readonly loops?: ByDevice<LevelAt | undefined>;
}

export interface VariableUse extends Pick<Variable, "name" | "linkName" | "imported"> {
  readonly site: Site;
  readonly declaration: Site;
}

/** What matters of a procedure's body once it runs on a device. */
export interface DeviceBody {
  /** The highest level of each loop directive outside compute constructs. */
  readonly loops: readonly ByDevice<LevelAt | undefined>[];
  /** The first use of each global that no `declare` names. */
  readonly globals: readonly VariableUse[];
  /** The static variables that no `declare` names. */
  readonly statics: readonly {
    readonly name: string;
    readonly site: Site;
    readonly use: "read" | "set-first" | "shared" | "changed";
  }[];
}

/** Where a directive's line can be added, and the text that goes before and after its clauses. */
export interface Insertion {
  readonly site: Site;
  readonly before: string;
  readonly after: string;
}

export interface ProcedureSummary extends Pick<
  Procedure,
  "name" | "linkName" | "exported" | "imported" | "origin" | "hasHiddenBody"
> {
  readonly site: Site;
  readonly defined: boolean;
  /** It is false if only a `bind` clause mentions the procedure. */
  readonly declared: boolean;
  /** The directives that this file sees for it, or else an implicit one. */
  readonly routines: readonly Routine[];
  /**
   * All of its calls on the device, and enough of the others to find each procedure that the file calls from the host.
   */
  readonly calls: readonly CallSummary[];
  /** Those on the device. */
  readonly indirectCalls: readonly IndirectCallSummary[];
  /** Its body, if it is defined here and has a device version. */
  readonly body?: DeviceBody;
  /** For one that has no `routine`. */
  readonly insertion?: Insertion;
  /** Whether it holds a directive that `routine seq` would not allow. */
  readonly parallel: boolean;
}

export interface GlobalSummary {
  readonly name: string;
  readonly linkName: string;
  readonly defined: boolean;
  /** The `declare` clause that names it here. */
  readonly clause?: ClauseName;
  /** Its place in that clause, or else its definition. */
  readonly site: Site;
}

export interface UnitSummary {
  readonly path: string;
  readonly hasMain: boolean;
  /** Whether the file includes something that we could not read. */
  readonly incomplete: boolean;
  /** One for each link name. */
  readonly procedures: readonly ProcedureSummary[];
  readonly globals: readonly GlobalSummary[];
  /** The devices that its `device_type` clauses name. */
  readonly devices: readonly Device[];
  /** Whether its device code uses the host's own globals, as under unified memory. */
  readonly sharesGlobals?: boolean;
}
