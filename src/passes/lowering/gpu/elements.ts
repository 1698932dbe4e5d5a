/** Finds, in a reduction's combiner, the code that combines one element of two variables. */
import * as acc from "../../../dialects/acc/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Type } from "../../../ir/entity.ts";
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { requireHost } from "../../host-access.ts";
import { opsWithin } from "../../rewrite.ts";
import type { Combine } from "../device/reductions.ts";

/** The code that combines one element: `*total = f(*total, *part)`. */
export class Element {
  readonly type: Type;
  readonly total: Value;
  readonly part: Value;

  /** `steps` compute the stored value from the results of the two loads. */
  constructor(
    readonly store: Operation,
    private readonly loads: readonly [total: Operation, part: Operation],
    private readonly steps: readonly Operation[],
  ) {
    this.type = loads[0].result.type;
    this.total = known(loadedAddress(loads[0]), "a load's address");
    this.part = known(loadedAddress(loads[1]), "a load's address");
  }

  /** Emits the same combination for two other addresses. */
  combine(builder: Builder, total: Value, part: Value): void {
    const cloner = new Cloner(
      new Map([
        [this.total, total],
        [this.part, part],
      ]),
    );
    for (const op of [...this.loads, ...this.steps, this.store]) builder.insert(cloner.op(op));
  }

  updateAtomically(builder: Builder, part: Value): void {
    const given = requireHost(part).load(builder, part, this.type);
    builder.fill(builder.create(acc.AtomicUpdateOp, { x: this.total }).regions[0], [this.type], ([old]) => {
      const cloner = new Cloner(
        new Map([
          [this.loads[0].result, old],
          [this.loads[1].result, given],
        ]),
      );
      for (const op of this.steps) builder.insert(cloner.op(op));
      const stored = known(operandIn(this.store, "stored"), "a store's value");
      builder.create(acc.YieldOp, { operands: [cloner.lookup(stored)] });
    });
  }

  erase(): void {
    this.store.erase();
    for (const op of [...this.loads, ...this.steps].reverse())
      if (!op.results.some(({ firstUse }) => firstUse)) op.erase();
  }
}

/** Returns the combinations of elements in a combiner, or undefined if it changes memory in any other way. */
export function elementsOf(combine: Combine): Element[] | undefined {
  const changes = opsWithin(combine, ({ definition: { roles } }) => roles.writes ?? roles.callee);
  const elements = changes.map(elementStoredBy);
  return elements.every((element) => element !== undefined) ? elements : undefined;
}

function elementStoredBy(store: Operation): Element | undefined {
  const stored = operandIn(store, "stored");
  if (!stored) return undefined;
  const found = new Set<Operation>();
  const visit = ({ definingOp: op }: Value): void => {
    if (!op || op.block !== store.block || found.has(op)) return;
    if (!loadedAddress(op)) op.operands.forEach(visit);
    found.add(op);
  };
  visit(stored);
  const loads = [...found].filter((op) => loadedAddress(op));
  const total = loads.find((load) => loadedAddress(load) === operandIn(store, "writes"));
  const part = loads.find((load) => load !== total);
  if (loads.length !== 2 || !total || !part) return undefined;
  return new Element(
    store,
    [total, part],
    [...found].filter((op) => !loads.includes(op)),
  );
}
