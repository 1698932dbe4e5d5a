/** Bytes that the parser is shown in place of the text's, so that only one reading is left. */

/**
 * The control bytes that stand for a name's first byte (in C++, for the `(` before it), for a `<`, or for the braces
 * of a body that is not yet needed.
 */
export const HINTS = { type: 1, value: 2, less: 3, arguments: 4, skipFrom: 5, skipTo: 6 };

export type Hint = readonly [offset: number, byte: number];
