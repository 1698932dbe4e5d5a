/** Finds which inputs need the Fortran modules of which others. */
import { InputError } from "../source/diagnostic.ts";
import { Failure } from "../source/failure.ts";
import { append } from "../source/maps.ts";
import { resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import type { SourceFile } from "../source/text.ts";
import { frontEndFor, type ModuleUse } from "./front-ends.ts";
import { openInput, type Input } from "./inputs.ts";
import { contextFor, type Workspace } from "./workspace.ts";

export interface ModuleOrder {
  /** For each input, this maps the index of each input that it needs to a module that it takes from there. */
  readonly needs: readonly Map<number, string>[];
  /** The modules that more than one input defines. */
  readonly ambiguous: ReadonlySet<string>;
}

const noModules: ModuleUse = { defines: [], uses: [] };

async function scan(input: Input, workspace: Workspace): Promise<ModuleUse> {
  if (input.options.language !== "fortran") return noModules;
  try {
    const { scanModules } = await frontEndFor(input);
    return scanModules?.(openInput(input, workspace.environment), contextFor(workspace, input.options)) ?? noModules;
  } catch (error) {
    // The error is reported later, when the file is analysed.
    if (error instanceof Failure || error instanceof InputError) return noModules;
    throw error;
  }
}

function sharedFolders(one: string, other: string): number {
  const folders = other.split("/").slice(0, -1);
  const different = one.split("/").findIndex((folder, index) => folder !== folders[index]);
  return different < 0 ? folders.length : different;
}

/**
 * Finds each input's dependencies. If several inputs define a module, a file takes the one nearest to it in the folder
 * tree. Among equals, it takes the first that has the same `-D` flags, or else the first.
 */
export async function orderModules(inputs: readonly Input[], workspace: Workspace): Promise<ModuleOrder> {
  const several = inputs.filter(({ options }) => options.language === "fortran").length > 1;
  const scans: ModuleUse[] = [];
  for (const input of inputs) scans.push(several ? await scan(input, workspace) : noModules);

  const definers = new Map<string, number[]>();
  scans.forEach(({ defines }, index) => {
    for (const name of new Set(defines)) append(definers, name, index);
  });
  const needs = scans.map(({ uses, defines }, index) => {
    const hasSameMacros = (other: number): boolean =>
      JSON.stringify(inputs[index].options.macros) === JSON.stringify(inputs[other].options.macros);
    const nearness = (other: number): number =>
      2 * sharedFolders(inputs[index].path, inputs[other].path) + Number(hasSameMacros(other));
    const own = new Set(defines);
    const needed = new Map<number, string>();
    for (const name of uses) {
      const candidates = definers.get(name);
      if (!candidates || own.has(name)) continue;
      const nearest = candidates.reduce((best, other) => (nearness(other) > nearness(best) ? other : best));
      needed.set(nearest, name);
    }
    return needed;
  });
  return { needs, ambiguous: new Set([...definers].filter(([, { length }]) => length > 1).map(([name]) => name)) };
}

/** Reports a cycle. In `cycle`, each input needs the next, and the last needs the first. */
export function cycleError(
  cycle: readonly number[],
  { needs }: ModuleOrder,
  inputs: readonly Input[],
  file: SourceFile,
): ResolvedDiagnostic {
  const names = cycle.map((index, at) => needs[index].get(cycle[(at + 1) % cycle.length]) ?? "");
  const steps = cycle.map((index, at) => `'${inputs[index].path}' uses '${names[at]}'`);
  const use = new RegExp(`^[ \\t]*use\\b[^!\\n]*?\\b(${names[0].replace(/\W/g, ".")})\\b`, "dim").exec(file.text);
  const [start, end] = use?.indices?.[1] ?? [0, 0];
  const message = `modules depend on each other in a cycle: ${steps.join(", and ")}`;
  return resolveDiagnostic({ rule: "module-cycle", severity: "error", span: { source: file, start, end }, message });
}
