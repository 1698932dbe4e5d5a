/** Diagnostics as a JSON array. Columns count bytes, as in the text form. */
import type { ResolvedDiagnostic, ResolvedNote, Site } from "../../source/resolved.ts";
import { decode } from "../../source/text.ts";

function rangeOf(site: Site | undefined): object {
  if (!site) return { file: null, line: null, column: null, endLine: null, endColumn: null };
  const { path: file, line, column, endLine, endColumn } = site;
  return { file, line, column, endLine, endColumn };
}

const noteOf = ({ site, message }: ResolvedNote): object => ({ ...rangeOf(site), message });

export function formatJson(diagnostics: readonly ResolvedDiagnostic[]): string {
  const entries = diagnostics.map(({ site, severity, rule, message, trail, notes, fix }) => {
    const edits = fix?.edits.map((edit) => ({ ...rangeOf(edit.site), replacement: decode(edit.replacement) }));
    const allNotes = [...trail, ...notes].map(noteOf);
    return { ...rangeOf(site), severity, rule, message, notes: allNotes, fix: fix ? { ...fix, edits } : null };
  });
  return `${JSON.stringify(entries, null, 2)}\n`;
}
