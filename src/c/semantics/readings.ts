/** Corrects the parser where only scope can tell a type from a value, or a template's `<` from a comparison. */
import type { Span } from "../../source/text.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { Hint } from "../syntax/hints.ts";
import type { Pieces } from "../syntax/reader.ts";
import type { Sema } from "./sema.ts";

export interface Misreading {
  readonly hint: Hint;
  /** The error to report if the other reading does not parse. */
  readonly span: Span;
  readonly message: string;
}

/** Notes that the byte at `offset` must be parsed another way. The caller continues with an unknown result. */
export function misread(sema: Sema, span: Span, offset: number, byte: number, message: string): void {
  if (sema.frame.misreadings) sema.frame.misreadings.push({ hint: [offset, byte], span, message });
  else sema.error("syntax", span, message);
}

/**
 * Analyses a piece of syntax, and parses and analyses it again with hints until its reading agrees with scope.
 *
 * The diagnostics of a rejected reading are dropped. Nothing else is undone, so `analyse` must declare nothing. The loop
 * ends because each round must add a hint at a new offset, and the piece has only so many.
 */
export function settle<T, Entry extends keyof Pieces, Node extends SyntaxNode>(
  sema: Sema,
  node: Node,
  entry: Entry,
  analyse: (sema: Sema, node: NoInfer<Node> | Pieces[Entry]) => T,
): T {
  const { diagnostics } = sema;
  const outer = sema.frame.misreadings;
  const reports = diagnostics.all.length;
  const { errorCount } = diagnostics;
  const found: Misreading[] = [];
  sema.frame.misreadings = found;
  let result = analyse(sema, node);
  for (let settled = 0; found.length > settled;) {
    const hints = found.map(({ hint }) => hint);
    const fresh =
      new Set(hints.map(([offset]) => offset)).size > new Set(hints.slice(0, settled).map(([at]) => at)).size;
    const reread = fresh ? sema.reader.piece(node, entry, hints) : undefined;
    if (!reread) {
      for (const { span, message } of found.slice(settled)) sema.error("syntax", span, message);
      break;
    }
    settled = found.length;
    diagnostics.all.length = reports;
    diagnostics.errorCount = errorCount;
    result = analyse(sema, reread);
  }
  sema.frame.misreadings = outer;
  return result;
}

/**
 * Runs work that cannot be repeated, such as a declaration. A misreading inside it does not cause the enclosing
 * piece to be parsed again.
 */
export function once<T>(sema: Sema, work: () => T): T {
  const outer = sema.frame.misreadings;
  sema.frame.misreadings = undefined;
  const result = work();
  sema.frame.misreadings = outer;
  return result;
}
