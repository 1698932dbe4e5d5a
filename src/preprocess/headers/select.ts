/** Chooses the declarations of system headers that the user's code can reach, so that the parser sees no others. */
import type { IncludedHeader } from "./unit.ts";

/** What C++ finds without the program naming it. */
const impliedInCpp = ["initializer_list", "begin", "end", "get", "tuple_size", "tuple_element", "type_info"];

export function declarationRange({ content: { ends } }: IncludedHeader, number: number): [start: number, end: number] {
  return [number === 0 ? 0 : ends[number - 1], ends[number]];
}

/** For each header, the numbers of its chosen declarations, in order. */
export function selectDeclarations(
  headers: readonly IncludedHeader[],
  used: readonly string[],
  cpp: boolean,
): number[][] {
  const chosen = headers.map(() => new Set<number>());
  const names = new Set(["", ...used, ...(cpp ? impliedInCpp : [])]);
  // The loop also visits the names that it adds.
  for (const name of names) {
    for (let at = 0; at < headers.length; at++) {
      const { index, text } = headers[at].content;
      if (!Object.hasOwn(index, name)) continue;
      for (const number of index[name]) {
        if (chosen[at].has(number)) continue;
        chosen[at].add(number);
        const declaration = text.slice(...declarationRange(headers[at], number));
        for (const word of declaration.match(/[\w$\x80-\xff]+/g) ?? []) names.add(word);
      }
    }
  }
  return chosen.map((numbers) => [...numbers].sort((a, b) => a - b));
}
