/**
 * What becomes of a flag, an attribute, a pragma or a directive that we know. Nothing is passed over without a reason:
 * it has its effect, or it cannot change what a correct program does, or it is an error.
 */
export type Treatment<Effect> = { readonly effect: Effect } | Harmless | Refused;

export interface Harmless {
  /** Why it cannot change what a correct program does. */
  readonly harmless: string;
}

export interface Refused {
  /** What it would do, as a clause that starts with "it". */
  readonly refused: string;
}

/** Some names, with blanks between them, that are all treated alike. */
export type TreatmentRow<Effect> = readonly [names: string, treatment: Treatment<Effect>];

export function wordsOf(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function treatmentsByName<Effect>(
  rows: readonly TreatmentRow<Effect>[],
): ReadonlyMap<string, Treatment<Effect>> {
  return new Map(rows.flatMap(([names, treatment]) => wordsOf(names).map((name) => [name, treatment] as const)));
}

/** The message for something that is refused, or that is in no table. `what` names it. */
export function refusalOf(what: string, treatment: Refused | undefined): string {
  return `${what} is not supported: ${treatment?.refused ?? "we do not know it, and it may change what the program does"}`;
}
