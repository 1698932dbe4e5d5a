/** Diagnostics as a SARIF 2.1.0 log. */
import { isAbsolute, join, sep } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { Severity } from "../../source/diagnostic.ts";
import type { ResolvedDiagnostic, ResolvedFix, Site } from "../../source/resolved.ts";
import { decode } from "../../source/text.ts";
import { catalogue, type RuleName } from "../../source/rules.ts";
import { countedLine, firstLineColumns } from "./columns.ts";
import { pathFrom, type Scanning } from "./scanning.ts";

const levels: Readonly<Record<Severity, string>> = { error: "error", warning: "warning", remark: "note" };

/** In a message, braces mark placeholders, and `[text](target)` is a link (SARIF 3.11.5 and 3.11.6). */
function messageOf(text: string): object {
  const literal = text.replace(/[{}]/g, "$&$&");
  return { text: literal.includes("](") ? literal.replace(/[[\]\\]/g, "\\$&") : literal };
}

/** The name by which a log refers to the root (SARIF 3.4.4). */
const ROOT = "%SRCROOT%";

const uriOf = (path: string): string => path.split(sep).map(encodeURIComponent).join("/");

function artifactLocation(root: string, given: string): object {
  const path = pathFrom(root, given);
  return isAbsolute(path) ? { uri: `file://${uriOf(path)}` } : { uri: uriOf(path), uriBaseId: ROOT };
}

/** A page starts with a title and a paragraph that says what the rule is. Its links lead to pages that a service lacks. */
function ruleOf(id: RuleName, { pageOf }: Scanning): object {
  const markdown = pageOf(id).replace(/\[([^\]\n]+)\]\([\w./-]*(?:\.md|#)[\w#-]*\)/g, "$1");
  const [, paragraph] = markdown.split("\n\n");
  return {
    id,
    shortDescription: messageOf(catalogue[id].summary),
    fullDescription: messageOf(paragraph.trim().replaceAll("\n", " ")),
    help: { text: `Run 'acclower explain ${id}' for examples.`, markdown },
  };
}

function regionOf(site: Site): object {
  const [startColumn, endColumn] = firstLineColumns(site);
  const [startLine, endLine] = [site.line, site.endLine].map(countedLine);
  return site.endLine === site.line ? { startLine, startColumn, endColumn } : { startLine, startColumn, endLine };
}

function locationOf(root: string, site: Site): object {
  return { physicalLocation: { artifactLocation: artifactLocation(root, site.path), region: regionOf(site) } };
}

function fixOf(root: string, { title, edits }: ResolvedFix): object {
  const artifactChanges = [...new Set(edits.map(({ site }) => site.path))].map((path) => ({
    artifactLocation: artifactLocation(root, path),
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

export function formatSarif(diagnostics: readonly ResolvedDiagnostic[], scanning: Scanning): string {
  const names = [...new Set(diagnostics.map(({ rule }) => rule))].sort();
  const rules = names.map((id) => ruleOf(id, scanning));
  const { root } = scanning;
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
      locations: [locationOf(root, site)],
      relatedLocations: [...trail, ...notes].map((note, id) => ({
        id,
        ...locationOf(root, note.site),
        message: messageOf(note.message),
      })),
      fixes: fix && [fixOf(root, fix)],
    }));
  const tool = { driver: { name: "acclower", version: manifest.version, rules } };
  const originalUriBaseIds = { [ROOT]: { uri: `file://${uriOf(join(root, sep))}` } };
  const log = {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool, invocations: [invocation], originalUriBaseIds, columnKind: "utf16CodeUnits", results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
