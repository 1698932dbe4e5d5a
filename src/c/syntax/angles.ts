/**
 * Pairs the `<`s and `>`s that stand side by side within one pair of brackets.
 *
 * A `<` after a name opens template arguments if the name refers to a template, and only scope can decide that. So this
 * file makes a first guess, and the semantics check it at each name. A `<` that was guessed wrongly is pinned the other
 * way, and the piece is parsed again. The parser sees one reading at a time, so nested brackets add no ambiguity.
 */

/** How likely a `<` is to open arguments, by what stands before it. */
export const Odds = {
  /** No template is known to have the name. */
  unknown: 0,
  /** A function template has the name. */
  function: 1,
  /** A class template, an alias template, a variable template or a concept has the name. */
  type: 2,
  /** The keyword `template`, a cast or a pin says so. */
  certain: 3,
};

export interface Opening {
  readonly offset: number;
  readonly odds: number;
}

export interface Closing {
  readonly offset: number;
  /** The token after it. */
  readonly next: string;
}

export type Angle = Opening | Closing;

const NUMBER_OR_STRING = /^(?:\.?\d|\w*["'])/;
/** No operand starts with these. */
const AFTER_TYPE = new Set(["const", "volatile", "override", "final", "{", ";", ",", ")", "=", "..."]);
const NAME = /^[A-Za-z_$]/;

/** Whether a list of arguments can end before this token. */
function mayEndBefore({ odds }: Opening, next: string): boolean {
  if (odds === Odds.certain || AFTER_TYPE.has(next)) return true;
  if (odds === Odds.unknown) return next === "(" || next === "::";
  return !NUMBER_OR_STRING.test(next) && next !== "!" && (odds === Odds.type || !NAME.test(next));
}

export interface Pairing {
  readonly pairs: (readonly [Opening, Closing])[];
  /** The `<`s that could be read the other way. */
  readonly doubtful: Opening[];
}

function pairGreedily(angles: readonly Angle[], barred: ReadonlySet<Angle>): Pairing & { unclosed: Opening[] } {
  const pairing: Pairing & { unclosed: Opening[] } = { pairs: [], doubtful: [], unclosed: [] };
  const { pairs, doubtful, unclosed } = pairing;
  for (const angle of angles) {
    if ("odds" in angle) {
      (barred.has(angle) ? doubtful : unclosed).push(angle);
      continue;
    }
    for (let opening = unclosed.pop(); opening; opening = unclosed.pop()) {
      if (opening.odds < Odds.certain) doubtful.push(opening);
      if (!mayEndBefore(opening, angle.next)) continue;
      pairs.push([opening, angle]);
      break;
    }
  }
  return pairing;
}

/**
 * Pairs the brackets greedily, and then unpairs any `<` that has taken a `>` from a likelier `<` around it. In
 * `conditional<size < 4, A, B>`, the inner `<` takes the `>` first and then gives it up. Each round bars one more
 * `<`, so the loop ends.
 */
export function pairAngles(angles: readonly Angle[]): Pairing {
  const barred = new Set<Angle>();
  for (;;) {
    const { pairs, doubtful, unclosed } = pairGreedily(angles, barred);
    const rivals = pairs
      .map(([opening]) => opening)
      .filter(({ offset, odds }) => unclosed.some((outer) => outer.offset < offset && outer.odds > odds));
    if (rivals.length === 0) return { pairs, doubtful: pairs.length > 0 ? [...doubtful, ...unclosed] : doubtful };
    barred.add(rivals.reduce((weakest, other) => (other.odds < weakest.odds ? other : weakest)));
  }
}
