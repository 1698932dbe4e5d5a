/** Names values and blocks as MLIR does: a region's own first, then those of the regions within it. */
import { known } from "../../source/invariant.ts";
import type { Operation, Region } from "../operation.ts";

/** Gives `prefix` and a number as one string, which is shared by all modules, so that naming allocates nothing. */
function numbering(prefix: string): (number: number) => string {
  const names: string[] = [];
  return (number) => {
    while (names.length <= number) names.push(prefix + names.length);
    return names[number];
  };
}

const valueName = numbering("%");
const argumentName = numbering("%arg");
const blockName = numbering("^bb");

class Namer {
  private value = 0;
  private argument = 0;
  private conflict = 0;
  /** The names that ops have asked for, in this region and those around it. None ends in `_` and a number. */
  private readonly taken = new Set<string>();
  private readonly added: string[] = [];

  constructor(private readonly useResultNames: boolean) {}

  results(op: Operation): void {
    const wanted = this.useResultNames ? op.definition.derived.resultName?.(op) : undefined;
    const name = wanted === undefined ? valueName(this.value++) : this.unique(wanted);
    if (op.resultCount === 1) op.result.printedName = name;
    else for (let at = 0; at < op.resultCount; at++) op.results[at].printedName = `${name}#${at}`;
  }

  region({ blocks }: Region): void {
    const { value, argument, conflict, taken, added } = this;
    const { length } = added;
    const nested: Operation[] = [];
    for (let position = 0; position < blocks.length; position++) {
      const block = blocks[position];
      block.printedName = blockName(position);
      for (let at = 0; at < block.arguments.length; at++) {
        block.arguments[at].printedName = position === 0 ? argumentName(this.argument++) : valueName(this.value++);
      }
      for (let op = block.first; op; op = op.next) {
        if (op.result !== undefined) this.results(op);
        if (op.regions.length > 0) nested.push(op);
      }
    }
    for (let at = 0; at < nested.length; at++) this.regionsOf(nested[at]);
    while (added.length > length) taken.delete(known(added.pop(), "a taken name"));
    this.value = value;
    this.argument = argument;
    this.conflict = conflict;
  }

  regionsOf({ regions }: Operation): void {
    for (let at = 0; at < regions.length; at++) this.region(regions[at]);
  }

  private unique(wanted: string): string {
    if (this.taken.has(wanted)) return `%${wanted}_${this.conflict++}`;
    this.taken.add(wanted);
    this.added.push(wanted);
    return `%${wanted}`;
  }
}

export function assignNames(root: Operation, useResultNames: boolean): void {
  const namer = new Namer(useResultNames);
  if (root.results.length > 0) namer.results(root);
  namer.regionsOf(root);
}
