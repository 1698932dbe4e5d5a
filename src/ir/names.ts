/** Names values and blocks as MLIR does: a region's own first, then those of the regions within it. */
import type { Operation, Region } from "./operation.ts";

interface Counters {
  value: number;
  argument: number;
  conflict: number;
}

/** Shared by all modules, so that naming a value allocates nothing. */
const numbered: string[] = [];

function numberedName(number: number): string {
  while (numbered.length <= number) numbered.push(`%${numbered.length}`);
  return numbered[number];
}

export function assignNames(root: Operation, useResultNames: boolean): void {
  const taken = new Set<string>();

  function nameResults(op: Operation, counters: Counters, added: string[]): void {
    const wanted = useResultNames ? op.definition.spec.resultName?.(op) : undefined;
    if (wanted === undefined && op.results.length === 1) {
      op.results[0].printedName = numberedName(counters.value++);
      return;
    }
    let name = wanted ?? String(counters.value++);
    if (wanted !== undefined) {
      while (taken.has(name)) name = `${wanted}_${counters.conflict++}`;
      taken.add(name);
      added.push(name);
    }
    if (op.results.length === 1) op.results[0].printedName = `%${name}`;
    else op.results.forEach((result, position) => (result.printedName = `%${name}#${position}`));
  }

  function nameRegion(region: Region, outer: Counters): void {
    const counters = { ...outer };
    const added: string[] = [];
    const nested: Region[] = [];
    region.blocks.forEach((block, position) => {
      block.printedName = `^bb${position}`;
      for (const argument of block.arguments) {
        argument.printedName = position === 0 ? `%arg${counters.argument++}` : numberedName(counters.value++);
      }
      for (let op = block.first; op; op = op.next) {
        if (op.results.length > 0) nameResults(op, counters, added);
        for (let at = 0; at < op.regions.length; at++) nested.push(op.regions[at]);
      }
    });
    for (const inner of nested) nameRegion(inner, counters);
    for (const name of added) taken.delete(name);
  }

  const counters = { value: 0, argument: 0, conflict: 0 };
  if (root.results.length > 0) nameResults(root, counters, []);
  for (const region of root.regions) nameRegion(region, counters);
}
