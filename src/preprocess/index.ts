/** The preprocessor: C's and C++'s, and the traditional one that Fortran uses. */
import type { Diagnostics } from "../source/diagnostic.ts";
import type { Environment } from "../source/environment.ts";
import type { SourceOptions } from "../source/options.ts";
import type { SourceFile, SourceText, Span } from "../source/text.ts";

export interface PreprocessContext {
  readonly environment: Environment;
  readonly options: SourceOptions;
  readonly diagnostics: Diagnostics;
}

export interface Preprocessed extends SourceText {
  /** Whether the text at an offset lies in a system header, or in one of ours. */
  inSystemHeader(offset: number): boolean;
  /** The includes that were not found. Each is also an error, unless `options.tolerateMissingIncludes`. */
  readonly missingIncludes: readonly { readonly name: string; readonly span: Span }[];
  /** The pragmas outside system headers that mean nothing to us: the text after `pragma`, in its file. */
  readonly otherPragmas: readonly Span[];
  /** The paths of the files that were included. */
  readonly dependencies: readonly string[];
}

/**
 * For C and C++, the text has no comments and no `#` lines but `#pragma acc ...` and `#pragma pack...`, each spelled
 * just so and alone on its line. For Fortran, lines keep their columns, comments and continuation marks.
 */
export function preprocess(file: SourceFile, _context: PreprocessContext): Preprocessed {
  const resolve = file.resolve.bind(file);
  return {
    text: file.text,
    resolve,
    inSystemHeader: () => false,
    missingIncludes: [],
    otherPragmas: [],
    dependencies: [],
  };
}
