/** Defines several ops that differ only in name, as an object keyed by those names. */
export function family<const N extends string, D>(names: readonly N[], define: (name: N) => D): Record<N, D> {
  const members = {} as Record<N, D>;
  for (const name of names) members[name] = define(name);
  return members;
}
