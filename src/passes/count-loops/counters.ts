/** Gives a loop a private copy of a counter that is declared outside it. */
import * as acc from "../../dialects/acc/index.ts";
import * as cir from "../../dialects/cir/index.ts";
import { cirHost } from "../../hosts/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { Recipes } from "../../openacc/emit/recipes.ts";
import { accessesWithin, isDefinedWithin, trace, type Access } from "../analysis/accesses.ts";
import type { Origins } from "../analysis/origins.ts";
import { sourceName } from "../../source/source-names.ts";
import { identityOf, variableName, type Identity } from "../analysis/variables.ts";
import { appendOperands, exitsOf } from "../rewrite.ts";
import { mentions, type Counter } from "./header.ts";

/** How far before a loop to look for the store that sets its counter. */
const LONGEST_SETUP = 32;

/** Where a function reads a counter: in `loops`, which start by setting it, and perhaps elsewhere. */
interface Reading {
  readonly isReadElsewhere: boolean;
  readonly loops: ReadonlySet<Operation>;
}

/** Privatizes the loop counters of one function. */
export class Counters {
  private readonly readings = new Map<Identity, Reading>();
  private accesses: ReadonlyMap<Identity, readonly Access[]> | undefined;

  constructor(
    private readonly procedure: Operation,
    private readonly origins: Origins,
    private readonly recipes: Recipes,
  ) {}

  /** Whether the value that a loop leaves in its counter may be read. */
  outlives({ variable, start, scope }: Counter): boolean {
    const { reach, root } = this.origins.of(start.fields.addr);
    if (isDefinedWithin(root, scope) && typeof variable !== "string") return false;
    if (reach !== "sealed" || this.origins.addressSummaryOf(root).isMapped) return true;
    const reading = this.readings.get(variable) ?? this.read(variable);
    this.readings.set(variable, reading);
    return reading.isReadElsewhere || scope.closest((outer) => reading.loops.has(outer)) !== undefined;
  }

  /** Returns the counter's address for use at `builder`, or undefined if the counter is already private to the loop. */
  outsideAddress({ start, variable }: Counter, loop: Operation, builder: Builder): Value | undefined {
    const { root } = trace(start.fields.addr);
    if (typeof variable !== "string")
      return isDefinedWithin(root, loop) || loop.operands.includes(root) ? undefined : root;
    const copy = root.definingOp && new Cloner().op(root.definingOp);
    if (copy) builder.insert(copy);
    return copy?.result;
  }

  /** Adds a `private` clause to a counted loop. */
  privatize({ variable, type }: Counter, address: Value, loop: Operation): void {
    const storage = cirHost.storage(address, type, 0);
    const recipe =
      storage && this.recipes.get({ purpose: "private", host: cirHost, storage, type: address.type, rank: 0 });
    const name = typeof variable === "string" ? sourceName(variable) : variableName(address);
    const copy = Builder.before(loop).value(acc.entryOps.private, {
      var: address,
      varType: type,
      recipe,
      implicit: true,
      name,
    });
    redirect(loop, variable, copy);
    appendOperands(loop, "privateOperands", [copy]);
  }

  /**
   * Gives a local counter to a loop that has a directive but cannot be counted. The last value is copied out if later
   * code may read it.
   */
  localize(counter: Counter, loop: Operation): void {
    const { variable, type, start, scope } = counter;
    if (this.origins.of(start.fields.addr).reach !== "sealed") return;
    const outside = this.outsideAddress(counter, loop, Builder.before(loop));
    if (!outside) return;
    const outlives = this.outlives(counter);
    const isReadFirst = scope.body.ops.slice(0, scope.body.ops.indexOf(start)).some((op) => mentions(op, variable));
    const top = Builder.atStart(loop.body, start.location);
    const local = top.value(cir.AllocaOp, { allocaType: type, name: variableName(outside) });
    redirect(loop, variable, local);
    const copy = (builder: Builder, from: Value, addr: Value): void => {
      builder.create(cir.StoreOp, { value: builder.value(cir.LoadOp, { addr: from }), addr });
    };
    if (isReadFirst) copy(top, outside, local);
    if (outlives) for (const exit of exitsOf(loop.regions[0])) copy(Builder.before(exit), local, outside);
  }

  private read(variable: Identity): Reading {
    const loops = new Set<Operation>();
    let isReadElsewhere = false;
    this.accesses ??= accessesWithin(this.procedure);
    for (const { op, kind } of this.accesses.get(variable) ?? []) {
      if (kind === "write" || !op.block) continue;
      const loop = op.closest((outer) => loops.has(outer) || (outer.is(cir.ForOp) && startsBySetting(outer, variable)));
      if (loop) loops.add(loop);
      else isReadElsewhere ||= op.firstOperand !== undefined && mentions(op, variable);
    }
    return { isReadElsewhere, loops };
  }
}

function startsBySetting(loop: Operation, variable: Identity): boolean {
  let op = loop.previous;
  for (let count = 0; op && count < LONGEST_SETUP && !op.is(cir.LabelOp) && op.regions.length === 0; count++) {
    if (mentions(op, variable)) return op.is(cir.StoreOp);
    op = op.previous;
  }
  return false;
}

/** Redirects each use of a variable within a loop to another address. */
function redirect(loop: Operation, variable: Identity, replacement: Value): void {
  loop.walk((op) => {
    for (const use of op.uses) {
      if (use.value.type === replacement.type && identityOf(use.value) === variable) use.set(replacement);
    }
  });
  if (typeof variable !== "string") return;
  for (const op of loop.collect(cir.GetGlobalOp)) if (op.fields.name === variable && !op.result.firstUse) op.erase();
}
