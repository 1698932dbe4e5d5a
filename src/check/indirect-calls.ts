/** A GPU can call only the addresses that device code itself has taken, whether in a pointer or in an object's table. */
import { isGpu } from "../openacc/devices.ts";
import type { CallGraph } from "./call-graph.ts";
import type { Findings } from "./findings.ts";

/** An override has its own class before its name, and a destructor its own name too. */
const slotOf = (name: string): string => name.replace(/^.*::/, "").replace(/^~.*/, "~");

export function checkIndirectCalls(graph: CallGraph, findings: Findings): void {
  if (!findings.targets.some(isGpu)) return;
  const hasPointers = graph.deviceCalls.some(({ call }) => call.address === "pointer");
  const inTables = graph.deviceCalls.filter(({ call }) => call.address === "table");
  const slots = new Set(inTables.map(({ callee }) => slotOf(callee.name)));

  for (const { item: caller } of graph.procedures) {
    for (const call of caller.indirectCalls) {
      const { method, lacksRoutine, region, site } = call;
      // The runtime gives a GPU its own table of Fortran's bindings.
      if (lacksRoutine === false) continue;
      if (!lacksRoutine && (method === undefined ? hasPointers : slots.has(slotOf(method)))) continue;
      // The files that call this routine on the device, and that we do not see, may give it an address.
      if (!region && !graph.isReached(caller)) continue;
      const message = messageFor(method, lacksRoutine);
      findings.report("warning", "indirect-call", site, message, graph.chainFrom({ caller, call }));
    }
  }
}

function messageFor(method: string | undefined, lacksRoutine: boolean | undefined): string {
  if (method === undefined)
    return "this calls through a pointer that the host set, and a GPU cannot call a host address";
  if (lacksRoutine)
    return `'${method}' is bound to a procedure with no 'routine' directive, so a GPU cannot call it through an object`;
  return `'${method}' is looked up in an object that the host made, and a GPU cannot call a host address`;
}
