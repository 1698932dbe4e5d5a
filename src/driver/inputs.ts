/** Decides how each file is to be read, from its name and the flags. */
import { extname } from "node:path";
import { requireText } from "../source/encoding.ts";
import type { Environment } from "../source/environment.ts";
import { Failure, UsageError } from "../source/failure.ts";
import type { Language, SourceOptions } from "../source/options.ts";
import { SourceFile } from "../source/text.ts";
import type { SourceFlags } from "./flags.ts";

/** One file to compile. It is plain data, so that it can be sent to a worker. */
export interface Input {
  readonly path: string;
  readonly options: SourceOptions;
  /** The bytes, if they do not come from the file system. */
  readonly text?: string;
}

type Dialect = Pick<SourceOptions, "language" | "preprocess" | "fixedForm">;

const c: Dialect = { language: "c" };
const cpp: Dialect = { language: "c++" };
const fortran = (fixedForm: boolean, preprocess: boolean): Dialect => ({ language: "fortran", fixedForm, preprocess });

function table(rows: readonly (readonly [names: string, dialect: Dialect])[]): ReadonlyMap<string, Dialect> {
  return new Map(rows.flatMap(([names, dialect]) => names.split(" ").map((name) => [name, dialect] as const)));
}

const sources = table([
  [".c .i", c],
  [".cpp .cc .cxx .c++ .cp .C .CPP .ii", cpp],
  [".f90 .f95 .f03 .f08 .f18", fortran(false, false)],
  [".F90 .F95 .F03 .F08 .F18", fortran(false, true)],
  [".f .for .ftn .f77", fortran(true, false)],
  [".F .FOR .FTN .F77 .fpp .FPP", fortran(true, true)],
]);

const headers = table([
  [".h", c],
  [".hpp .hh .hxx .H", cpp],
]);

/** The languages that `-x` accepts. Where Fortran's form is left open, the extension decides it. */
const languages = table([
  ["c c-header cpp-output", c],
  ["c++ c++-header c++-cpp-output", cpp],
  ["fortran", { language: "fortran" }],
  ["f95", { language: "fortran", preprocess: false }],
  ["f95-cpp-input", { language: "fortran", preprocess: true }],
  ["f77", fortran(true, false)],
  ["f77-cpp-input", fortran(true, true)],
]);

/** The extensions of source files, with their dots. Those of headers are not included. */
export const sourceExtensions: readonly string[] = [...sources.keys()];

export function isSourcePath(path: string): boolean {
  return sources.has(extname(path));
}

export function isModulePath(path: string): boolean {
  return [".mlir", ".fir", ".cir"].includes(extname(path));
}

export function isHeaderPath(path: string): boolean {
  return headers.has(extname(path));
}

/** Returns the language that a file's name implies. */
export function languageOfName(path: string): Language | undefined {
  return (sources.get(extname(path)) ?? headers.get(extname(path)))?.language;
}

/** Whether `-x` accepts this name. */
export function isLanguage(name: string): boolean {
  return languages.has(name);
}

/** Returns a file's options. Throws a `UsageError` if neither its name nor `-x` gives a language. */
export function optionsFor(path: string, flags: SourceFlags): SourceOptions {
  const { language, preprocess, fixedForm, precompiledHeader, ...common } = flags;
  // Our precompiled headers are empty files, so the header itself must be read each time.
  if (precompiledHeader !== undefined && flags.forcedIncludes.length === 0)
    throw new UsageError("'-include-pch' needs the header too; give it with '-include'");
  if (/\.cuf$/i.test(path)) throw new UsageError(`'${path}' is CUDA Fortran, which acclower does not compile`);
  const named = sources.get(extname(path)) ?? headers.get(extname(path));
  const dialect = language === undefined ? named : languages.get(language);
  if (!dialect) {
    throw new UsageError(
      language === undefined
        ? `cannot tell the language of '${path}'; give it with -x c, -x c++ or -x f95`
        : `unknown language '${language}' after -x; use c, c++, f95 or f95-cpp-input`,
    );
  }
  if (dialect.language !== "fortran") return { ...common, ...dialect };
  return {
    ...common,
    language: "fortran",
    preprocess: preprocess ?? dialect.preprocess ?? named?.preprocess ?? false,
    fixedForm: fixedForm ?? dialect.fixedForm ?? named?.fixedForm ?? false,
  };
}

/** Opens an input. Throws a `Failure` if there is no such file, and an `InputError` if it is not text. */
export function openInput({ path, text }: Input, environment: Environment): SourceFile {
  const bytes = text ?? environment.files.read(path);
  if (bytes === undefined) throw new Failure("file", `cannot read '${path}': no such file`);
  const file = new SourceFile(path, bytes);
  requireText(file);
  return file;
}
