/** What the rules that span files need to know of one. It is small, and plain data, so a worker can send it. */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import type { ClauseName } from "../openacc/clauses.ts";
import type { DirectiveName } from "../openacc/directives.ts";
import type { Level } from "../openacc/levels.ts";
import type { Procedure } from "../openacc/outline.ts";
import type { Site } from "../source/resolved.ts";

export type Device = Exclude<DeviceType, "none" | "star">;
export const devices: readonly Device[] = ["host", "multicore", "nvidia", "radeon"];

/** A value for each device that a directive names, and one for the others. */
export type ByDevice<T> = { readonly star: T } & { readonly [device in Device]?: T };

export function onDevice<T>(values: ByDevice<T>, device: Device | "star"): T {
  return device in values ? (values[device] as T) : values.star;
}

/** `star`, and each device that one of these names. */
export function devicesIn(all: readonly (ByDevice<unknown> | undefined)[]): (Device | "star")[] {
  return [...new Set(["star", ...all.flatMap((values) => Object.keys(values ?? {}))])] as (Device | "star")[];
}

export interface Bind {
  /** As written, without quotes. */
  readonly name: string;
  readonly linkName: string;
  readonly quoted: boolean;
  readonly site: Site;
}

export interface Setting {
  readonly level?: Level;
  readonly bind?: Bind;
}

export interface Routine {
  /** The directive; or for an implicit one, the call or `bind` that brought it about. */
  readonly site: Site;
  /** `levelless` has no level clause, and so means seq. Nothing is sure of one that is `faulty`. */
  readonly form: "explicit" | "levelless" | "faulty" | "implicit";
  readonly nohost: boolean;
  readonly settings: ByDevice<Setting>;
}

export interface LevelAt {
  readonly level: Level;
  readonly site: Site;
}

export interface CallSummary {
  /** An index into the unit's `procedures`. */
  readonly callee: number;
  readonly site: Site;
  /** The compute construct around it. */
  readonly region?: { readonly name: DirectiveName; readonly site: Site };
  /** The lowest level of the loops around it. Its keys are the devices that the constructs around it name. */
  readonly loops?: ByDevice<LevelAt | undefined>;
}

export interface VariableUse {
  readonly name: string;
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
  readonly statics: readonly { readonly name: string; readonly site: Site; readonly written: boolean }[];
}

/** Where a directive's line can be added, and the text that goes before and after its clauses. */
export interface Insertion {
  readonly site: Site;
  readonly before: string;
  readonly after: string;
}

export interface ProcedureSummary extends Pick<Procedure, "name" | "linkName" | "exported" | "origin"> {
  readonly site: Site;
  readonly defined: boolean;
  /** False if a `bind` clause is all that speaks of it. */
  readonly declared: boolean;
  /** The directives that this file sees for it, or else an implicit one. */
  readonly routines: readonly Routine[];
  /** All those on the device. Of the others, enough to find each procedure that the file calls from the host. */
  readonly calls: readonly CallSummary[];
  /** Set if it is defined, and has a device version. */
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
  /** Whether it includes something that we could not read. */
  readonly incomplete: boolean;
  /** One for each link name. */
  readonly procedures: readonly ProcedureSummary[];
  readonly globals: readonly GlobalSummary[];
  /** The devices that its `device_type` clauses name. */
  readonly devices: readonly Device[];
}

/** What a procedure's directives come to for one device. */
export function settingOf(routines: readonly Routine[], device: Device | "star"): Setting {
  const stated = routines.toSorted((a, b) => Number(a.form === "levelless") - Number(b.form === "levelless"));
  const settings = stated.map((routine) => onDevice(routine.settings, device));
  return {
    level: settings.find(({ level }) => level !== undefined)?.level,
    bind: settings.find(({ bind }) => bind)?.bind,
  };
}

/** Whether some device runs the procedure's own body, and not one that `bind` names. */
export function runsOwnBody(routines: readonly Routine[]): boolean {
  return devicesIn(routines.map(({ settings }) => settings)).some((device) => {
    const { level, bind } = settingOf(routines, device);
    return level !== undefined && !bind;
  });
}

export function bindsOf(routines: readonly Routine[]): Bind[] {
  return routines.flatMap(({ settings }) => Object.values(settings).flatMap(({ bind }) => bind ?? []));
}

export function isNohost(routines: readonly Routine[]): boolean {
  return routines.some(({ nohost }) => nohost);
}
