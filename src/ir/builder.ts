/** Creates ops at a point in a block. Front ends build with it, and passes rewrite with it. */
import type { Fields, OpDefinition } from "./definition.ts";
import { Type } from "./entity.ts";
import { valueIn } from "./fields.ts";
import { Block, Operation, type Location, type Region, type Value } from "./operation.ts";

/** Returns the result types that follow from an op's definition and fields. */
export function inferResultTypes(definition: OpDefinition, fields: Fields): readonly Type[] {
  const { inferResults, results, operands } = definition.derived;
  if (inferResults) return inferResults(fields);
  const types: Type[] = [];
  for (let slot = 0; slot < results.length; slot++) {
    const { name, arity, constraint } = results[slot];
    if (arity !== "one") continue;
    if (constraint instanceof Type) types.push(constraint);
    else if (definition.has("sameType")) types.push(valueIn(fields, operands[0].name).type);
    else throw new Error(`${definition.name} needs a type for its '${name}'`);
  }
  return types;
}

export class Builder {
  /** New ops go before `anchor`, or at the end of `block`. They get `location`. */
  constructor(
    public block: Block,
    public anchor: Operation | undefined = undefined,
    public location: Location | undefined = undefined,
  ) {}

  static before(op: Operation): Builder {
    return new this(op.parentBlock, op, op.location);
  }

  static after(op: Operation): Builder {
    return new this(op.parentBlock, op.next, op.location);
  }

  static atStart(block: Block, location?: Location): Builder {
    return new this(block, block.first, location);
  }

  /** Goes to the end of a block, or to just before one of its ops. */
  moveTo(block: Block, anchor?: Operation): void {
    this.block = block;
    this.anchor = anchor;
  }

  /** Creates an op, which takes `fields` as its own. Its regions start empty unless they are given. */
  create<F, I>(
    definition: OpDefinition<F, I>,
    fields: NoInfer<I>,
    resultTypes?: readonly Type[],
    regions?: readonly Region[],
  ): Operation<F> {
    const types =
      resultTypes ?? inferResultTypes(definition as OpDefinition<unknown> as OpDefinition, fields as Fields);
    const op = new Operation(definition, fields as unknown as F, types, this.location, regions);
    this.block.insert(op.untyped, this.anchor);
    return op;
  }

  /** Creates an op and gives its first result. */
  value<F, I>(definition: OpDefinition<F, I>, fields: NoInfer<I>, resultType?: Type): Value {
    return this.create(definition, fields, resultType && [resultType]).result;
  }

  /** Moves an existing op here. */
  insert(op: Operation): void {
    this.block.insert(op, this.anchor);
  }

  /** Runs `build` at the end of `block`, then comes back. */
  within<T>(block: Block, build: () => T): T {
    const { block: outer, anchor, location } = this;
    this.moveTo(block);
    const result = build();
    this.moveTo(outer, anchor);
    this.location = location;
    return result;
  }

  /** Appends a block to a region and runs `build` in it, then comes back. */
  fill<T>(region: Region, argumentTypes: readonly Type[], build: (values: readonly Value[]) => T): T {
    const block = region.append(new Block(argumentTypes));
    return this.within(block, () => build(block.arguments));
  }
}
