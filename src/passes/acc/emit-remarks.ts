/**
 * Says what the directives of a module ask for, in the words of MLIR's optimization remarks. The IR stays as it is.
 *
 *     %0 = acc.copyin varPtr(%a) name("a")        Generating copyin(a) [if not already present]
 *     acc.data dataOperands(%0)
 */
import * as acc from "../../dialects/acc/index.ts";
import type { EntryOp, ParDim } from "../../dialects/acc/index.ts";
import * as scf from "../../dialects/scf.ts";
import { IntegerAttr } from "../../ir/attributes.ts";
import type { OpOf } from "../../ir/definition.ts";
import { nameOf, spanOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { append } from "../../source/maps.ts";
import type { RuleName } from "../../source/rules.ts";
import { decode } from "../../source/text.ts";
import { variableName } from "../analysis/variables.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { isGangDim, WORKER } from "../lowering/dimensions.ts";
import { definePass } from "../pass.ts";

type Say = (op: Operation, text: string) => void;

/** Returns a function that reports remarks of one category. `--remarks-filter` selects remarks by category. */
export function remarker(diagnostics: Diagnostics, rule: RuleName, category: string): Say {
  return (op, text) => {
    const owner = op.closest((outer) => outer.has("function"));
    const place = owner ? ` | Function=${nameOf(owner)}` : "";
    const message = decode(`[Passed] openacc | Category:${category}${place} | Remark="${text}"`);
    diagnostics.report({ rule, alias: category, severity: "remark", span: spanOf(op), message });
  };
}

function nameIn({ fields }: EntryOp): string {
  return fields.name || variableName(fields.var);
}

/** Returns the text of a clause up to its first variable, such as `copyin(readonly:`. */
function openingOf({ definition, fields: { dataClause } }: EntryOp): string {
  if (dataClause === "acc_reduction" && definition === acc.entryOps.copyin) return "copy(";
  const [, name, modifier] = /^acc_(?:declare_)?(.*?)(?:_(readonly|zero))?$/.exec(dataClause) ?? [];
  return modifier ? `${name}(${modifier}:` : `${name}(`;
}

/** Returns the words that name a directive in a remark, or undefined if the op gets no remark. */
function directiveOf(op: Operation): string | undefined {
  if (op.is(acc.EnterDataOp)) return "enter data ";
  if (op.is(acc.ExitDataOp)) return "exit data ";
  const isRegion =
    op.is(acc.DataOp) || op.is(acc.KernelEnvironmentOp) || (op.is(acc.DeclareEnterOp) && op.result.firstUse);
  return isRegion || op.is(acc.UpdateOp) ? "" : undefined;
}

function isReported(entry: EntryOp): boolean {
  const { synthetic, dataClause } = entry.fields;
  return !synthetic && dataClause !== "acc_getdeviceptr" && nameIn(entry) !== "";
}

function remarkOnData(op: Operation, directive: string, say: Say): void {
  const entries = entriesOf(op.uses.filter(({ field }) => field === "dataClauseOperands").map(({ value }) => value));
  const rankOf = ({ fields }: EntryOp): number =>
    2 * acc.dataClauses.indexOf(fields.dataClause) + Number(fields.implicit);
  const shown = entries.filter(isReported);
  shown.sort((one, other) => rankOf(one) - rankOf(other) || (nameIn(one) < nameIn(other) ? -1 : 1));
  const groups = new Map<number, EntryOp[]>();
  for (const entry of shown) append(groups, rankOf(entry), entry);
  for (const group of groups.values()) {
    const [first] = group;
    const unstated = first.fields.implicit ? "implicit " : "";
    const origin = first.attributes?.has(acc.FROM_DEFAULT) ? "default " : unstated;
    const opening = openingOf(first);
    const condition = /^(?:copy|create|no_create)/.test(opening) ? " [if not already present]" : "";
    say(first, `Generating ${directive}${origin}${opening}${group.map(nameIn).join(", ")})${condition}`);
  }
}

export const emitRemarksData = definePass("acc-emit-remarks-data", {
  summary: "Gives a remark for each kind of data clause on a data directive or a kernel environment.",
  local: true,
  run(root, { diagnostics }) {
    const say = remarker(diagnostics, "explicit-data", "acc-emit-remarks-data");
    root.walk((op) => {
      const directive = directiveOf(op);
      if (directive !== undefined) remarkOnData(op, directive, say);
    });
  },
});

export const emitRemarksPrivate = definePass("acc-emit-remarks-private", {
  summary: "Gives a remark for the `private` and `firstprivate` variables of each compute construct and loop.",
  local: true,
  run(root, { diagnostics }) {
    const say = remarker(diagnostics, "private-variable", "acc-emit-remarks-private");
    root.walk((op) => {
      if (!acc.isComputeOp(op) && !op.is(acc.LoopOp)) return;
      for (const clause of ["firstprivate", "private"] as const) {
        const entries = entriesOf(op.fields[`${clause}Operands`]);
        for (const implicit of [true, false]) {
          const names = entries
            .filter(({ fields }) => fields.implicit === implicit)
            .map((each) => nameIn(each) || "<unknown>");
          if (names.length > 0) say(op, `Generating ${implicit ? "implicit " : ""}${clause}(${names.join(",")})`);
        }
      }
    });
  },
});

type Region = OpOf<typeof acc.ComputeRegionOp>;

function isInRoutine(region: Region): boolean {
  return region.closest(acc.isSpecializedRoutine) !== undefined;
}

/** Spells a level of parallelism with its size. A routine shows no size, since it runs with the sizes of its caller. */
function levelOf(dim: ParDim, region: Region): string {
  if (dim === "sequential") return dim;
  const threads = dim === WORKER ? "worker" : "vector";
  const level = isGangDim(dim) ? "gang" : threads;
  const width = region.fields.launchArgs.find(({ definingOp }) => definingOp?.fields.par_dim === dim);
  const size = width?.definingOp?.operands[0]?.constant;
  return size === undefined || isInRoutine(region) ? level : `${level}(${size})`;
}

function describeLoop(loop: Operation, dims: readonly ParDim[], region: Region, separator: string): string {
  const count = loop.attributes?.get(acc.COLLAPSE_COUNT)?.as(IntegerAttr)?.value ?? 1n;
  const indices = dims.filter((dim) => dim !== "sequential").map((dim) => dim.split("_").join(`idx${separator}`));
  const parts = ["!$acc loop", dims.map((dim) => levelOf(dim, region)).join(", ")];
  if (count > 1n) parts.push(`collapse(${count})`);
  if (indices.length > 0) parts.push("!", ...indices);
  return parts.join(" ");
}

export const emitRemarksLoop = definePass("acc-emit-remarks-loop", {
  summary: "Gives a remark for each loop of an `acc.compute_region`, with its levels and its launch dimensions.",
  local: true,
  options: { "gpu-dim-separator": { summary: "what stands between `threadidx` and `x`", initial: "." } },
  run(root, { options, diagnostics }) {
    const say = remarker(diagnostics, "loop-schedule", "acc-emit-remarks-loop");
    for (const region of root.collect(acc.ComputeRegionOp)) {
      if (acc.sourceOf(region) !== "construct" && !isInRoutine(region)) continue;
      const visit = (op: Operation): void => {
        for (const { blocks } of op.regions) for (const block of blocks) block.ops.forEach(visit);
        const stated = op.attributes?.get(acc.PAR_DIMS)?.as(acc.ParDimsAttr);
        const dims = stated ?? (op.is(scf.ForOp) ? ["sequential" as const] : undefined);
        if (op.has("loop") && dims) say(op, describeLoop(op, dims, region, options["gpu-dim-separator"] || "."));
        else if (op.attributes?.has(acc.UNSTRUCTURED_INDEPENDENT))
          say(op, "Loop is not parallelized: complex control flow prevents parallelization");
      };
      visit(region);
    }
  },
});
