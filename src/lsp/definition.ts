/** Goes from a name in a clause to its declaration, or from `bind` and `routine(name)` to a procedure's definition. */
import { basename, resolve } from "node:path";
import type { Location, Position } from "vscode-languageserver";
import { CallGraph } from "../check/call-graph.ts";
import type { Analysis } from "../driver/job.ts";
import { bindsOf } from "../openacc/routines/settings.ts";
import { siteOf, type Site } from "../source/resolved.ts";
import { spanText } from "../source/text.ts";
import type { Documents } from "./documents.ts";
import { overlaps } from "./positions.ts";
import type { Project } from "./project.ts";

interface Named {
  readonly site: Site;
  readonly declaration: Site;
  /** The name as its declaration spells it. */
  readonly name: string;
  readonly linkName?: string;
}

function mentionsJob({ unit }: Analysis): Named[] {
  return unit
    .outline()
    .mentions()
    .map(({ span, declaration, linkName }) => ({
      site: siteOf(span),
      declaration: siteOf(declaration),
      name: spanText(declaration),
      linkName,
    }));
}

export async function definitionAt(
  path: string,
  position: Position,
  project: Project,
  documents: Documents,
): Promise<Location[]> {
  const input = project.inputReading(path);
  if (!input) return [];
  const isHere = (site: Site): boolean =>
    resolve(site.path) === path && overlaps(documents.locationOf(site).range, { start: position, end: position });
  const graph = new CallGraph(project.checked.flatMap(({ value }) => value ?? []));
  const unit = graph.units.find((each) => each.path === input.path);

  const bind = unit?.procedures.flatMap(({ routines }) => bindsOf(routines)).find(({ site }) => isHere(site));
  const targets = unit && bind ? graph.targetsOf(unit, bind) : [];
  if (targets.length > 0) return targets.map(({ item }) => documents.locationOf(item.site));

  const { value: mentions = [] } = await project.run(input, mentionsJob, undefined);
  const size = ({ site }: Named): number => site.end - site.start;
  const mention = mentions
    .filter(({ site }) => isHere(site))
    .sort((a, b) => size(a) - size(b))
    .at(0);
  if (!mention) return [];
  const procedure = unit?.procedures.find(({ linkName }) => linkName === mention.linkName);
  const definitions = unit && procedure ? graph.definitionsOf(unit, procedure).map(({ item }) => item.site) : [];
  const sites = definitions.length > 0 ? definitions : [await declarationInSource(mention, input.path, project)];
  return sites.flatMap((site) => (site ? documents.locationOf(site) : []));
}

/** Returns the site of a declaration. One in a module file of ours is looked up again in that module's source. */
async function declarationInSource(
  { declaration, name }: Named,
  user: string,
  project: Project,
): Promise<Site | undefined> {
  const source = project.modules.sourceOf(basename(declaration.path), user);
  const input = source === undefined ? undefined : project.inputReading(source);
  if (!input) return declaration;
  const module = basename(declaration.path).replace(/\.s?mod$/, "");
  const job = ({ unit }: Analysis): Site | undefined => {
    const span = unit.outline().declarationIn?.(module, name);
    return span && siteOf(span);
  };
  return (await project.run(input, job, undefined)).value;
}
