/**
 * A hash table of strings by name, stored as one string. A header has thousands of names, and a file asks for few of
 * them.
 */

/** Each entry is a null byte, a name, a space and a value. The entries of one bucket are adjacent. */
export interface NameTable {
  readonly text: string;
  /** Where each bucket starts, and where the last ends. */
  readonly starts: readonly number[];
}

function bucketOf(name: string, count: number): number {
  const { length } = name;
  const letters =
    (name.charCodeAt(length - 1) * 131 + name.charCodeAt(length >> 1)) * 31 + name.charCodeAt(length >> 2);
  return (length && letters * 7 + length) % count;
}

export function nameTable(entries: readonly (readonly [name: string, value: string])[]): NameTable {
  const buckets = new Array<string>((entries.length >> 3) | 1).fill("");
  for (const [name, value] of entries) buckets[bucketOf(name, buckets.length)] += `\0${name} ${value}`;
  const starts = [0];
  for (const [at, bucket] of buckets.entries()) starts.push(starts[at] + bucket.length);
  return { text: `${buckets.join("")}\0`, starts };
}

export function lookUp({ text, starts }: NameTable, name: string): string | undefined {
  const bucket = bucketOf(name, starts.length - 1);
  const found = text.slice(starts[bucket], starts[bucket + 1]).indexOf(`\0${name} `);
  if (found < 0) return undefined;
  const start = starts[bucket] + found + name.length + 2;
  return text.slice(start, text.indexOf("\0", start));
}
export function namesIn({ text }: NameTable): string[] {
  return text.split("\0").flatMap((entry) => entry.split(" ", 1)[0] || []);
}
