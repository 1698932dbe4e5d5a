/** Deep copies of ops and regions. */
import { blocksIn } from "./fields.ts";
import { Block, Operation, Region, type Value } from "./operation.ts";

/** Copies ops, redirecting each use of a value that was copied or that the caller has mapped. */
export class Cloner {
  private readonly blocks = new Map<Block, Block>();

  constructor(readonly values = new Map<Value, Value>()) {}

  lookup(value: Value): Value {
    return this.values.get(value) ?? value;
  }

  /** The copy is in no block. */
  op(original: Operation): Operation {
    const copy = this.copy(original);
    this.redirect(copy);
    copy.walk((op) => this.redirect(op));
    return copy;
  }

  /** An argument that is already mapped is left out of the copy. */
  region(original: Region): Region {
    const copy = this.copyRegion(original);
    for (const op of copy.blocks.flatMap((block) => block.ops)) {
      this.redirect(op);
      op.walk((inner) => this.redirect(inner));
    }
    return copy;
  }

  /** A second step, since a use can stand in an earlier block than its definition. */
  private redirect(op: Operation): void {
    for (const use of op.uses) {
      const mapped = this.values.get(use.value);
      if (mapped) use.set(mapped);
    }
  }

  private copy(original: Operation): Operation {
    const fields = { ...original.fields };
    const mapBlock = (block: Block): Block => this.blocks.get(block) ?? block;
    for (const { name, arity } of original.definition.successors) {
      const blocks = blocksIn(fields, name).map(mapBlock);
      fields[name] = arity === "one" ? blocks[0] : blocks;
    }
    const types = original.results.map((result) => result.type);
    const regions = original.regions.map((region) => this.copyRegion(region));
    const copy = new Operation(original.definition, fields, types, original.location, regions);
    if (original.attributes) copy.attributes = new Map(original.attributes);
    original.results.forEach((result, position) => this.values.set(result, copy.results[position]));
    return copy;
  }

  private copyRegion(original: Region): Region {
    const region = new Region();
    for (const block of original.blocks) {
      const copy = region.append(new Block());
      const copiedBefore = this.blocks.get(block);
      this.blocks.set(block, copy);
      for (const argument of block.arguments) {
        const mapped = this.values.get(argument);
        if (!mapped || mapped.owner === copiedBefore) this.values.set(argument, copy.addArgument(argument.type));
      }
    }
    original.blocks.forEach((block, position) => {
      for (let op = block.first; op; op = op.next) region.blocks[position].insert(this.copy(op));
    });
    return region;
  }
}
