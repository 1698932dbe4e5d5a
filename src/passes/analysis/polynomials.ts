/** Polynomials with integer coefficients, over named integers. */

/**
 * Maps each product to its coefficient. A product's key is the sorted names of its factors, so the constant term's key
 * is empty.
 */
export type Polynomial = ReadonlyMap<string, bigint>;

const TIMES = "\n";

export const factorsOf = (product: string): string[] => (product === "" ? [] : product.split(TIMES));

export function term(factors: readonly string[], coefficient = 1n): Polynomial {
  return new Map(coefficient === 0n ? [] : [[factors.toSorted().join(TIMES), coefficient]]);
}

export function sum(...parts: readonly Polynomial[]): Polynomial {
  const total = new Map<string, bigint>();
  for (const part of parts) for (const [key, coefficient] of part) total.set(key, (total.get(key) ?? 0n) + coefficient);
  return new Map([...total].filter(([, coefficient]) => coefficient !== 0n));
}

export function product(left: Polynomial, right: Polynomial): Polynomial {
  return sum(
    ...[...left].flatMap(([a, x]) => [...right].map(([b, y]) => term([...factorsOf(a), ...factorsOf(b)], x * y))),
  );
}

export function difference(left: Polynomial, right: Polynomial): Polynomial {
  return sum(left, product(right, term([], -1n)));
}

export function constantOf(form: Polynomial): bigint | undefined {
  return [...form.keys()].every((key) => key === "") ? (form.get("") ?? 0n) : undefined;
}

/** Splits a polynomial into `name * quotient + rest`, where `rest` has no factor `name`. */
export function divided(form: Polynomial, name: string): [quotient: Polynomial, rest: Polynomial] {
  const quotient = [...form].flatMap(([key, coefficient]) => {
    const factors = factorsOf(key);
    return factors.includes(name) ? [term(factors.toSpliced(factors.indexOf(name), 1), coefficient)] : [];
  });
  return [sum(...quotient), new Map([...form].filter(([key]) => !factorsOf(key).includes(name)))];
}
