/** Which variables a construct gives a copy of, by OpenMP 4.5's rules for data sharing and data mapping (2.15). */
import { spanText } from "../source/text.ts";
import type { Listed, OpenMpDirective } from "./parse.ts";

const isAnyOf = ({ names }: OpenMpDirective, ...wanted: string[]): boolean =>
  names.some((name) => wanted.includes(name));

/** Whether the variables from outside it are shared by the tasks within. */
export const startsTeam = (directive: OpenMpDirective): boolean => isAnyOf(directive, "parallel", "teams");

/** Whether `omp_get_level` counts it. */
export const isParallel = (directive: OpenMpDirective): boolean => isAnyOf(directive, "parallel");

/** Whether a variable that no clause names may get a copy. */
export const startsTask = (directive: OpenMpDirective): boolean =>
  isAnyOf(directive, "parallel", "teams", "target", "task", "taskloop");

/** Whether the counters of its own loops end with the values that they would have without it. */
export const keepsCounters = (directive: OpenMpDirective): boolean => isAnyOf(directive, "simd", "loop");

/** What the clauses ask a copy of. A variable that is both first and last private needs none. */
export function listedCopies({ listed }: OpenMpDirective): Listed[] {
  const originals = new Set(listed.filter(({ sharing }) => sharing === "original").map(({ span }) => spanText(span)));
  return listed.filter(({ span, sharing }) => {
    if (sharing === "firstprivate") return !originals.has(spanText(span));
    return sharing === "private" || sharing === "reduction";
  });
}

/** The items in an order in which the last to name a variable decides. `shared` on one part yields to any other clause. */
export function byPrecedence({ listed }: OpenMpDirective): Listed[] {
  return listed.toSorted((a, b) => Number(b.sharing === "shared") - Number(a.sharing === "shared"));
}

/** What a front end knows of a variable that the construct uses. */
export interface Facts {
  /** What the clauses say of it, if they name it. */
  readonly listed: Listed["sharing"] | undefined;
  /** The variable's category, as `defaultmap` names it. */
  readonly category: "scalar" | "pointer" | "aggregate" | "allocatable";
  /** Whether a target region copies it unless told otherwise. */
  readonly passedByValue: boolean;
  /** Whether every thread of the team around the construct would see this one variable. */
  readonly sharedAround: boolean;
}

/** The copy that a variable gets though no clause asks for one. */
export function implicitCopy(directive: OpenMpDirective, facts: Facts): "private" | "firstprivate" | undefined {
  const { listed, category, passedByValue, sharedAround } = facts;
  if (listed !== undefined && listed !== "shared") return undefined;
  if (isAnyOf(directive, "target")) {
    const [behaviour = "default"] = directive.defaultMaps.find(([, kind]) => kind === category || kind === "all") ?? [];
    if (behaviour === "firstprivate" || (behaviour === "default" && passedByValue)) return "firstprivate";
  }
  const { otherwise } = directive;
  if (listed === "shared") return undefined;
  if (otherwise !== undefined) return otherwise === "private" || otherwise === "firstprivate" ? otherwise : undefined;
  const isTask = isAnyOf(directive, "task", "taskloop") && !startsTeam(directive);
  return isTask && !sharedAround ? "firstprivate" : undefined;
}
