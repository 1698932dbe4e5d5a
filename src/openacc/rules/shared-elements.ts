/** Warns of the elements of an array that every iteration of a parallel loop writes: a scratch array, or a sum. */
import { decode, spanText } from "../../source/text.ts";
import { append } from "../../source/maps.ts";
import { adding } from "../fixes.ts";
import { clausesNamed } from "../model.ts";
import { walkOutline, type Access, type Construct, type Container, type Loop, type Variable } from "../outline.ts";
import { computeKind, fromCompute, namedIn, noteOn, racesIn, type ConstructContext } from "./context.ts";

interface Use {
  readonly access: Access;
  /** What stands between the loop and it. */
  readonly around: readonly Container[];
}

export function checkSharedElements(construct: Construct, { enclosing, diagnostics }: ConstructContext): void {
  const { loop, directive } = construct;
  if (!loop || !racesIn(construct, enclosing)) return;
  const outer = fromCompute([...enclosing, construct]).slice(0, -1);
  // A gang's own copy serves a loop that is only spread over gangs.
  const sharesCopy =
    clausesNamed(directive, "worker").length + clausesNamed(directive, "vector").length > 0 ||
    outer.some((each) => racesIn(each, enclosing));
  const own = new Set([
    ...namedIn(construct, ["private", "firstprivate", "reduction"]),
    ...outer.flatMap((each) => namedIn(each, sharesCopy ? ["reduction"] : ["private", "firstprivate", "reduction"])),
  ]);
  // In a routine, and within the construct, a gang may have variables of its own.
  if (!sharesCopy && ![...outer, construct].some(computeKind)) return;
  if (!sharesCopy)
    walkOutline(outer.at(0)?.body ?? [], (node) => void (node.kind === "declaration" && own.add(node.variable)));

  const uses = new Map<Variable, Use[]>();
  const changed = new Set<Variable>(loop.counters);
  let isGuarded = false;
  walkOutline(loop.body, (node, around) => {
    if (node.kind === "declaration") [own, changed].forEach((set) => set.add(node.variable));
    if (node.kind === "construct") for (const each of namedIn(node, ["private", "reduction"])) own.add(each);
    isGuarded ||= node.kind === "jump";
    if (node.kind !== "access") return;
    if (node.mode !== "read") changed.add(node.variable);
    const access: Access = node.isFilled ? { ...node, mode: "write" } : node;
    if (!node.variable.arithmetic) append(uses, node.variable, { access, around: [...around] });
  });
  if (isGuarded) return;

  for (const [variable, all] of uses) {
    if (own.has(variable) || variable.aliasOf || all.some(({ access }) => access.mode === "escape")) continue;
    const writes = all.filter(({ access }) => access.mode !== "read");
    if (!writes.every((use) => isSameInEachIteration(use, changed))) continue;
    const write = writes.find(({ around }) => around.every(isPassedThrough));
    if (!write) continue;
    const element = write.access.element?.();
    const span = element?.span ?? write.access.span;
    const isRead = ({ access }: Use): boolean =>
      access.mode !== "write" && spanText(access.element?.()?.span ?? access.span) === spanText(span);
    const notes = noteOn(construct, "this loop's iterations may run at the same time");
    if (all.slice(0, all.indexOf(write) + 1).some(isRead) && all[0].access.mode !== "write") {
      const message = `every iteration of a parallel loop updates '${decode(spanText(span))}'; accumulate in a scalar with a 'reduction' clause, or use 'atomic'`;
      diagnostics.report({ rule: "shared-element", severity: "warning", span, message, notes });
    } else if (all[0].access.mode === "write" && all.length > writes.length && variable.numericArray) {
      const message = `every iteration of a parallel loop writes and then reads the one copy of '${variable.name}'`;
      const fix = adding(directive, `private(${variable.name})`, false);
      diagnostics.report({ rule: "missing-private", severity: "warning", span, message, notes, fix });
    }
  }
}

/** A branch may choose one iteration, and `atomic` keeps the iterations apart. */
export function isPassedThrough(container: Container): boolean {
  if (container.kind !== "construct") return container.kind === "loop";
  return container.directive.name !== "atomic";
}

/** Its subscripts may use the counters of inner loops, if those take the same values in each iteration. */
function isSameInEachIteration({ access, around }: Use, changed: ReadonlySet<Variable>): boolean {
  if (access.whole) return access.variable.numericArray === true;
  const free = new Set<Variable>();
  const isSame = (variable: Variable): boolean => free.has(variable) || !changed.has(variable);
  const hasSameRange = ({ header, counters }: Loop): boolean =>
    header.every((node) => node.kind === "access" && (counters.includes(node.variable) || isSame(node.variable)));
  for (const each of around)
    if (each.kind === "loop" && hasSameRange(each)) each.counters.forEach((counter) => free.add(counter));
  return access.element?.()?.subscripts.every(({ uses }) => uses?.every(isSame)) ?? false;
}
