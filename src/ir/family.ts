/** Defines several ops that differ only in name, as an object keyed by those names. */
export function family<const N extends string, D>(names: readonly N[], define: (name: N) => D): Record<N, D> {
  const members = {} as Record<N, D>;
  for (const name of names) members[name] = define(name);
  return members;
}

/** An op for each entry of a table of summaries, named `dialect.key`. */
export function summarized<K extends string, D>(
  dialect: string,
  define: (name: string, summary: string) => D,
  summaries: Record<K, string>,
): Record<K, D> {
  const entries = Object.entries<string>(summaries).map(([key, text]) => [key, define(`${dialect}.${key}`, text)]);
  return Object.fromEntries(entries);
}
