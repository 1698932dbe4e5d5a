/** Finds the name that a mistyped one was meant to be. */
import { closest, distance } from "fastest-levenshtein";

export function nearest(word: string, known: Iterable<string>): string | undefined {
  const candidates = [...known];
  if (candidates.length === 0) return undefined;
  const best = closest(word.toLowerCase(), candidates);
  return distance(word.toLowerCase(), best) <= Math.ceil(word.length / 3) ? best : undefined;
}

/** The end of a message about an unknown name. */
export function suggestion(word: string, known: Iterable<string>): string {
  const best = nearest(word, known);
  return best === undefined ? "" : `; did you mean '${best}'?`;
}
