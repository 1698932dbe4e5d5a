/** What `routine` and `loop` directives come to on each device. It is plain data, so a worker can send it. */
import type { DeviceType } from "../../dialects/acc/attributes.ts";
import type { Site } from "../../source/resolved.ts";
import { keysOf } from "../../source/tables.ts";
import type { Level } from "../levels.ts";

/** `star` stands for the devices that are not named. */
export type DeviceOrStar = Exclude<DeviceType, "none">;

/** A value for each device that a directive names, if it names any, and one for the others. */
export interface ByDevice<T> {
  readonly star: T;
  readonly named?: { readonly [device in DeviceOrStar]?: T };
}

export function onDevice<T>({ star, named }: ByDevice<T>, device: DeviceOrStar): T {
  if (!named) return star;
  // A device's value may itself be undefined, so this looks for the key.
  const entry = Object.entries(named).find(([name]) => name === device);
  return entry ? entry[1] : star;
}

export function valuesOf<T>({ star, named }: ByDevice<T>): T[] {
  return named ? [star, ...Object.values(named)] : [star];
}

const onlyStar: readonly DeviceOrStar[] = ["star"];

/** `star`, and each device that one of these names. */
export function devicesIn(...lists: readonly (readonly (ByDevice<unknown> | undefined)[])[]): readonly DeviceOrStar[] {
  let found = onlyStar;
  for (const list of lists) {
    for (const values of list) if (values?.named) found = [...new Set([...found, ...keysOf(values.named)])];
  }
  return found;
}

export interface Bind {
  /** The name as it is written, without quotes. */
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
