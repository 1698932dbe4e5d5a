/** The OpenACC rules: first those of each file, then those of the program that the files make. */
import type { Outline } from "../openacc/outline.ts";
import { checkStructure } from "../openacc/rules/index.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import type { ResolvedDiagnostic } from "../source/resolved.ts";
import { checkAgreement } from "./agreement.ts";
import { checkBinds } from "./binds.ts";
import { CallGraph } from "./call-graph.ts";
import { checkCalls } from "./calls.ts";
import { Findings, type ProgramOptions } from "./findings.ts";
import { checkIndirectCalls } from "./indirect-calls.ts";
import { checkRoutineBodies } from "./routine-bodies.ts";
import { summarize } from "./summarize.ts";
import type { UnitSummary } from "./summary.ts";

export type { ProgramOptions, UnitSummary };

/** Reports what is wrong with the constructs of the file at `path`, and returns what `checkProgram` needs of it. */
export function checkUnit(path: string, outline: Outline, diagnostics: Diagnostics): UnitSummary {
  return summarize(path, outline, checkStructure(outline, diagnostics));
}

/** The rules of `routine`, and those of `declare` that span files. */
export function checkProgram(units: readonly UnitSummary[], options: ProgramOptions): ResolvedDiagnostic[] {
  const graph = new CallGraph(units);
  const findings = new Findings(graph, options);
  for (const rule of [checkAgreement, checkCalls, checkIndirectCalls, checkBinds, checkRoutineBodies])
    rule(graph, findings);
  return findings.all;
}
