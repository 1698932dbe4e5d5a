/** Verdicts as text for a person, and as JUnit XML. */
import colors from "picocolors";
import { printable } from "../source/render.ts";
import type { Verdict } from "./judge.ts";

const labels = {
  passed: ["PASS", "green"],
  updated: ["UPDATE", "yellow"],
  skipped: ["SKIP", "yellow"],
  failed: ["FAIL", "red"],
} as const;
const diffColors: Readonly<Record<string, "green" | "red" | "cyan">> = {
  "+": "green",
  "-": "red",
  "@": "cyan",
};

export function renderVerdict({ path, outcome, summary, details = "", diff = "" }: Verdict, colored: boolean): string {
  const palette = colors.createColors(colored);
  const [label, color] = labels[outcome];
  const heading = `${palette.bold(palette[color](label))} ${printable(path + (summary ? `: ${summary}` : ""))}\n`;
  const lines = printable(diff).replace(/^[-+@].*/gm, (line) => palette[diffColors[line[0]]](line));
  return heading + printable(details) + lines;
}

export function renderTotals(verdicts: readonly Verdict[]): string {
  const counts = Object.keys(labels).map((outcome) => [
    verdicts.filter((each) => each.outcome === outcome).length,
    outcome,
  ]);
  return `${counts
    .filter(([count], position) => count !== 0 || position === 0)
    .map((pair) => pair.join(" "))
    .join(", ")}\n`;
}

function escaped(text: string): string {
  return printable(text)
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\ufffe\uffff]/g, " ");
}

export function renderJUnit(verdicts: readonly Verdict[]): string {
  const cases = verdicts.map(({ path, outcome, summary = "", details = "", diff = "", seconds = 0 }) => {
    const start = `    <testcase classname="acclower" name="${escaped(path)}" time="${seconds.toFixed(3)}"`;
    if (outcome !== "failed" && outcome !== "skipped") return `${start}/>\n`;
    const tag = outcome === "failed" ? "failure" : "skipped";
    return `${start}>\n      <${tag} message="${escaped(summary)}">${escaped(details + diff)}</${tag}>\n    </testcase>\n`;
  });
  const totals = `tests="${verdicts.length}" failures="${verdicts.filter(({ outcome }) => outcome === "failed").length}"`;
  const suite = `  <testsuite name="acclower" ${totals}>\n${cases.join("")}  </testsuite>\n`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${totals}>\n${suite}</testsuites>\n`;
}
