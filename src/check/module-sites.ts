/** What a file imports is placed in a module file, which nobody reads. This finds the same thing in that file's source. */
import { bindsOf } from "../openacc/routines/settings.ts";
import { append } from "../source/maps.ts";
import type { Site } from "../source/resolved.ts";
import type { CallGraph, InUnit } from "./call-graph.ts";
import type { ProcedureSummary } from "./summary.ts";

/** The map compares sites by identity. */
export function sourceSites(graph: CallGraph): Map<Site, Site> {
  const procedures = new Map<string, InUnit<ProcedureSummary>[]>();
  const globals = new Map<string, InUnit<Site>[]>();
  for (const located of graph.procedures)
    if (!located.item.imported) append(procedures, located.item.linkName, located);
  for (const unit of graph.units)
    for (const { linkName, site } of unit.globals) append(globals, linkName, { unit, item: site });

  const sites = new Map<Site, Site>();
  for (const { unit, item } of graph.procedures) {
    for (const { linkName = "", declaration, imported } of item.body?.globals ?? []) {
      const source = imported && graph.nearest(unit, globals.get(linkName) ?? []).at(0);
      if (source) sites.set(declaration, source.item);
    }
    const twins = item.imported ? graph.nearest(unit, procedures.get(item.linkName) ?? []) : [];
    const twin = (twins.find((each) => each.item.routines.length > 0) ?? twins.at(0))?.item;
    if (!twin) continue;
    sites.set(item.site, twin.site);
    const imported = item.routines.filter(({ site }) => site.path === item.site.path);
    for (const [index, { site }] of imported.entries()) sites.set(site, (twin.routines[index] ?? twin).site);
    for (const { site, linkName } of bindsOf(imported)) {
      sites.set(site, (bindsOf(twin.routines).find((bind) => bind.linkName === linkName) ?? twin).site);
    }
  }
  return sites;
}
