/** What the rules that span files need to know of one. It is small, and plain data, so a worker can send it. */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import type { ClauseName } from "../openacc/clauses.ts";
import type { DirectiveName } from "../openacc/directives.ts";
import type { Level } from "../openacc/levels.ts";
import type { Procedure, Variable } from "../openacc/outline.ts";
import type { Site } from "../source/resolved.ts";

export type Device = Exclude<DeviceType, "none" | "star" | "default">;
export const devices: readonly Device[] = ["host", "multicore", "nvidia", "radeon"];

/** `star` stands for the devices that are not named. */
export type DeviceOrStar = Exclude<DeviceType, "none">;

/** A value for each device that a directive names, if it names any, and one for the others. */
export interface ByDevice<T> {
  readonly star: T;
  readonly named?: { readonly [device in DeviceOrStar]?: T };
}

export function onDevice<T>({ star, named }: ByDevice<T>, device: DeviceOrStar): T {
  return named && device in named ? (named[device] as T) : star;
}

export function valuesOf<T>({ star, named }: ByDevice<T>): T[] {
  return named ? [star, ...Object.values(named)] : [star];
}

const onlyStar: readonly DeviceOrStar[] = ["star"];

/** `star`, and each device that one of these names. */
export function devicesIn(...lists: readonly (readonly (ByDevice<unknown> | undefined)[])[]): readonly DeviceOrStar[] {
  let found = onlyStar;
  for (const list of lists) {
    for (const values of list)
      if (values?.named) found = [...new Set([...found, ...(Object.keys(values.named) as DeviceOrStar[])])];
  }
  return found;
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

export interface Routine extends ByDevice<Setting> {
  /** The directive; or for an implicit one, the call or `bind` that brought it about. */
  readonly site: Site;
  /** `levelless` has no level clause, and so means seq. Nothing is sure of one that is `faulty`. */
  readonly form: "explicit" | "levelless" | "faulty" | "implicit";
  readonly nohost: boolean;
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
  readonly statics: readonly { readonly name: string; readonly site: Site; readonly written: boolean }[];
}

/** Where a directive's line can be added, and the text that goes before and after its clauses. */
export interface Insertion {
  readonly site: Site;
  readonly before: string;
  readonly after: string;
}

export interface ProcedureSummary extends Pick<Procedure, "name" | "linkName" | "exported" | "imported" | "origin"> {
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
export function settingOf(routines: readonly Routine[], device: DeviceOrStar): Setting {
  if (routines.length === 1) return onDevice(routines[0], device);
  const stated = routines.toSorted((a, b) => Number(a.form === "levelless") - Number(b.form === "levelless"));
  const settings = stated.map((routine) => onDevice(routine, device));
  return {
    level: settings.find(({ level }) => level !== undefined)?.level,
    bind: settings.find(({ bind }) => bind)?.bind,
  };
}

/** Whether some device runs the procedure's own body, and not one that `bind` names. */
export function runsOwnBody(routines: readonly Routine[]): boolean {
  return (
    routines.length > 0 &&
    devicesIn(routines).some((device) => {
      const { level, bind } = settingOf(routines, device);
      return level !== undefined && !bind;
    })
  );
}

export function bindsOf(routines: readonly Routine[]): Bind[] {
  const binds: Bind[] = [];
  for (const routine of routines) {
    for (const { bind } of valuesOf(routine)) if (bind) binds.push(bind);
  }
  return binds;
}

export function isNohost(routines: readonly Routine[]): boolean {
  return routines.some(({ nohost }) => nohost);
}
