/** Bounds on the input, far above real code. Past one, the user gets a diagnostic and not a hang or a crash. */
export const limits = {
  fileBytes: 64 * 2 ** 20,
  /** A file of MLIR, which is many times the size of its source. */
  moduleBytes: 256 * 2 ** 20,
  /** In one file. */
  errors: 10_000,
  includeDepth: 200,
  includes: 100_000,
  /** Macro uses inside the arguments of macro uses. */
  macroNesting: 256,
  /** Made by one written use of a macro, and by all the uses in one file. */
  macroTokens: 10_000_000,
  macroTokensInFile: 50_000_000,
  /** Parentheses and operators in one `#if`. */
  conditionNesting: 512,
  /** Pointers, dimensions and parentheses in one C declarator. */
  declaratorDepth: 1000,
  /** The values of a Fortran constant that implied `do` loops make. */
  unrolledElements: 2 ** 20,
} as const;
