/**
 * Lets a `parallel` construct give back a scalar that its loops accumulate with no clause. The standard makes such a
 * scalar `firstprivate`, which loses the result; NVIDIA's compilers infer a reduction, and programs rely on that.
 *
 *     %c = acc.firstprivate varPtr(%sum) {implicit}      %c = acc.copyin varPtr(%sum) {acc_reduction, implicit}
 *     acc.parallel firstprivate(%c) { ... }         ->   acc.parallel dataOperands(%c) { ... }
 *                                                        acc.copyout accPtr(%c) to varPtr(%sum)
 */
import * as acc from "../../dialects/acc/index.ts";
import type { EntryOp } from "../../dialects/acc/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";
import { decode } from "../../source/text.ts";
import { accessesWithin, isChanged, type Access } from "../analysis/accesses.ts";
import { deviceTypeOption } from "../analysis/device-code.ts";
import { Effects } from "../analysis/effects.ts";
import { LoopValues } from "../analysis/loop-values.ts";
import { LiveOut, scalarAt, useOf, type ScalarUse } from "../analysis/scalars.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { Levels } from "../lowering/schedule/levels.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";

export const implicitReduction = definePass("acc-implicit-reduction", {
  summary:
    "Copies back a scalar in no clause that the loops of a `parallel` construct only accumulate, if it is read afterwards.",
  description: `It runs after \`acc-implicit-data\`, which has made the scalar \`firstprivate\`. \`acc-loop-schedule\` then gives each
loop its reduction. A flag, which iterations only ever set to one value, counts too, and so does a scalar
that is set only along with a new minimum or maximum, or that only \`atomic\` constructs use.`,
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    const finder = new AccumulatorFinder(new Effects(symbols), new Levels(options["device-type"], symbols));
    const found = module.collect(acc.ParallelOp).map((construct) => ({ construct, entries: finder.within(construct) }));
    for (const { construct, entries } of found) {
      copyBack(entries, construct);
      for (const entry of entries) {
        const message = `implicit copy(${decode(entry.fields.name ?? "")}), since its loops accumulate it`;
        diagnostics.report({ rule: "implicit-data", severity: "remark", span: spanOf(construct), message });
      }
    }
  },
});

class AccumulatorFinder {
  private readonly liveOut: LiveOut;
  private readonly loops = new Interned((loop: Operation) => new LoopValues(loop, this.memory));

  constructor(
    private readonly memory: Effects,
    private readonly levels: Levels,
  ) {
    this.liveOut = new LiveOut(memory);
  }

  within(construct: acc.ComputeOp): EntryOp[] {
    const implicit = entriesOf(construct.fields.firstprivateOperands).filter(({ fields }) => fields.implicit);
    const candidates = implicit.filter(({ result }) => this.memory.origins.addressSummaryOf(result).changes.length > 0);
    if (candidates.length === 0) return [];
    const accesses = accessesWithin(construct);
    const accessesTo = ({ result }: EntryOp): readonly Access[] => accesses.get(result) ?? [];
    const isRead = ({ fields }: EntryOp): boolean => this.liveOut.isReadAfter(construct, fields.var);
    const scalars = candidates.filter((entry) => isPlainScalar(entry) && isChanged(accessesTo(entry)));
    const results = scalars.flatMap((entry) => {
      if (accessesTo(entry).every(({ kind }) => kind === "atomic")) return isRead(entry) ? entry : [];
      const uses = this.usesOf(entry, accessesTo(entry), construct);
      if (!uses?.every(({ kind }) => kind === "accumulator" || kind === "flag")) return [];
      const companions = new Set(uses.flatMap((use) => (use.kind === "accumulator" ? [...use.companions] : [])));
      const goesWith = (other: EntryOp): boolean => accessesTo(other).every(({ op }) => companions.has(op));
      const group = [entry, ...(companions.size > 0 ? scalars.filter(goesWith) : [])];
      return group.some(isRead) ? group : [];
    });
    return [...new Set(results)];
  }

  /**
   * Classifies each partitioned loop's use of a scalar. Returns undefined if code outside those loops and their bounds
   * uses it.
   */
  private usesOf({ result }: EntryOp, accesses: readonly Access[], construct: Operation): ScalarUse[] | undefined {
    const loops = new Set(accesses.map(({ op }) => this.outermostSharedLoop(op, construct)));
    const within = [...loops].flatMap((loop) => (loop ? this.loops.of(loop) : []));
    const isInLoop = ({ op }: Access): boolean =>
      within.some(({ loop, prelude }) => loop.contains(op) || prelude.has(op));
    const scalar = scalarAt(result);
    if (!scalar || !accesses.every(isInLoop)) return undefined;
    return within.map((values) => useOf(scalar, values.accesses.get(result) ?? [], values));
  }

  /** Returns the outermost loop around an op whose directive partitions its iterations. */
  private outermostSharedLoop(op: Operation, construct: Operation): Operation | undefined {
    let found: Operation | undefined;
    for (let outer = op.parent; outer && outer !== construct; outer = outer.parent) {
      if (!outer.is(acc.LoopOp)) continue;
      const mode = this.levels.modeOf(outer);
      if (mode === "independent" || (mode === "auto" && outer.fields.combined)) found = outer;
    }
    return found;
  }
}

function isPlainScalar({ result }: EntryOp): boolean {
  const scalar = scalarAt(result);
  return scalar?.host.category(result, scalar.varType) === "scalar";
}

function copyBack(entries: readonly EntryOp[], construct: acc.ComputeOp): void {
  if (entries.length === 0) return;
  const replaced = new Set(entries.map(({ result }) => result));
  const firstprivateOperands = construct.fields.firstprivateOperands.filter((value) => !replaced.has(value));
  construct.untyped.set({ firstprivateOperands });
  const copies = entries.map((entry) => {
    const { var: variable, varType, name } = entry.fields;
    const shared = { var: variable, varType, name, implicit: true, dataClause: "acc_reduction" } as const;
    const accVar = Builder.before(construct).value(acc.entryOps.copyin, shared);
    Builder.after(construct).create(acc.exitOps.copyout, { ...shared, accVar });
    entry.replaceWith([accVar]);
    return accVar;
  });
  appendOperands(construct, "dataClauseOperands", copies);
}
