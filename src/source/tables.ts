/** Typed keys for objects that serve as tables. */

/** The keys of a table that has no others than its type says. */
export function keysOf<Key extends string>(table: Readonly<Partial<Record<Key, unknown>>>): Key[] {
  return Object.keys(table).filter((key) => isKeyOf(table, key));
}

export function isKeyOf<Key extends string>(table: Readonly<Partial<Record<Key, unknown>>>, key: string): key is Key {
  return Object.hasOwn(table, key);
}

/** Builds a table with a value for each key. */
export function tabulate<Key extends string, Value>(
  keys: readonly Key[],
  valueFor: (key: Key) => Value,
): Record<Key, Value> {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- `fromEntries` forgets the keys' type.
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<Key, Value>;
}
