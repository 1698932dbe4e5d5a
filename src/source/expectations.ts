/** Diagnostics that an input says it should get, in comments such as `expected-error@+1 {{text}}`. */
import { normalize } from "node:path";
import type { Diagnostic } from "./diagnostic.ts";
import { append } from "./maps.ts";
import { resolveDiagnostic, type ResolvedDiagnostic, type Site } from "./resolved.ts";
import { decode, type SourceFile, type Span } from "./text.ts";

export interface Expectation {
  readonly label: string;
  /** A file and a line. It is undefined for `@unknown`, which any place satisfies. */
  readonly place: string | undefined;
  readonly text: string;
  readonly isPattern: boolean;
  readonly span: Span;
}

const EXPECTATION =
  /expected-(error|warning|remark|note)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{((?:(?! expected-).)*)\}\}/g;

const placeOf = (path: string, line: number): string => `${normalize(path)}:${line}`;

const STEPS: Readonly<Record<string, number | undefined>> = { above: -1, below: 1 };

export function expectationsIn(file: SourceFile): Expectation[] {
  const matches = [...file.text.matchAll(EXPECTATION)].map((match) => ({ match, ...file.position(match.index) }));
  const lines = new Set(matches.map(({ line }) => line));
  return matches.map(({ match, line }) => {
    const [whole, label, regular, where = "+0", text] = match;
    const step = STEPS[where] ?? 0;
    if (step === 0) line += Number(where);
    else while (lines.has(line)) line += step;
    const span = { source: file, start: match.index, end: match.index + whole.length };
    return {
      label,
      place: where === "unknown" ? undefined : placeOf(file.path, line),
      text: decode(text),
      isPattern: !!regular,
      span,
    };
  });
}

/** In the text of an `-re` expectation, what stands in `{{...}}` is a regular expression. */
function satisfies({ text, isPattern }: Expectation, message: string): boolean {
  if (!isPattern) return message.includes(text);
  const escape = (literal: string): string => literal.replace(/[^\w\s]/g, "\\$&");
  const parts = text.split(/\{\{(.*?)\}\}/).map((part, position) => (position % 2 ? `(?:${part})` : escape(part)));
  try {
    return new RegExp(parts.join("")).test(message);
  } catch {
    // A malformed pattern matches nothing, and so is reported as not produced.
    return false;
  }
}

/**
 * Gives an error for each diagnostic that was not expected, and for each expectation that was not met.
 * A note may be expected, but need not be. The text may name the rule, as `[rule-name]`.
 */
export function unmetExpectations(
  files: readonly SourceFile[],
  diagnostics: readonly ResolvedDiagnostic[],
): ResolvedDiagnostic[] {
  const expectations = files.flatMap(expectationsIn);
  const met = new Set<Expectation>();
  const byPlace = new Map<string | undefined, Expectation[]>();
  for (const each of expectations) append(byPlace, each.place, each);

  function meets(label: string, site: Site | undefined, message: string): boolean {
    const places = site ? [placeOf(site.path, site.line), undefined] : [undefined];
    const candidates = places.flatMap((place) => byPlace.get(place) ?? []);
    const fitting = candidates.filter((each) => each.label === label && satisfies(each, message));
    const chosen = fitting.find((each) => !met.has(each)) ?? fitting[0];
    if (chosen) met.add(chosen);
    return chosen !== undefined;
  }

  const faults: ResolvedDiagnostic[] = [];
  for (const diagnostic of diagnostics) {
    const { severity, site, message, rule, notes } = diagnostic;
    for (const note of notes) meets("note", note.site, note.message);
    if (meets(severity, site, `${message} [${rule}]`)) continue;
    faults.push({ ...diagnostic, severity: "error", message: `unexpected ${severity}: ${message}` });
  }
  for (const { label, text, span } of expectations.filter((each) => !met.has(each))) {
    const message = `expected ${label} "${text}" was not produced`;
    const missing: Diagnostic = { rule: "expected-diagnostic", severity: "error", span, message };
    faults.push(resolveDiagnostic(missing));
  }
  return faults;
}
