/** Finds the jumps into and out of a loop's body. */
import * as cir from "../../dialects/cir/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Operation } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import type { ForLoop } from "./header.ts";

const isLoop = (op: Operation): boolean => op.is(cir.ForOp) || op.is(cir.WhileOp) || op.is(cir.DoOp);

function labelsNamedBy(op: Operation): readonly string[] {
  if (op.is(cir.GotoOp)) return [op.fields.label];
  if (op.is(cir.CallOp)) return op.fields.unwind === undefined ? [] : [op.fields.unwind];
  return op.is(cir.IndirectGotoOp) ? op.fields.labels : [];
}

/** An index of the labels and jumps of one function. */
export class Jumps {
  private readonly labels = new Map<string, Operation>();
  private readonly sources = new Map<string, Operation[]>();

  constructor(procedure: Operation) {
    procedure.walk((op) => {
      if (op.is(cir.LabelOp)) this.labels.set(op.fields.label, op);
      for (const label of labelsNamedBy(op)) append(this.sources, label, op);
    });
  }

  /** Whether every iteration starts at the top of the body and ends at its bottom or at a `continue`. */
  areContained(loop: ForLoop): boolean {
    const inBody = (op: Operation | undefined): boolean =>
      op !== undefined &&
      [op, op.closest((outer) => outer.parent === loop.untyped)].some(
        (each) => each?.block?.region === loop.regions[1],
      );
    const isCrossing = (op: Operation): boolean => {
      if (op.is(cir.ReturnOp) || op.is(cir.IndirectGotoOp)) return true;
      if (op.definition === cir.BreakOp)
        return op.closest((outer) => isLoop(outer) || outer.is(cir.SwitchOp)) === loop.untyped;
      if (op.is(cir.CaseOp)) return !inBody(op.closest((outer) => outer.is(cir.SwitchOp)));
      if (op.is(cir.LabelOp)) return !inBody(op) || !(this.sources.get(op.fields.label) ?? []).every(inBody);
      if (op.definition === cir.ContinueOp) return !inBody(op);
      return labelsNamedBy(op).some((label) => !inBody(op) || !inBody(this.labels.get(label)));
    };
    let crossed = false;
    loop.parent?.walk((op) => {
      crossed ||= isCrossing(op);
    });
    return !crossed;
  }

  /** Replaces each `continue` of a loop with a jump to a new label, which it creates at `end`, after the body. */
  redirectContinues(loop: ForLoop, end: Builder): void {
    const continues = loop
      .collect(cir.ContinueOp)
      .filter((op) => op.definition === cir.ContinueOp && op.closest(isLoop) === loop.untyped);
    if (continues.length === 0) return;
    let number = this.labels.size;
    while (this.labels.has(`acc.continue.${number}`)) number++;
    const label = `acc.continue.${number}`;
    this.labels.set(label, end.create(cir.LabelOp, { label }));
    for (const op of continues) {
      append(this.sources, label, Builder.before(op).create(cir.GotoOp, { label }));
      op.erase();
    }
  }
}
