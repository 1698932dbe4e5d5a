/** Completes a directive with its name, a clause that is still legal, a device type, or a modifier. */
import { CompletionItemKind, type CompletionItem } from "vscode-languageserver";
import type { ClauseName } from "../openacc/clauses.ts";
import { clauseAliases } from "../openacc/clauses.ts";
import { deviceNames } from "../openacc/devices.ts";
import { directives, formOf, type DirectiveName } from "../openacc/directives.ts";
import { checkUnresolved } from "../openacc/resolve.ts";
import type { DirectiveSyntax } from "../openacc/scanner.ts";
import { Diagnostics } from "../source/diagnostic.ts";
import { isKeyOf, keysOf } from "../source/tables.ts";
import { SourceFile } from "../source/text.ts";
import type { Markup } from "./markup.ts";

const directiveNames = keysOf(directives);

function item(label: string, kind: CompletionItemKind, summary?: string): CompletionItem {
  return { label, kind, documentation: summary };
}

/** Returns the completions. `typed` runs from the sentinel to the cursor, with continuation lines joined. */
export function complete(typed: string, syntax: DirectiveSyntax, { kind, prose }: Markup): CompletionItem[] {
  return candidates(typed, syntax).map(({ documentation, ...rest }) => ({
    ...rest,
    documentation: typeof documentation === "string" ? { kind, value: prose(documentation) } : undefined,
  }));
}

function candidates(typed: string, syntax: DirectiveSyntax): CompletionItem[] {
  const cased = syntax.ignoresCase ? typed.toLowerCase() : typed;
  const before = cased.replace(/\w*$/, "").replace(/\s+/g, " ").trimStart();
  const isEnd = syntax.ignoresCase && before.startsWith("end ");
  const names = nextWordsOfName(isEnd ? before.slice("end ".length) : before, isEnd);
  if (isEnd) return names;
  if (before === "" && syntax.ignoresCase) names.push(item("end", CompletionItemKind.Keyword));
  const name = directiveNames.filter((each) => new RegExp(`^${each}\\b`).test(before)).at(-1);
  if (!name) return names;

  const open = openParentheses(before);
  if (open.length === 0) return [...names, ...legalClauses(name, before, syntax)];
  const word = /(\w+) ?$/.exec(before.slice(0, open[0]))?.[1] ?? "";
  const written = Object.hasOwn(clauseAliases, word) ? clauseAliases[word] : word;
  const { clauses, ownArguments } = directives[name];
  const clause = isKeyOf(clauses, written) ? written : [ownArguments].find((own) => own === written);
  return open.length === 1 && clause ? argumentsOf(name, clause, before.slice(open[0] + 1), syntax) : [];
}

function nextWordsOfName(before: string, isEnd: boolean): CompletionItem[] {
  return directiveNames
    .filter(
      (name) => name.startsWith(before) && !(isEnd && ["nothing", "procedure"].includes(directives[name].appliesTo)),
    )
    .map((name) => item(name.slice(before.length), CompletionItemKind.Keyword, directives[name].summary));
}

function openParentheses(text: string): number[] {
  const open: number[] = [];
  for (const { 0: mark, index } of text.matchAll(/[()]/g)) {
    if (mark === "(") open.push(index);
    else open.pop();
  }
  return open;
}

/** Returns the clauses that the rules accept after the text `before`. */
function legalClauses(name: DirectiveName, before: string, syntax: DirectiveSyntax): CompletionItem[] {
  return keysOf(directives[name].clauses).flatMap((clause) => {
    const { takes, parenthesesOptional, words, summary } = formOf(name, clause);
    const unnamed = [...deviceNames.keys()].find((device) => !before.toLowerCase().includes(device));
    const operator = clause === "reduction" ? "+:" : "";
    const argument = takes === "device" ? unnamed : (words?.[0] ?? `${operator}x`);
    const text = before + clause + (takes && !parenthesesOptional ? `(${argument})` : "");
    const diagnostics = new Diagnostics();
    checkUnresolved({ source: new SourceFile("", text), start: 0, end: text.length }, syntax, diagnostics);
    const isRejected = diagnostics.all.some(
      ({ severity, rule, span }) => (severity === "error" || rule === "portability") && span.start >= before.length,
    );
    return isRejected ? [] : item(clause, CompletionItemKind.Property, summary);
  });
}

function argumentsOf(
  name: DirectiveName,
  clause: ClauseName,
  given: string,
  syntax: DirectiveSyntax,
): CompletionItem[] {
  const { takes, words = [], modifiers = [], labels = {} } = formOf(name, clause);
  const operators = clause === "reduction" ? Object.keys(syntax.reductionOperators).filter((each) => each !== "-") : [];
  const prefixes = [...(given.trim() === "" ? [...modifiers, ...operators] : []), ...Object.keys(labels)];
  const values = takes === "device" ? [...deviceNames.keys()] : words;
  return [...values, ...prefixes.map((prefix) => `${prefix}:`)].map((label) =>
    item(label, CompletionItemKind.EnumMember),
  );
}
