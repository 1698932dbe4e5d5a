/** What the driver gives a front end, and what it gets back. */
import type { Location, Operation } from "../ir/operation.ts";
import type { Description } from "../source/debug.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import type { Environment } from "../source/environment.ts";
import type { SourceOptions } from "../source/options.ts";
import type { Parser } from "../syntax/parser.ts";
import type { Outline } from "./outline.ts";

export interface FrontEndContext {
  readonly environment: Environment;
  /** The parser for `options.language`. */
  readonly parser: Parser;
  readonly options: SourceOptions;
  readonly diagnostics: Diagnostics;
}

export interface ModuleFile {
  /** The file's name, with its extension. */
  readonly name: string;
  /** A byte string. */
  readonly text: string;
}

/** One analysed source file. It exists even if the file has errors. */
export interface Unit {
  /** What the OpenACC rules look at. */
  outline(): Outline;
  /** A CIR or HLFIR module. Call it only if there was no error; it reports what cannot be compiled. */
  emit(location?: Location): Operation;
  /** Whether its device code may need a library where the source has no call. If so, only its module can tell. */
  mayHideCalls?(): boolean;
  /** C and C++ only: marks the functions and variables of its module for a debugger. Flang reads them from FIR. */
  describe?(module: Operation): Description;
  /** Fortran only. */
  moduleFiles?(): readonly ModuleFile[];
}

/** A unit's two views. The outline is made once, and let go before the module is, which needs the memory. */
export function unitViews<Decided>(
  makeOutline: () => Outline,
  decide: (outline: Outline) => Decided,
  emit: (decided: Decided) => Operation,
): Pick<Unit, "outline" | "emit"> {
  let kept: Outline | undefined;
  const outline = (): Outline => {
    kept ??= makeOutline();
    return kept;
  };
  return {
    outline,
    emit(location) {
      const decided = decide(outline());
      kept = undefined;
      const module = emit(decided);
      module.location = location;
      return module;
    },
  };
}
