/** Translates POSIX's extended regular expressions, as FileCheck reads them, into JavaScript's. */
import { BadCheck } from "./fault.ts";

const classes: Readonly<Record<string, string | undefined>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: " \\t-\\r",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

const wordEdges: Readonly<Record<string, string | undefined>> = { "[[:<:]]": "\\b(?=\\w)", "[[:>:]]": "\\b(?<=\\w)" };

const PIECE = /\[\[:[<>]:\]\]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|\{\d+(?:,\d*)?\}|./gs;
const REPETITION = /^(?:[*+?]|\{\d)/;

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Translates a bracket expression. A backslash in one is literal, and a negated one does not match a newline. */
function translateSet(set: string): string {
  const isNegated = set[1] === "^";
  const members = set.slice(isNegated ? 2 : 1, -1).replace(/\[:(\w+):\]|[\\[\]^]/g, (piece, name?: string) => {
    const range = name === undefined ? `\\${piece}` : classes[name];
    if (range === undefined) throw new BadCheck(`there is no class of characters '${piece}'`);
    return range;
  });
  return isNegated ? `[^\\n${members.replace(/^-/, "\\-")}]` : `[${members}]`;
}

function translatePiece(piece: string): string {
  if (piece === "[" || piece === "\\") throw new BadCheck(`a regular expression has a '${piece}' that nothing ends`);
  if (/^\\[1-9]/.test(piece)) throw new BadCheck(`use a variable in place of '${piece}'`);
  if (piece[0] === "[") return wordEdges[piece] ?? translateSet(piece);
  if (piece[0] === "\\") return literal(piece[1]);
  if (piece === "(") return "(?:";
  if (piece === ".") return "[^\\n]";
  return "{}]".includes(piece) ? literal(piece) : piece;
}

/** Translates a regular expression. The result has no capture groups. */
export function translate(expression: string): string {
  const pieces = expression.match(PIECE) ?? [];
  const invalid = new BadCheck(`'${expression}' is not a regular expression`);
  if (pieces.some((piece, at) => at > 0 && REPETITION.test(piece) && REPETITION.test(pieces[at - 1]))) throw invalid;
  const source = pieces.map(translatePiece).join("");
  try {
    new RegExp(source);
  } catch {
    throw invalid;
  }
  return `(?:${source})`;
}

/**
 * Finds the longest of the leftmost matches, as POSIX requires. JavaScript alone would take the first alternative that
 * matches.
 */
export function longestMatch(source: string, flags: string, text: string): RegExpExecArray | undefined {
  let best = new RegExp(source, flags).exec(text);
  if (!best) return undefined;
  const { index } = best;
  const newline = text.indexOf("\n", index + best[0].length);
  const lines = newline < 0 ? text : text.slice(0, newline);
  while (index + best[0].length < lines.length) {
    const longer: RegExp = new RegExp(`${source}(?![^]{${lines.length - index - best[0].length}})`, `${flags}y`);
    longer.lastIndex = index;
    const found: RegExpExecArray | null = longer.exec(lines);
    if (!found) break;
    best = found;
  }
  return best;
}
