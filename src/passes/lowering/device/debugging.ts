/** Lets a debugger see the variables that a kernel receives, and the copies that clauses make. */
import * as acc from "../../../dialects/acc/index.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { DESCRIBED } from "../../../source/debug.ts";
import { trace } from "../../analysis/accesses.ts";
import { addressedSymbol } from "../../analysis/variables.ts";

/**
 * Gives a copy of a whole C variable the original's debug description. Fortran's copies are declared where they are
 * used.
 */
export function describeCopy(copy: Value, original: Value): void {
  const { root, whole } = trace(original);
  const mark = whole && root.definingOp?.attributes?.get(DESCRIBED);
  if (mark && copy.definingOp?.has("alloca")) copy.definingOp.setAttribute(DESCRIBED, mark);
}

/** Moves a variable's debug description to the memory that replaces it. */
export function keepDescription(from: Operation, to: Value): void {
  const mark = from.attributes?.get(DESCRIBED);
  if (!mark) return;
  from.attributes = new Map([...(from.attributes ?? [])].filter(([name]) => name !== DESCRIBED));
  to.definingOp?.setAttribute(DESCRIBED, mark);
}

export interface KernelInput {
  /** The value that the host passes. `received` is the same value inside the kernel. */
  readonly given: Value;
  readonly received: Value;
}

export function describeInputs(
  builder: Builder,
  inputs: readonly KernelInput[],
  host: KernelHost,
  symbols: ReadonlyMap<string, Operation>,
): void {
  const sources = inputs.map(({ given, received }) => {
    const entry = acc.isEntryOp(given.definingOp) ? given.definingOp : undefined;
    const source = entry?.fields.var ?? given;
    const holder = loadedAddress(source.definingOp);
    // A variable may be passed in several ways. The device's own pointer is the most informative, and the host's value
    // the least.
    const rank = (entry ? 0 : 2) + (holder ? 0 : 1);
    return { received, rank, isAddress: !holder, ...trace(holder ?? source) };
  });
  const seen = new Set<unknown>();
  for (const { received, isAddress, whole, variable, chain, root } of sources.toSorted((a, b) => a.rank - b.rank)) {
    if (!whole || seen.has(variable)) continue;
    seen.add(variable);
    const storage = symbols.get(addressedSymbol(root.definingOp) ?? "") ?? root.definingOp;
    host.describe(builder, received, { isAddress, storage, chain });
  }
}
