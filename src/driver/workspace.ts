/** What the outer layer gives the driver. */
import type { FrontEndContext } from "../openacc/front-end.ts";
import { Diagnostics } from "../source/diagnostic.ts";
import type { Environment } from "../source/environment.ts";
import type { Language, SourceOptions } from "../source/options.ts";
import type { GrammarName, Parser } from "../syntax/parser.ts";

export interface Workspace {
  readonly environment: Environment;
  parser(grammar: GrammarName): Parser;
}

const grammars: Readonly<Record<Language, GrammarName>> = { c: "c", "c++": "cpp", fortran: "fortran" };

export function contextFor(workspace: Workspace, options: SourceOptions): FrontEndContext {
  return {
    environment: workspace.environment,
    options,
    diagnostics: new Diagnostics(),
    get parser() {
      return workspace.parser(grammars[options.language]);
    },
  };
}
