/** Finds the parts of a format that are not text to be printed. */

export interface FormatToken {
  readonly start: number;
  readonly end: number;
  /** What stands between `<` and `>`. */
  readonly expression?: string;
  /** A descriptor's letters in lower case, if no width follows them. */
  readonly bareLetters?: string;
}

/** A string, the count of a Hollerith constant, an expression, the letters and the width of a descriptor, or a parenthesis. */
const TOKEN = /'[^']*'|"[^"]*"|(\d+) *h|<([^<>]*)>|([a-z]+)(?=( *\d)?)|[()]/gi;

/** What follows the last parenthesis is no part of the format. */
export function* tokensOf(format: string): Generator<FormatToken> {
  const pattern = new RegExp(TOKEN);
  let depth = 0;
  for (let match = pattern.exec(format); match; match = pattern.exec(format)) {
    const [whole, hollerithCount, expression, letters, width] = match;
    if (hollerithCount !== undefined) pattern.lastIndex += Number(hollerithCount);
    if (whole === "(") depth++;
    if (whole === ")") depth--;
    if (depth === 0) return;
    const bareLetters = width === undefined ? letters?.toLowerCase() : undefined;
    yield { start: match.index, end: pattern.lastIndex, expression, bareLetters };
  }
}
