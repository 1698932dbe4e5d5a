/** Levels of parallelism, as numbers that compare: seq < vector < worker < gang(dim:1) < gang(dim:2) < gang(dim:3). */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import { clausesFor } from "./devices.ts";
import type { Clause, Directive } from "./model.ts";

export type Level = number;
export type LevelName = "seq" | "vector" | "worker" | "gang";

const names: readonly LevelName[] = ["seq", "vector", "worker", "gang"];
export const SEQ: Level = 0;
export const GANG: Level = 3;

export function isLevelClause({ name }: Clause<unknown>): boolean {
  return names.some((level) => level === name);
}

export function levelOf(clause: Clause<unknown>): Level {
  const dimension = clause.arguments.find(({ label }) => label === "dim")?.operand?.constant ?? 1;
  return names.findIndex((level) => level === clause.name) + dimension - 1;
}

export function levelName(level: Level): LevelName {
  return names[Math.min(level, GANG)];
}

/** The dimension of a gang level. Lower levels have none. */
export function gangDimension(level: Level): number | undefined {
  return level >= GANG ? level - GANG + 1 : undefined;
}

/** Spells a level as its clause is written. */
export function describeLevel(level: Level): string {
  return level > GANG ? `gang(dim:${gangDimension(level)})` : levelName(level);
}

/** The gang, worker and vector clauses that a device gets, highest first. */
export function parallelClauses<E>(directive: Directive<E>, device: DeviceType): Clause<E>[] {
  const clauses = clausesFor(directive, device).filter((clause) => isLevelClause(clause) && clause.name !== "seq");
  return clauses.sort((a, b) => levelOf(b) - levelOf(a));
}
