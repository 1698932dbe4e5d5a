/** Collects what the rules that span files report. */
import type { Device } from "../openacc/devices.ts";
import { defaultDeviceType, devices, isGpu } from "../openacc/devices.ts";
import type { Severity } from "../source/diagnostic.ts";
import { keyOf, type ResolvedDiagnostic, type ResolvedFix, type ResolvedNote, type Site } from "../source/resolved.ts";
import type { RuleName } from "../source/rules.ts";
import type { CallGraph } from "./call-graph.ts";
import { sourceSites } from "./module-sites.ts";

export interface ProgramOptions {
  /** Whether the files are the whole program. If not, what another file could put right is only a warning. */
  readonly complete: boolean;
  /** The devices that it is for. By default: the GPUs that its directives name, or else nvidia. */
  readonly devices?: readonly Device[];
}

export class Findings {
  readonly targets: readonly Device[];
  /** The severity of a fault that may lie only in our not seeing the whole program. */
  readonly ifComplete: Severity;
  private readonly found = new Map<string, ResolvedDiagnostic>();
  private sources: ReadonlyMap<Site, Site> | undefined;

  constructor(
    private readonly graph: CallGraph,
    options: ProgramOptions,
  ) {
    const gpus = devices.filter(isGpu).filter((gpu) => graph.units.some(({ devices }) => devices.includes(gpu)));
    this.targets = options.devices ?? (gpus.length > 0 ? gpus : [defaultDeviceType]);
    this.ifComplete = options.complete ? "error" : "warning";
  }

  /** Reports a finding. One in a header or a template is reported only once, however often it is met. */
  report(
    severity: Severity,
    rule: RuleName,
    site: Site,
    message: string,
    notes: readonly ResolvedNote[] = [],
    fix?: ResolvedFix,
  ): void {
    this.sources ??= sourceSites(this.graph);
    const { sources } = this;
    const placed = notes.map((note) => ({ ...note, site: sources.get(note.site) ?? note.site }));
    const diagnostic = { rule, severity, site: sources.get(site) ?? site, message, trail: [], notes: placed, fix };
    const earlier = this.found.get(keyOf(diagnostic));
    if (!earlier || (earlier.severity !== "error" && severity === "error"))
      this.found.set(keyOf(diagnostic), diagnostic);
  }

  get all(): ResolvedDiagnostic[] {
    return [...this.found.values()];
  }
}
