/**
 * `device_type(*)` is for the devices that its directive does not name. An op shows which those are only through the
 * clauses that it holds, and one directive may become several ops. Where that would lose a name, `*` is spelled out.
 */
import { devices, namedDevices } from "../devices.ts";
import { directives } from "../directives.ts";
import type { Clause, Directive } from "../model.ts";

/** Clauses of different parts may end up on different ops: data ops take `async` alone, and tiling splits a loop. */
function partOf({ name }: Clause<unknown>, directive: Directive<unknown>): string {
  if (name === "async" || directive.clauses.some((clause) => clause.name === "tile")) return name;
  return directives[directive.name].appliesTo === "loop" && name in directives.loop.clauses ? "loop" : "construct";
}

export function withStarSettled<E>(directive: Directive<E>): Directive<E> {
  const starred = directive.clauses.filter(
    (clause) => clause.name !== "device_type" && clause.devices.includes("star"),
  );
  if (starred.length === 0) return directive;
  const named = namedDevices(directive);
  const showsAll = (part: string): boolean => {
    const clauses = directive.clauses.filter((each) => each.name !== "device_type" && partOf(each, directive) === part);
    return named.every((device) => clauses.some((clause) => clause.devices.includes(device)));
  };
  if (starred.every((clause) => showsAll(partOf(clause, directive)))) return directive;

  const others = devices.filter((device) => !named.includes(device));
  const spelled = (clause: Clause<E>): Clause<E> => ({
    ...clause,
    devices: clause.devices.flatMap((device) => (device === "star" ? others : device)),
  });
  return { ...directive, clauses: directive.clauses.map((each) => (starred.includes(each) ? spelled(each) : each)) };
}
