/** The routines of a program as a table, as JSON, and as a Graphviz call graph. */
import { devices, type Device, defaultDeviceType } from "../../openacc/devices.ts";
import type { LevelName } from "../../openacc/levels.ts";
import { bindsOf } from "../../openacc/routines/settings.ts";
import { printable, printableName } from "../../source/render.ts";
import type { CallGraph } from "../call-graph.ts";
import { describeResolution, identityOf, resolveRoutine, routinesOf, type ProgramRoutine } from "../routines.ts";
import type { ProcedureSummary, UnitSummary } from "../summary.ts";

/** The output formats. If no device is given, each describes all devices. */
export const routineFormats = { table, json, dot } satisfies Record<
  string,
  (graph: CallGraph, device?: Device) => string
>;

function table(graph: CallGraph, device?: Device): string {
  const shown = device ? [device] : devices;
  const rows = routinesOf(graph).map((routine) => {
    const resolutions = shown.map((each) => resolveRoutine(routine, each));
    const [{ nohost, implicit, file, line }] = resolutions;
    const origin = [nohost ? "yes" : "no", implicit ? "implicit" : "explicit", `${file}:${line}`];
    return [routine.name, ...resolutions.map(describeResolution), ...origin].map(printableName);
  });
  const lines = [["routine", ...shown, "nohost", "directive", "from"], ...rows];
  const widths = lines[0].map((_, column) => lines.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  return lines
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padEnd(widths[column] + 2))
          .join("")
          .trimEnd()}\n`,
    )
    .join("");
}

function json(graph: CallGraph, device?: Device): string {
  const entries = routinesOf(graph).flatMap((routine) =>
    device
      ? resolveRoutine(routine, device)
      : devices.map((deviceType) => ({ ...resolveRoutine(routine, deviceType), deviceType })),
  );
  return `${JSON.stringify(entries, null, 2)}\n`;
}

const colours: Readonly<Record<LevelName, string>> = {
  gang: "lightsalmon",
  worker: "khaki",
  vector: "palegreen",
  seq: "lightblue",
};

/** Graphviz reads both backslash escapes and HTML's entities in a label. */
function quote(text: string): string {
  return `"${printable(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;").replaceAll("\n", "\\n")}"`;
}

function styleOf(routine: ProgramRoutine, device: Device): string {
  const resolution = resolveRoutine(routine, device);
  const { level, nohost, implicit } = resolution;
  const label = `${routine.name}\n${describeResolution(resolution)}${nohost ? " nohost" : ""}`;
  return `label=${quote(label)}, style="filled${implicit ? ",dashed" : ""}", fillcolor=${level ? colours[level] : "white"}`;
}

/** A box holds compute constructs, a dashed node is an implicit routine, and a red one has no device version. */
function dot(graph: CallGraph, device: Device = defaultDeviceType): string {
  const lines = new Set<string>();
  const ids = new Map<ProcedureSummary | string, string>();
  let count = 0;
  function addNode(keys: readonly (ProcedureSummary | string)[], style: string): string {
    const id = `n${count++}`;
    for (const key of keys) ids.set(key, id);
    lines.add(`${id} [${style}];`);
    return id;
  }
  function idOf(unit: UnitSummary, procedure: ProcedureSummary, style: string): string {
    const definition = graph.definitionsOf(unit, procedure).at(0)?.item;
    const key = definition ? identityOf(definition) : procedure.linkName;
    const known = ids.get(procedure) ?? (definition && ids.get(definition)) ?? ids.get(key);
    return known ?? addNode([key], `label=${quote(procedure.name)}, ${style}`);
  }

  for (const routine of routinesOf(graph)) addNode(routine.views, styleOf(routine, device));
  for (const { unit, caller, call } of graph.deviceCalls) if (call.region) idOf(unit, caller, "shape=box");
  for (const { unit, caller, call, callee } of graph.deviceCalls) {
    if (callee.origin === "library") continue;
    const style = call.address ? " [style=dotted, label=address]" : "";
    lines.add(`${idOf(unit, caller, "shape=box")} -> ${idOf(unit, callee, "color=red")}${style};`);
  }
  for (const { unit, item } of graph.procedures) {
    for (const target of bindsOf(item.routines).flatMap((bind) => graph.targetsOf(unit, bind))) {
      lines.add(
        `${idOf(unit, item, "color=red")} -> ${idOf(target.unit, target.item, "color=red")} [style=dotted, label=bind];`,
      );
    }
  }
  return `digraph routines {\n  rankdir=LR;\n${[...lines].map((line) => `  ${line}\n`).join("")}}\n`;
}
