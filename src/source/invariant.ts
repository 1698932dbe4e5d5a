/** Checks what the compiler itself guarantees, where a type cannot say it. */

/**
 * Returns a value that an earlier stage guarantees to exist. Its absence is our bug, never the user's, so this throws.
 * `what` names the value, as in "the length of a string".
 */
export function known<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`${what} is missing`);
  return value;
}
