/** Diagnostics as the workflow commands that GitHub Actions shows as annotations. */
import type { Severity } from "../../source/diagnostic.ts";
import type { ResolvedDiagnostic, Site } from "../../source/resolved.ts";
import { countedLine, firstLineColumns } from "./columns.ts";
import { pathFrom, type Scanning } from "./scanning.ts";

const commands: Readonly<Record<Severity, string>> = { error: "error", warning: "warning", remark: "notice" };

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** GitHub takes columns only for a range within one line. */
function placeOf(site: Site, root: string): Record<string, string | number> {
  const [line, endLine] = [site.line, site.endLine].map(countedLine);
  const [col, endColumn] = firstLineColumns(site);
  return { file: pathFrom(root, site.path), line, ...(site.endLine === site.line ? { col, endColumn } : { endLine }) };
}

export function formatGithub(diagnostics: readonly ResolvedDiagnostic[], { root }: Scanning): string {
  const lines = diagnostics.map(({ rule, severity, message, site, trail, notes }) => {
    const properties = Object.entries({ ...(site && placeOf(site, root)), title: rule });
    const details = [...trail, ...notes].map((note) => `\n${note.site.path}:${note.site.line}: note: ${note.message}`);
    const head = properties.map(([key, value]) => `${key}=${escapeProperty(String(value))}`).join(",");
    return `::${commands[severity]} ${head}::${escapeMessage(message + details.join(""))}\n`;
  });
  return lines.join("");
}
