/** Finds the calls in device code of functions that only the host has. */
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import type { Span } from "../../../source/text.ts";
import { routinesOf } from "../../analysis/device-code.ts";
import { sourceName } from "../../analysis/source-names.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { findDeviceModule } from "./module.ts";
import { printsIn } from "./printing.ts";

export const checkDeviceCalls = definePass("acc-check-device-calls", {
  summary:
    "Reports each call in the device module of a function that is neither a routine nor in the device's library.",
  run(module, { diagnostics }) {
    for (const { span, name } of hostCallsIn(module)) diagnostics.error("no-device-version", span, whyAbsent(name));
  },
});

export interface HostCall {
  readonly span: Span;
  readonly name: string;
}

/** The calls in the device module of functions that devices lack. Of several at one place, it gives the first. */
export function hostCallsIn(module: Operation): HostCall[] {
  const device = findDeviceModule(module);
  if (!device) return [];
  const [outer, inner] = [symbolsOf(module), symbolsOf(device)];
  const calls = new Map<number, HostCall>();
  const printing = new Set(printsIn(device).flatMap((print) => print.calls));
  device.walk((op) => {
    const name = referencedSymbol(op);
    if (name === undefined || printing.has(op)) return;
    const callee = inner.get(name);
    if (!callee?.has("function") || callee.body) return;
    if (libraryFunction(name)?.onDevice || isRoutineElsewhere(name, outer)) return;
    const span = spanOf(op);
    const place = span.source.resolve(span.start, span.start).start;
    if (!calls.has(place)) calls.set(place, { span, name });
  });
  return [...calls.values()];
}

/** Whether some file is to supply a device version of a function that this one only declares. */
export function isRoutineElsewhere(name: string, symbols: ReadonlyMap<string, Operation>): boolean {
  const declaration = symbols.get(name);
  if (!declaration || libraryFunction(name)?.onDevice) return false;
  return routinesOf(declaration, symbols).some(({ fields }) => !fields.implicit);
}

export function whyAbsent(name: string): string {
  const library = libraryFunction(name);
  if (library?.throws === "always") return "this may throw an exception, which device code cannot do";
  if (library?.runtime === "fortran")
    return `this needs Fortran's runtime library (${name}), which device code does not have`;
  if (library) return `'${sourceName(name)}' is a library procedure that GPUs do not have`;
  return `'${sourceName(name)}' has no device version; give it a 'routine' directive here and where it is defined`;
}
