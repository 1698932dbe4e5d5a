/** The small edits that rules offer for a directive. */
import { InputError, type Fix } from "../source/diagnostic.ts";
import type { RuleName } from "../source/rules.ts";
import type { Span } from "../source/text.ts";
import type { Clause, Directive } from "./model.ts";

export function replacing(span: Span, replacement: string, safe: boolean): Fix {
  return { title: `Write '${replacement}'`, safe, edits: [{ span, replacement }] };
}

export function removing({ name, span }: Clause<unknown>): Fix {
  return { title: `Remove this '${name}'`, safe: false, edits: [{ span, replacement: "" }] };
}

/** Adds a clause that applies to every device, so before any `device_type`. */
export function adding(directive: Directive<unknown>, clause: string, safe: boolean): Fix {
  const group = directive.clauses.find(({ name }) => name === "device_type");
  const at = group ? group.span.start : directive.span.end;
  const span = { source: directive.span.source, start: at, end: at };
  return { title: `Add '${clause}'`, safe, edits: [{ span, replacement: group ? `${clause} ` : ` ${clause}` }] };
}

/** The fault of a word that the tables lack, where `meant` is the nearest one that they have. */
export function misspelt(rule: RuleName, span: Span, message: string, meant: string | undefined): InputError {
  if (meant === undefined) return new InputError(rule, span, message);
  return new InputError(rule, span, `${message}; did you mean '${meant}'?`, undefined, replacing(span, meant, false));
}
