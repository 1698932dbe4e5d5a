/** Chooses the declarations of C's system headers that the user's code can reach, so that the parser sees no others. */
import type { Dialect } from "../dialect.ts";
import { Lexer } from "../lexer.ts";
import { syntheticSource } from "../source.ts";
import { lookUp } from "./name-table.ts";
import type { IncludedHeader } from "./unit.ts";

export function declarationRange({ content: { ends } }: IncludedHeader, number: number): [start: number, end: number] {
  return [number === 0 ? 0 : ends[number - 1], ends[number]];
}

/**
 * Where a header is included. `linkage` is within a namespace or `extern "C"`. A header `inside` anything else may hold
 * members or statements.
 */
export type HeaderPlace = "file" | "linkage" | "inside";

export function placesOf(headers: readonly IncludedHeader[], usersText: string, dialect: Dialect): HeaderPlace[] {
  const lexer = new Lexer(syntheticSource("", usersText), dialect, usersText);
  /** For each open brace, whether the scope in it is still the file's or a namespace's. */
  const scopes = [true];
  /** The first tokens of the current declaration. */
  let start = "";
  return headers.map(({ offset }) => {
    for (lexer.skipSpace(); lexer.at < offset; lexer.skipSpace()) {
      const { text } = lexer.next();
      if (text === "{") scopes.push(/^(?:extern "\S*" $|(?:inline )?namespace )/.test(start));
      else if (text === "}" && scopes.length > 1) scopes.pop();
      if (text === "#") lexer.skipLine();
      else if (text === ";" || text === "{" || text === "}") start = "";
      else if (start.length < 40) start += `${text} `;
    }
    if (start !== "" || scopes.includes(false)) return "inside";
    return scopes.length === 1 ? "file" : "linkage";
  });
}

/** Returns the numbers of each header's chosen declarations, in order. */
export function selectDeclarations(
  headers: readonly IncludedHeader[],
  places: readonly HeaderPlace[],
  used: readonly string[],
): number[][] {
  const chosen = headers.map(() => new Set<number>());
  const names = new Set(["", ...used]);
  const choose = (at: number, number: number): void => {
    if (chosen[at].has(number)) return;
    chosen[at].add(number);
    const declaration = headers[at].content.text.slice(...declarationRange(headers[at], number));
    for (const word of declaration.match(/[\w$\x80-\xff]+/g) ?? []) names.add(word);
  };
  places.forEach((place, at) => {
    if (place === "inside") headers[at].content.ends.forEach((_, number) => choose(at, number));
  });
  // The loop also visits the names that it adds.
  for (const name of names) {
    for (let at = 0; at < headers.length; at++) {
      const numbers = lookUp(headers[at].content.index, name);
      if (numbers) for (const number of numbers.split(",")) choose(at, Number(number));
    }
  }
  return chosen.map((numbers) => [...numbers].sort((a, b) => a - b));
}
