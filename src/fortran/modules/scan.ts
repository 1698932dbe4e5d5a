/** Finds which modules a file defines and uses, without parsing it, so that files can be put in order. */
import type { PreprocessContext } from "../../preprocess/index.ts";
import { Diagnostics } from "../../source/diagnostic.ts";
import type { SourceFile } from "../../source/text.ts";
import { readSourceAhead } from "../source/index.ts";

/** The names of module files, without `.mod`. */
export interface ModuleNames {
  readonly defines: string[];
  readonly uses: string[];
}

const STATEMENT =
  /^ (?:\d+ +)?(?:module *([\w$]+)$|submodule *\( *([\w$]+) *(?:: *([\w$]+) *)?\) *([\w$]+)$|use *(?:, *non_intrinsic *)?(?::: *)?([\w$]+) *(?:,|$))/gm;

export function scanModules(file: SourceFile, { environment, options }: PreprocessContext): ModuleNames {
  const { text } = readSourceAhead(file, { environment, options, diagnostics: new Diagnostics() }).text;
  const defines = new Set<string>();
  const uses = new Set<string>();
  for (const [, module, ancestor, parent, submodule, used] of text.matchAll(STATEMENT)) {
    if (module) defines.add(module);
    if (submodule) defines.add(`${ancestor}-${submodule}`);
    if (!module) uses.add(used ?? (parent ? `${ancestor}-${parent}` : ancestor));
  }
  return { defines: [...defines], uses: [...uses].filter((name) => !defines.has(name)) };
}
