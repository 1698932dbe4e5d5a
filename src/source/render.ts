/** Diagnostics as text for a person: the message, the source line, and a caret under the range. */

import type { ResolvedDiagnostic, Site } from "./resolved.ts";
import { decode } from "./text.ts";

/** The outer layer supplies it, since only that knows whether the reader is a terminal. */
export type Paint = (style: "bold" | "red" | "green" | "blue" | "magenta" | "cyan", text: string) => string;

const labelColors = { error: "red", warning: "magenta", remark: "blue", note: "cyan" } as const;

/** Only this many bytes around the caret are shown of a longer line. */
const widestExcerpt = 200;

/** Ends with a newline. */
export function renderDiagnostic(diagnostic: ResolvedDiagnostic, paint: Paint = (_, text) => text): string {
  const { rule, severity, message, site, trail, notes, fix } = diagnostic;
  let text = entry(paint, severity, site, `${paint("bold", printable(message))} [${rule}]`);
  for (const note of [...trail, ...notes]) text += entry(paint, "note", note.site, printable(note.message));
  if (fix) text += `      = ${paint("green", "fix")}: ${printable(fix.title)}\n`;
  return text;
}

function entry(paint: Paint, label: keyof typeof labelColors, site: Site | undefined, message: string): string {
  const where = site ? `${printableName(site.path)}:${site.line}:${site.column}` : "acclower";
  const heading = `${paint("bold", `${where}:`)} ${paint("bold", paint(labelColors[label], `${label}:`))} ${message}\n`;
  return site?.lineText ? heading + excerpt(paint, site) : heading;
}

function excerpt(paint: Paint, { line, column, endLine, endColumn, lineText }: Site): string {
  const start = column - 1;
  const from = lineText.length > widestExcerpt ? Math.max(0, start - widestExcerpt / 2) : 0;
  const to = Math.min(lineText.length, from + widestExcerpt);
  const end = Math.max(start, Math.min(to, endLine === line ? endColumn - 1 : to));
  const shown = (first: number, last: number): string =>
    printable(decode(lineText.slice(first, last)).replace(/^\ufeff/, "")).replaceAll("\t", "    ");

  const before = (from > 0 ? "..." : "") + shown(from, start);
  const marked = shown(start, end);
  const after = shown(end, to) + (to < lineText.length ? "..." : "");
  const number = String(line).padStart(5);
  const caret = paint("green", "^".padEnd([...marked].length, "~"));
  return `${number} | ${before}${marked}${after}\n${" ".repeat(number.length)} | ${" ".repeat([...before].length)}${caret}\n`;
}

/** Shows the input's control characters as their pictures, one column wide, so that none acts on a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, (control) =>
    control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd",
  );
}

/** Makes a name or a path printable, and also keeps it on one line. */
export function printableName(text: string): string {
  return printable(text).replaceAll("\n", "\u240a");
}
