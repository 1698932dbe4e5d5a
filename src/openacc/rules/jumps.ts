/** A program may not branch into or out of a construct (OpenACC 2.5.4, 2.6.5, 2.8 and 2.9). */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { directives } from "../directives.ts";
import { findClause, loopDepth } from "../model.ts";
import { walkOutline, type Construct, type Container, type Definition, type Jump, type Label } from "../outline.ts";
import { computeKind, isLoopConstruct, noteOn, sharingOf } from "./context.ts";
import { associatedLoops } from "./loops.ts";

type Path = readonly Container[];

export function checkJumps({ body }: Definition, diagnostics: Diagnostics): void {
  const labels = new Map<Label, Path>();
  const jumps: [Jump, Path][] = [];
  walkOutline(body, (node, around) => {
    if (node.kind === "label") labels.set(node, [...around]);
    else if (node.kind === "jump") jumps.push([node, [...around]]);
  });
  const reported = new Set<unknown>();
  for (const [jump, from] of jumps) {
    const to = jump.target ? labels.get(jump.target) : [];
    if (to && !reported.has(jump.span) && !checkJump(jump, from, to, diagnostics)) reported.add(jump.span);
  }
}

const isConstruct = (container: Container): container is Construct => container.kind === "construct";

/** Checks a jump, and returns false if it reported anything. */
function checkJump({ verb, span }: Jump, from: Path, to: Path, diagnostics: Diagnostics): boolean {
  const refuse = (what: string, construct: Construct): false => {
    diagnostics.error("branch-in-or-out", span, `'${verb}' may not ${what}`, noteOn(construct));
    return false;
  };
  const constructs = from.filter(isConstruct);
  const region = constructs.findLast((construct) => {
    const isRegion = computeKind(construct) ?? directives[construct.directive.name].appliesTo === "block";
    return isRegion && !to.includes(construct);
  });
  if (region) return refuse(`leave the '${region.directive.name}' construct`, region);
  const entered = to.filter(isConstruct).find((construct) => !from.includes(construct));
  if (entered) return refuse(`enter the '${entered.directive.name}' construct`, entered);

  let tolerated: Construct | undefined;
  for (const [index, construct] of constructs.entries()) {
    if (!isLoopConstruct(construct)) continue;
    const innermost = associatedLoops(construct).at(-1);
    if (!innermost || from.includes(innermost) === to.includes(innermost)) continue;
    const sharing = sharingOf(construct, constructs.slice(0, index));
    if (loopDepth(construct.directive) > 1) return refuse("leave or enter collapsed or tiled loops", construct);
    // A routine's gangs would each run the whole loop.
    const isInCompute = constructs.slice(0, index + 1).some(computeKind);
    if (!isInCompute && findClause(construct.directive, "gang"))
      return refuse("end a routine's gang loop early", construct);
    if (sharing !== "seq" || computeKind(construct)) tolerated = construct;
  }
  if (!tolerated) return true;
  const message = `'${verb}' should not end the loop of '${tolerated.directive.name}' early; that loop runs in order`;
  diagnostics.extension(span, message, noteOn(tolerated));
  return false;
}
