/** Finds the calls in device code of functions that only the host has. The IR stays as it is. */
import * as llvm from "../../../dialects/llvm/index.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import type { Span } from "../../../source/text.ts";
import { routinesOf } from "../../analysis/device-code.ts";
import { sourceName } from "../../../source/source-names.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { findDeviceModule } from "./module.ts";
import { printsIn } from "./printing.ts";

export const checkDeviceCalls = definePass("acc-check-device-calls", {
  summary:
    "Reports each call in the device module of a function that is neither a routine nor in the device's library.",
  description: "It also reports inline assembly.",
  run(module, { diagnostics }) {
    for (const { span, why } of hostCallsIn(module)) diagnostics.error("no-device-version", span, why);
    // The host's version of the code has the same text, so the assembly is the host's. Empty text is only a barrier to
    // the optimizer.
    for (const assembly of findDeviceModule(module)?.collect(llvm.InlineAsmOp) ?? []) {
      if (assembly.fields.asm_string.trim() !== "")
        diagnostics.error("no-device-version", spanOf(assembly), "a GPU cannot run the host's inline assembly");
    }
  },
});

export interface HostCall {
  readonly span: Span;
  readonly name: string;
  readonly why: string;
}

/**
 * Returns the device module's calls of functions that devices lack. Of several calls at one location, it returns the
 * first.
 */
export function hostCallsIn(module: Operation): HostCall[] {
  const device = findDeviceModule(module);
  if (!device) return [];
  const [outer, inner] = [symbolsOf(module), symbolsOf(device)];
  const calls = new Map<number, HostCall>();
  const prints = printsIn(device);
  const printing = new Set(prints.flatMap((print) => print.calls));
  device.walk((op) => {
    const name = referencedSymbol(op);
    if (name === undefined || printing.has(op)) return;
    const callee = inner.get(name);
    if (!callee?.has("function") || callee.body) return;
    if (libraryFunction(name)?.onDevice || isRoutineElsewhere(name, outer)) return;
    const span = spanOf(op);
    const place = span.source.resolve(span.start, span.start).start;
    if (!calls.has(place)) calls.set(place, { span, name, why: whyAbsent(name) });
  });
  return [...calls.values()];
}

/** Whether some file is to supply a device version of a function that this one only declares. */
export function isRoutineElsewhere(name: string, symbols: ReadonlyMap<string, Operation>): boolean {
  const declaration = symbols.get(name);
  if (!declaration || libraryFunction(name)?.onDevice) return false;
  return routinesOf(declaration, symbols).some(({ fields }) => !fields.implicit);
}

function whyAbsent(name: string): string {
  const library = libraryFunction(name);
  if (library?.runtime === "fortran" || library?.runtime === "c++") {
    const language = library.runtime === "c++" ? "C++" : "Fortran";
    return `this needs ${language}'s runtime library (${name}), which device code does not have`;
  }
  if (library) return `'${sourceName(name)}' is a library procedure that GPUs do not have`;
  return `'${sourceName(name)}' has no device version; give it a 'routine' directive here and where it is defined`;
}
