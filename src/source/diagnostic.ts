/** What we have to say about the input, as plain data. Text, JSON, SARIF and LSP are views of it. */
import { limits } from "./limits.ts";
import type { RuleName } from "./rules.ts";
import type { Span } from "./text.ts";

export type Severity = "error" | "warning" | "remark";

export interface Diagnostic {
  readonly rule: RuleName;
  readonly severity: Severity;
  readonly span: Span;
  /** Ordinary text: `decode` source bytes before quoting them. */
  readonly message: string;
  readonly notes?: readonly Note[];
  readonly fix?: Fix;
  /** Another name that chooses it, for a warning that is only part of its rule: GCC's, or that of a rule of ours. */
  readonly alias?: string;
}

export interface Note {
  readonly span: Span;
  readonly message: string;
}

export interface Fix {
  readonly title: string;
  /** Whether the fix can be applied without asking what the author meant. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
}

export interface Edit {
  readonly span: Span;
  readonly replacement: string;
}

/** Collects the diagnostics of one piece of work. */
export class Diagnostics {
  readonly all: Diagnostic[] = [];
  errorCount = 0;

  report(diagnostic: Diagnostic): void {
    if (this.errorCount === limits.errors)
      throw new InputError(
        "limit",
        diagnostic.span,
        `this file has more than ${limits.errors} errors; the rest is not read`,
      );
    this.all.push(diagnostic);
    if (diagnostic.severity === "error") this.errorCount++;
  }

  error(rule: RuleName, span: Span, message: string, notes?: readonly Note[]): void {
    this.report({ rule, severity: "error", span, message, notes });
  }

  warning(rule: RuleName, span: Span, message: string, notes?: readonly Note[]): void {
    this.report({ rule, severity: "warning", span, message, notes });
  }

  /** A form outside the standards whose meaning is clear. `--strict` makes these errors. */
  extension(span: Span, message: string, notes?: readonly Note[], fix?: Fix): void {
    this.report({ rule: "portability", severity: "warning", span, message, notes, fix });
  }

  /** Valid input that we cannot compile. `check` leaves these out, since the program is not at fault. */
  unsupported(span: Span, what: string): void {
    this.error("unsupported", span, `${what} is not supported`);
  }

  /** Reports, in upstream's words, what a pass refuses because upstream's pass of that name does. */
  notYetImplemented(span: Span, what: string): void {
    this.error("unsupported", span, `not yet implemented: ${what}`);
  }
}

/** Unwinds from a fault in the input after which the work at hand cannot go on. Whoever catches it reports it. */
export class InputError extends Error {
  readonly diagnostic: Diagnostic;
  /** The errors that follow from the first, for a caller that shows all of MLIR's. */
  readonly consequences: Diagnostic[] = [];

  constructor(rule: RuleName, span: Span, message: string, notes?: readonly Note[], fix?: Fix) {
    super(message);
    this.diagnostic = { rule, severity: "error", span, message, notes, fix };
  }
}
