/** Computes on the host what a kernel will compute, where that takes only its arguments, to size its launch. */
import type * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { arithmeticOf } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { USUALLY_HOST_VALUE } from "./by-value.ts";
import { countOf, levelsOf, type Parallel } from "../loops.ts";

export class HostEstimate {
  private readonly cloner: Cloner;

  constructor(
    { fields, body }: OpOf<typeof acc.ComputeRegionOp>,
    private readonly builder: Builder,
  ) {
    this.cloner = new Cloner(
      new Map(fields.inputArgs.map((input, at) => [body.arguments[fields.launchArgs.length + at], input])),
    );
  }

  iterations(loop: Parallel): Value | undefined {
    const math = new Integers(this.builder, index);
    const counts = levelsOf(loop).map((level) => {
      const [start, end, step] = [level.start, level.end, level.step].map((value) => this.of(value));
      return start && end && step && countOf(this.builder, { start, end, step });
    });
    return counts.every((count) => count !== undefined) ? counts.reduce((a, b) => math.multiply(a, b)) : undefined;
  }

  private of(value: Value): Value | undefined {
    if (this.cloner.values.has(value)) return this.cloner.lookup(value);
    const op = value.definingOp;
    if (op?.attributes?.has(USUALLY_HOST_VALUE)) return this.remember(value, this.of(op.body.last!.operands[0]));
    if (!op?.has("pure") || op.regions.length > 0 || mayTrap(op) || !op.operands.every((operand) => this.of(operand)))
      return undefined;
    this.builder.insert(this.cloner.op(op));
    return this.cloner.lookup(value);
  }

  private remember(value: Value, known: Value | undefined): Value | undefined {
    if (known) this.cloner.values.set(value, known);
    return known;
  }
}

/** The kernel may guard a division that would trap on the host. */
function mayTrap(op: Operation): boolean {
  const operator = arithmeticOf(op)?.operator;
  return (operator === "div" || operator === "rem") && (op.operands[1].constant ?? 0n) <= 0n;
}
