/** Diagnostics traced to their files. They are plain data, so they can cross workers and outlive their source. */
import type { Diagnostic, Severity } from "./diagnostic.ts";
import type { RuleName } from "./rules.ts";
import { locate, type Place, type Span } from "./text.ts";

/** A range of a file. Lines and columns are one-based, and columns count bytes. */
export interface Site {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  /** The column just past the end. */
  readonly endColumn: number;
  /** Byte offsets. */
  readonly start: number;
  readonly end: number;
  /** The bytes of the first line. */
  readonly lineText: string;
  /** Whether a macro made the text, so that the range is the macro's use and must not be edited. */
  readonly expanded: boolean;
}

export interface ResolvedNote {
  readonly site: Site;
  readonly message: string;
}

export interface ResolvedFix {
  readonly title: string;
  readonly safe: boolean;
  readonly edits: readonly { readonly site: Site; readonly replacement: string }[];
}

export interface ResolvedDiagnostic {
  readonly rule: RuleName;
  readonly severity: Severity;
  readonly message: string;
  /** A fault that lies in no file's text, such as a file that cannot be read, has no site. */
  readonly site?: Site;
  /** The macro expansions and includes that led to `site`, innermost first. */
  readonly trail: readonly ResolvedNote[];
  readonly notes: readonly ResolvedNote[];
  readonly fix?: ResolvedFix;
  readonly alias?: string;
}

export function siteOf(span: Span): Site {
  return siteAt(locate(span));
}

function siteAt({ file, start, end, expanded = false }: Place): Site {
  const { line, column } = file.position(start);
  const last = file.position(end);
  const lineText = file.line(line);
  return { path: file.path, line, column, endLine: last.line, endColumn: last.column, start, end, lineText, expanded };
}

function resolveNote({ span, message }: { span: Span; message: string }): ResolvedNote {
  return { site: siteOf(span), message };
}

/** A fix is left out if it would edit what a macro made. */
export function resolveDiagnostic(diagnostic: Diagnostic): ResolvedDiagnostic {
  const { rule, severity, span, message, notes = [], fix, alias } = diagnostic;
  const place = locate(span);
  const trail = place.trail.map(resolveNote);
  const resolved = {
    rule,
    severity,
    message,
    site: siteAt(place),
    trail,
    notes: notes.map(resolveNote),
    ...(alias && { alias }),
  };
  if (!fix) return resolved;
  const edits = fix.edits.map(({ span, replacement }) => ({ site: siteOf(span), replacement }));
  return edits.some(({ site }) => site.expanded) ? resolved : { ...resolved, fix: { ...fix, edits } };
}

/** The rule of a diagnostic that reports our own bug. */
export const internalError = "internal-error";

export function errorWithoutSite(rule: RuleName, message: string): ResolvedDiagnostic {
  return { rule, severity: "error", message, trail: [], notes: [] };
}

/** Returns a key that is the same each time that a fault is met, as one in a header or a template may be. */
export function keyOf({ rule, site, message }: ResolvedDiagnostic): string {
  return `${rule} ${site?.start} ${site?.path} ${message}`;
}

export function hasErrors(diagnostics: readonly ResolvedDiagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}
