/** What each routine of a program resolves to on each device. */
import { gangDimension, levelName, type LevelName } from "../openacc/levels.ts";
import { isNohost, onDevice, settingOf, type DeviceOrStar, type Routine } from "../openacc/routines/settings.ts";
import { append } from "../source/maps.ts";
import type { Site } from "../source/resolved.ts";
import type { CallGraph } from "./call-graph.ts";
import type { ProcedureSummary } from "./summary.ts";

/** One routine, with what every file says of it. */
export interface ProgramRoutine {
  readonly name: string;
  /** Each file's view of it, its definition first. */
  readonly views: readonly ProcedureSummary[];
  readonly directives: readonly Routine[];
}

export interface Resolution {
  readonly name: string;
  /** The level is null if the routine has no version for the device. */
  readonly level: LevelName | null;
  readonly gangDim: number | null;
  readonly bind: string | null;
  readonly nohost: boolean;
  readonly implicit: boolean;
  /** The place of the directive, or of the use that implies one. */
  readonly file: string;
  readonly line: number;
}

export function identityOf({ name, site }: { name: string; site: Site }): string {
  return `${name} ${site.start} ${site.path}`;
}

/**
 * Lists a program's routines in the order of the files. The instances of a template, and the copies of what a header
 * defines, count as one.
 */
export function routinesOf(graph: CallGraph): ProgramRoutine[] {
  const groups = new Map<string, ProcedureSummary[]>();
  const inOrder = graph.units.flatMap((unit) => {
    const items = unit.procedures.filter(({ routines }) => routines.length > 0);
    return items.sort((a, b) => a.site.start - b.site.start).map((item) => ({ unit, item }));
  });
  for (const { unit, item } of inOrder) {
    if (item.origin === "library" && item.routines.every(({ site }) => site.path !== unit.path)) continue;
    const definition = graph.definitionsOf(unit, item).at(0)?.item;
    append(groups, definition ? identityOf(definition) : item.linkName, item);
  }
  return [...groups.values()].map((group) => {
    const views = group.toSorted(
      (a, b) => Number(b.defined) - Number(a.defined) || Number(!!a.imported) - Number(!!b.imported),
    );
    const all = views.flatMap(({ routines }) => routines);
    const explicit = all.filter(({ form }) => form !== "implicit");
    return { name: views[0].name, views, directives: explicit.length > 0 ? explicit : all };
  });
}

export function resolveRoutine({ name, directives }: ProgramRoutine, device: DeviceOrStar): Resolution {
  const { level, bind } = settingOf(directives, device);
  const { site, form } = directives.find((directive) => onDevice(directive, device).level === level) ?? directives[0];
  return {
    name,
    level: level === undefined ? null : levelName(level),
    gangDim: level === undefined ? null : (gangDimension(level) ?? null),
    bind: bind?.name ?? null,
    nohost: isNohost(directives),
    implicit: form === "implicit",
    file: site.path,
    line: site.line,
  };
}

/** Spells a resolution as its clauses would be written. */
export function describeResolution({ level, gangDim, bind }: Resolution): string {
  const stated = level !== null && gangDim !== null && gangDim > 1 ? `gang(dim:${gangDim})` : (level ?? "-");
  return bind === null ? stated : `${stated} bind(${bind})`;
}
