/** Diagnostics as a SARIF 2.1.0 log. */
import { isAbsolute, normalize, sep } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { Severity } from "../../source/diagnostic.ts";
import type { ResolvedDiagnostic, ResolvedFix, Site } from "../../source/resolved.ts";
import { decode } from "../../source/text.ts";
import { catalogue } from "../../source/rules.ts";
import { firstLineColumns } from "./columns.ts";

const levels: Readonly<Record<Severity, string>> = { error: "error", warning: "warning", remark: "note" };

/** In a message, braces mark placeholders, and `[text](target)` is a link (SARIF 3.11.5 and 3.11.6). */
function messageOf(text: string): object {
  const literal = text.replace(/[{}]/g, "$&$&");
  return { text: literal.includes("](") ? literal.replace(/[[\]\\]/g, "\\$&") : literal };
}

function artifactLocation(path: string): object {
  const uri = normalize(path).split(sep).map(encodeURIComponent).join("/");
  return { uri: isAbsolute(path) ? `file://${uri}` : uri };
}

function regionOf(site: Site): object {
  const [startColumn, endColumn] = firstLineColumns(site);
  const { line: startLine, endLine } = site;
  return endLine === startLine ? { startLine, startColumn, endColumn } : { startLine, startColumn, endLine };
}

function locationOf(site: Site): object {
  return { physicalLocation: { artifactLocation: artifactLocation(site.path), region: regionOf(site) } };
}

function fixOf({ title, edits }: ResolvedFix): object {
  const artifactChanges = [...new Set(edits.map(({ site }) => site.path))].map((path) => ({
    artifactLocation: artifactLocation(path),
    replacements: edits
      .filter(({ site }) => site.path === path)
      .map(({ site, replacement }) => ({
        deletedRegion:
          site.endLine === site.line ? regionOf(site) : { byteOffset: site.start, byteLength: site.end - site.start },
        insertedContent: { text: decode(replacement) },
      })),
  }));
  return { description: messageOf(title), artifactChanges };
}

export function formatSarif(diagnostics: readonly ResolvedDiagnostic[]): string {
  const names = [...new Set(diagnostics.map(({ rule }) => rule))].sort();
  const rules = names.map((id) => ({
    id,
    shortDescription: { text: catalogue[id].summary },
    help: { text: `Run 'acclower explain ${id}' for examples.` },
  }));
  // Code scanning refuses a result that has no place, and such a fault is one of the run, not of the code.
  const toolExecutionNotifications = diagnostics
    .filter(({ site }) => !site)
    .map(({ rule, severity, message }) => ({
      level: levels[severity],
      message: messageOf(message),
      associatedRule: { id: rule },
    }));
  const invocation = { executionSuccessful: toolExecutionNotifications.length === 0, toolExecutionNotifications };
  const results = diagnostics
    .flatMap(({ site, ...rest }) => (site ? { ...rest, site } : []))
    .map(({ rule, severity, message, site, trail, notes, fix }) => ({
      ruleId: rule,
      ruleIndex: names.indexOf(rule),
      level: levels[severity],
      message: messageOf(message),
      locations: [locationOf(site)],
      relatedLocations: [...trail, ...notes].map((note, id) => ({
        id,
        ...locationOf(note.site),
        message: messageOf(note.message),
      })),
      fixes: fix && [fixOf(fix)],
    }));
  const tool = { driver: { name: "acclower", version: manifest.version, rules } };
  const log = {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool, invocations: [invocation], columnKind: "utf16CodeUnits", results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
