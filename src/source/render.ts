/** Diagnostics as text for a person: the message, the source line, and a caret under the range. */
import colors from "picocolors";
import type { ResolvedDiagnostic, Site } from "./resolved.ts";
import { decode } from "./text.ts";

type Palette = ReturnType<typeof colors.createColors>;

const labelColors = { error: "red", warning: "magenta", remark: "blue", note: "cyan" } as const;

/** Of a longer line, only this many bytes around the caret are shown. */
const widestExcerpt = 200;

/** Ends with a newline. */
export function renderDiagnostic(diagnostic: ResolvedDiagnostic, colored = false): string {
  const palette = colors.createColors(colored);
  const { rule, severity, message, site, trail, notes, fix } = diagnostic;
  let text = entry(palette, severity, site, `${palette.bold(printable(message))} [${rule}]`);
  for (const note of [...trail, ...notes]) text += entry(palette, "note", note.site, printable(note.message));
  if (fix) text += `      = ${palette.green("fix")}: ${printable(fix.title)}\n`;
  return text;
}

function entry(palette: Palette, label: keyof typeof labelColors, site: Site | undefined, message: string): string {
  const where = site ? `${printable(site.path)}:${site.line}:${site.column}` : "acclower";
  const heading = `${palette.bold(`${where}:`)} ${palette.bold(palette[labelColors[label]](`${label}:`))} ${message}\n`;
  return site?.lineText ? heading + excerpt(palette, site) : heading;
}

function excerpt(palette: Palette, { line, column, endLine, endColumn, lineText }: Site): string {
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
  const caret = palette.green("^".padEnd([...marked].length, "~"));
  return `${number} | ${before}${marked}${after}\n${" ".repeat(number.length)} | ${" ".repeat([...before].length)}${caret}\n`;
}

/** Keeps the input's control characters from reaching the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, " ");
}
