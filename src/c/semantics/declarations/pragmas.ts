/** The two pragmas that the preprocessor passes on: `pack`, and `acc` where no statement can stand. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { directives } from "../../../openacc/directives.ts";
import { addRoutine, readDirective } from "../acc/directives.ts";
import type { Sema } from "../sema.ts";

const PACK = /^#\s*pragma\s+pack\s*\(([\w\s,]*)\)/;

function pack(sema: Sema, node: SyntaxNode): void {
  const words = PACK.exec(node.text)?.[1].match(/\w+/g) ?? [];
  const number = words.find((word) => /^\d/.test(word));
  const [action, name] = words.filter((word) => word !== number);
  const value = Number(number) || undefined;
  if (
    !PACK.test(node.text) ||
    ![undefined, 1, 2, 4, 8, 16].includes(value) ||
    ![undefined, "push", "pop", "show"].includes(action)
  ) {
    return sema.error(
      "syntax",
      node,
      "expected 'pack(N)', 'pack()', 'pack(push, N)' or 'pack(pop)', where N is 1, 2, 4, 8 or 16",
    );
  }
  const { packing } = sema;
  if (action === "push") packing.push({ value: packing.at(-1)!.value, name });
  if (action === "pop") {
    const popped = packing.findLastIndex((entry) => name === undefined || entry.name === name);
    if (popped > 0) packing.length = popped;
  }
  if (number !== undefined || action === undefined) packing.at(-1)!.value = value;
}

/** Acts on a pragma if it is no directive. */
export function otherPragma(sema: Sema, node: SyntaxNode): boolean {
  if (/^#\s*pragma\s+acc\b/.test(node.text)) return false;
  pack(sema, node);
  return true;
}

export function pragmaOutsideBlocks(sema: Sema, node: SyntaxNode): void {
  const directive = otherPragma(sema, node) ? undefined : readDirective(sema, node);
  if (!directive) return;
  if (directive.name === "routine") addRoutine(sema, directive);
  else if (directives[directive.name].appliesTo === "nothing") sema.directives.push(directive);
  else sema.error("misplaced-directive", directive.span, `'${directive.name}' must be inside a function`);
}
