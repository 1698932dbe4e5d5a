/**
 * The control bytes that replace bytes of the text to leave the parser only one reading. The grammars use the same
 * values.
 */

export const HINTS = {
  /**
   * In C these two replace a name's first byte. In C++, `type` replaces the `(` of a cast or of parameters, and
   * `value` that of arguments.
   */
  type: 0x01,
  value: 0x02,
  /** These three are for the `<` of a comparison, and for the brackets around a template's arguments or parameters. */
  less: 0x3c,
  arguments: 0x04,
  argumentsEnd: 0x07,
  /** These stand for the braces of a body that is not yet needed. */
  skipFrom: 0x05,
  skipTo: 0x06,
  /** The rest stand for the first byte of a token whose meaning depends on those around it. */
  trait: 0x0e,
  typeTrait: 0x0f,
  secondEllipsis: 0x15,
  nestedRequirement: 0x16,
  statementAttribute: 0x17,
  /** This turns a keyword that only a later standard reserves into a name. */
  notKeyword: 0x5f,
};

export type Hint = readonly [offset: number, byte: number];
