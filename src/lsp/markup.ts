/** Writes text in Markdown, or as plain text for an editor that does not declare support for Markdown. */
import { MarkupKind } from "vscode-languageserver";
import { printableName } from "../source/render.ts";

export interface Markup {
  readonly kind: MarkupKind;
  /** Formats the user's text as code, whatever characters it has. */
  code(text: string): string;
  /** Formats a sentence of our own, whose only markup is code between backticks. */
  prose(text: string): string;
  table(heads: readonly [string, string], rows: readonly (readonly [string, string])[]): string;
}

const markdown: Markup = {
  kind: MarkupKind.Markdown,
  code(text) {
    const fence = `\`${text.replace(/[^`]/g, "")}`;
    const padding = fence.length > 1 ? " " : "";
    return fence + padding + printableName(text) + padding + fence;
  },
  prose: (text) => text,
  table: (heads, rows) =>
    [heads, ["---", "---"], ...rows]
      .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
      .join("\n"),
};

const plain: Markup = {
  kind: MarkupKind.PlainText,
  code: printableName,
  prose: (text) => text.replaceAll("`", "'"),
  table: (_, rows) => rows.map((cells) => cells.join(": ")).join("\n"),
};

/** `formats` are those that the editor declares, in the order that it prefers them. */
export function markupFor(formats: readonly MarkupKind[] = []): Markup {
  return formats[0] === MarkupKind.Markdown ? markdown : plain;
}
