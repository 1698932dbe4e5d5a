/** A set of dialects is a number with a bit for each. Past thirty dialects, several share one bit. */

const bits = new Map<string, number>();

export function dialectBit(dialect: string): number {
  const bit = bits.get(dialect) ?? 1 << Math.min(bits.size, 30);
  bits.set(dialect, bit);
  return bit;
}
