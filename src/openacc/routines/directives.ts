/** Resolves `routine` and `loop` directives for each device. */
import { siteOf } from "../../source/resolved.ts";
import { decode, spanText } from "../../source/text.ts";
import { clausesFor, namedDevices } from "../devices.ts";
import { isLevelClause, levelOf, parallelClauses, SEQ } from "../levels.ts";
import { findClause, type Clause } from "../model.ts";
import type { Construct, Meaning, OutlineDirective } from "../outline.ts";
import { isLoopConstruct } from "../rules/context.ts";
import type { Bind, ByDevice, DeviceOrStar, LevelAt, Routine } from "./settings.ts";

function byDevice<T>(directives: readonly OutlineDirective[], valueFor: (device: DeviceOrStar) => T): ByDevice<T> {
  const named = directives.flatMap(namedDevices).filter((device) => device !== "star" && device !== "none");
  if (named.length === 0) return { star: valueFor("star") };
  return { star: valueFor("star"), named: Object.fromEntries(named.map((device) => [device, valueFor(device)])) };
}

export function routineOf(directive: OutlineDirective): Routine {
  const validForm = directive.clauses.some(isLevelClause) ? "explicit" : "levelless";
  const form = directive.valid ? validForm : "faulty";
  const defaultLevel = form === "levelless" ? SEQ : undefined;
  const settings = byDevice([directive], (device) => {
    const clauses = clausesFor(directive, device);
    const level = clauses.find(isLevelClause);
    const bind = clauses.find(({ name }) => name === "bind");
    if (form === "faulty") return {};
    return { level: level ? levelOf(level) : defaultLevel, bind: bind && bindOf(bind) };
  });
  return { site: siteOf(directive.span), form, nohost: findClause(directive, "nohost") !== undefined, ...settings };
}

function bindOf({ arguments: [{ span, word, operand }] }: Clause<Meaning>): Bind {
  const named = operand?.expr?.kind === "procedure" ? operand.expr : undefined;
  const name = named?.name ?? decode(word ?? spanText(span));
  return { name, linkName: named?.linkName ?? name, quoted: word !== undefined, site: siteOf(span) };
}

function levelAt(clause: Clause<unknown> | undefined): LevelAt | undefined {
  return clause && { level: levelOf(clause), site: siteOf(clause.span) };
}

/** The lowest level that the loops among these constructs use. */
export function lowestLevel(constructs: readonly Construct[]): ByDevice<LevelAt | undefined> {
  const loops = constructs.filter((construct) => isLoopConstruct(construct) && construct.directive.valid);
  return byDevice(
    constructs.map(({ directive }) => directive),
    (device) => {
      const clauses = loops.flatMap(({ directive }) => parallelClauses(directive, device));
      return levelAt(clauses.sort((a, b) => levelOf(a) - levelOf(b)).at(0));
    },
  );
}

export function highestLevel({ directive }: Construct): ByDevice<LevelAt | undefined> {
  return byDevice([directive], (device) => levelAt(parallelClauses(directive, device).at(0)));
}
