/** The procedure that `bind` names must exist, and have a device version of the same level. */
import { describeLevel, type Level } from "../openacc/levels.ts";
import { isDeviceMakersName } from "../openacc/library.ts";
import { bindsOf, devicesIn, settingOf } from "../openacc/routines/settings.ts";
import type { CallGraph } from "./call-graph.ts";
import { definedHere, routineNote } from "./calls.ts";
import type { Findings } from "./findings.ts";
import { addingRoutine } from "./routine-fixes.ts";

export function checkBinds(graph: CallGraph, findings: Findings): void {
  for (const { unit, item } of graph.procedures) {
    if (bindsOf(item.routines).length === 0) continue;
    const notes = graph.firstUseOf(item);
    const called = notes.length > 0;
    const bound = bindsOf(item.routines).flatMap((bind) => graph.targetsOf(unit, bind));
    const involved = [item, ...bound.map((target) => target.item)].flatMap(({ routines }) => routines);
    for (const device of devicesIn(involved)) {
      const { bind, level } = settingOf(item.routines, device);
      if (!bind || level === undefined) continue;
      const targets = graph.targetsOf(unit, bind).map((target) => target.item);
      const levels = targets.map(({ routines }) => settingOf(routines, device).level);
      if (targets.length === 0) {
        // What is declared may come from a library, or from a file in a language that we do not read.
        const declared = unit.procedures.some((other) => other.linkName === bind.linkName && other.declared);
        if (declared || isDeviceMakersName(bind.name) || (!called && (bind.quoted || unit.incomplete))) continue;
        const message = `'${item.name}' is bound to '${bind.name}', which is neither defined nor declared`;
        findings.report(
          called && !unit.incomplete ? findings.ifComplete : "warning",
          "missing-bind-target",
          bind.site,
          message,
          notes,
        );
      } else if (
        called &&
        targets.every(({ routines, linkName }) => routines.length === 0 && linkName !== item.linkName)
      ) {
        const message = `'${item.name}' is bound to '${bind.name}', which has no device version`;
        const fix = addingRoutine(targets, describeLevel(level));
        findings.report("error", "missing-bind-target", bind.site, message, [definedHere(targets[0]), ...notes], fix);
      } else if (levels.every((each): each is Level => each !== undefined && each > level)) {
        const message = `the ${describeLevel(level)} routine '${item.name}' is bound to the ${describeLevel(levels[0])} routine '${bind.name}'`;
        findings.report("warning", "portability", bind.site, message, [
          routineNote(targets[0], targets[0].routines[0]),
        ]);
      }
    }
  }
}
