/** Finds the directive at a position in a document that is being edited, and so may not parse. */
import type { Position } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { SourceOptions } from "../source/options.ts";

interface LineForm {
  /** Matches the start of a directive's line. */
  readonly sentinel: RegExp;
  /** Matches the end of a line that is not part of the directive, such as a continuation mark. */
  readonly tail: RegExp;
  continues(previous: string, line: string): boolean;
}

const cForm: LineForm = {
  sentinel: /^\s*#\s*pragma\s+acc\s/,
  tail: /\\\s*$/,
  continues: (previous) => /\\\s*$/.test(previous),
};
const freeForm: LineForm = {
  sentinel: /^\s*!\$acc(?:\s*&|\s)/i,
  tail: /&\s*(?:!.*)?\s*$/,
  continues: (previous, line) => freeForm.sentinel.test(line) && freeForm.tail.test(previous),
};
const fixedForm: LineForm = {
  sentinel: /^[!c*]\$acc./i,
  tail: /\s*$/,
  continues: (_, line) => /^[!c*]\$acc[^\s0]/i.test(line),
};

export interface DirectiveText {
  /** The text from the sentinel to the position, with continuation lines joined. */
  readonly typed: string;
  /** The directive's first line, counted from zero. */
  readonly firstLine: number;
}

export function lineOf(document: TextDocument, line: number): string {
  return document
    .getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } })
    .replace(/\r?\n$/, "");
}

export function directiveAt(
  document: TextDocument,
  position: Position,
  options: SourceOptions,
): DirectiveText | undefined {
  const fortranForm = options.fixedForm ? fixedForm : freeForm;
  const form = options.language === "fortran" ? fortranForm : cForm;
  let firstLine = position.line;
  const lines = [lineOf(document, firstLine).slice(0, position.character)];
  while (firstLine > 0 && form.continues(lineOf(document, firstLine - 1), lines[0]))
    lines.unshift(lineOf(document, --firstLine));
  if (!form.sentinel.test(lines[0])) return undefined;
  const parts = lines.map((line, index) => (index + 1 < lines.length ? line.replace(form.tail, " ") : line));
  return { typed: parts.map((part) => part.replace(form.sentinel, " ")).join(""), firstLine };
}
