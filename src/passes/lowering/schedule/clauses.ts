/** Finds and adds the clauses that a loop's assigned scalars need for its iterations to run in parallel. */
import * as acc from "../../../dialects/acc/index.ts";
import { rangesOf, tripCount, valueAt } from "../../../dialects/acc/trip-count.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { valueTypeOf } from "../../../hosts/flat-storage.ts";
import { hostOf } from "../../../hosts/index.ts";
import { inOrder } from "../../../hosts/ordered.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Value } from "../../../ir/operation.ts";
import type { Recipes } from "../../../openacc/emit/recipes.ts";
import { append } from "../../../source/maps.ts";
import { isChanged, isPrivateStorage, trace, variableOf, type Access } from "../../analysis/accesses.ts";
import type { Reduction } from "../../analysis/accumulation.ts";
import type { LoopValues } from "../../analysis/loop-values.ts";
import { scalarAt, useOf, type LiveOut, type Scalar } from "../../analysis/scalars.ts";
import { usesFromOutside, variableName, viewedRoot, type Identity } from "../../analysis/variables.ts";
import { appendOperands, exitsOf, replaceUsesWithin } from "../../rewrite.ts";
import type { Loop } from "../loops.ts";

/**
 * The clause that removes a scalar's dependence. With `last`, the scalar is private and the last iteration's value is
 * copied out.
 */
type Need = { readonly kind: "private" | "last" | "nothing" } | ({ readonly kind: "reduction" } & Reduction);

export interface MissingClause extends Scalar {
  readonly need: Need;
  /** The values from outside the loop that hold the scalar's address. */
  readonly addresses: readonly Value[];
}

export interface ScalarFindings {
  readonly missing: MissingClause[];
  /** The variables that need no dependence test once those clauses are added. */
  readonly settled: Set<Identity>;
  /** A scalar that carries a value from one iteration to another. */
  carried?: Value;
  /** A scalar that all gangs share, and that the loop accumulates in a way that no reduction can. */
  serial?: Value;
  /** A scalar for which a reduction would give the same result for most data, but not for all. */
  unproved?: Value;
  /**
   * Whether iterations change a variable that is private to their gang, so that the gang must run them sequentially.
   */
  changesGangState: boolean;
}

export class ScalarExaminer {
  /** If the loop is `stated` to be independent, that is trusted, and clauses are added without further proof. */
  constructor(
    private readonly loop: Loop,
    private readonly values: LoopValues,
    private readonly liveOut: LiveOut,
    private readonly stated: boolean,
  ) {}

  examine(): ScalarFindings {
    const { privateOperands, firstprivateOperands, reductionOperands } = this.loop.fields;
    const settled = new Set<Identity>([...privateOperands, ...firstprivateOperands, ...reductionOperands]);
    const findings: ScalarFindings = { missing: [], settled, changesGangState: false };
    const outside = new Map<Identity, Value[]>();
    for (const value of usesFromOutside(this.loop).keys())
      if (hostOf(value.type)) append(outside, variableOf(value), value);
    for (const [variable, accesses] of this.values.accesses) {
      const addresses = outside.get(variable);
      if (addresses && !settled.has(variable) && isChanged(accesses))
        this.examineOne(variable, addresses, accesses, findings);
    }
    return findings;
  }

  private examineOne(
    variable: Identity,
    addresses: Value[],
    accesses: readonly Access[],
    findings: ScalarFindings,
  ): void {
    const [address] = addresses;
    const isOneScalar = addresses.every((each) => each.type === address.type && scalarAt(each));
    const scalar = isOneScalar ? scalarAt(address) : undefined;
    const need = scalar && this.needOf(scalar, accesses, findings);
    if (scalar && need) {
      if (need.kind !== "nothing") findings.missing.push({ ...scalar, need, addresses });
      findings.settled.add(variable);
      return;
    }
    // Passing a variable to a procedure need not change it.
    const isSurelyChanged = !scalar || accesses.some(({ kind }) => kind === "write" || kind === "reduce");
    if (scalar && isSurelyChanged) findings.carried ??= address;
    findings.changesGangState ||= isPrivateStorage(address) && isSurelyChanged;
  }

  private needOf(scalar: Scalar, accesses: readonly Access[], findings: ScalarFindings): Need | undefined {
    const { address } = scalar;
    const { stated } = this;
    const isShared = isSharedByGangs(address);
    const spanning =
      stated && accesses.every(({ kind }) => kind !== "atomic") ? this.enclosingReduction(address) : undefined;
    if (spanning) return { kind: "reduction", ...spanning };
    const use = useOf(scalar, accesses, this.values);
    if (use.kind === "carried") return undefined;
    if (use.kind === "accumulator") {
      const { reduction } = use;
      if (reduction && (stated || !reduction.needsTrust)) return { kind: "reduction", ...reduction };
      if (isShared && !reduction) findings.serial ??= address;
      if (reduction) findings.unproved ??= address;
      return undefined;
    }
    if (!this.liveOut.isReadAfter(this.loop, address)) return { kind: "private" };
    if (use.kind === "flag") return isShared ? { kind: "nothing" } : undefined;
    return use.kind === "overwritten" && (isShared || !stated) ? { kind: "last" } : undefined;
  }

  /**
   * Finds the reduction of an enclosing loop or construct. It extends to inner loops, whether or not they repeat the
   * clause.
   */
  private enclosingReduction(address: Value): Reduction | undefined {
    const clause = viewedRoot(address).definingOp;
    if (!acc.isEntryOp(clause) || clause.definition !== acc.entryOps.reduction) return undefined;
    const { recipe } = clause.fields;
    const found = this.values.memory.symbols.get(recipe ?? "");
    const operator = found?.is(acc.ReductionRecipeOp) ? found.fields.reductionOperator : "none";
    return operator === "none" ? undefined : { operator, recipe };
  }
}

/** Whether all gangs share a variable. They share one that a `kernels` construct declares outside its loops. */
function isSharedByGangs(address: Value): boolean {
  const { definingOp: maker } = trace(address).root;
  const owner = maker?.has("alloca") ? maker.closest((op) => acc.isComputeOp(op) || op.is(acc.LoopOp)) : undefined;
  return !isPrivateStorage(address) || owner?.is(acc.KernelsOp) === true;
}

export function addClauses(loop: Loop, clauses: readonly MissingClause[], recipes: Recipes): void {
  const copies = clauses.map((clause) => {
    const { address, varType, need } = clause;
    const fields = {
      var: address,
      varType,
      recipe: recipeFor(clause, recipes),
      implicit: true,
      name: variableName(address),
    };
    return Builder.before(loop).value(acc.entryOps[need.kind === "reduction" ? "reduction" : "private"], fields);
  });
  replaceUsesWithin(loop, new Map(clauses.flatMap(({ addresses }, at) => addresses.map((each) => [each, copies[at]]))));
  const isReduced = (_: Value, at: number): boolean => clauses[at].need.kind === "reduction";
  appendOperands(loop, "reductionOperands", copies.filter(isReduced));
  appendOperands(
    loop,
    "privateOperands",
    copies.filter((copy, at) => !isReduced(copy, at)),
  );
  const kept = clauses.flatMap((clause, at) => (clause.need.kind === "last" ? { ...clause, copy: copies[at] } : []));
  if (kept.length > 0) keepLastValues(loop, kept);
}

function recipeFor({ address, varType, host, need }: MissingClause, recipes: Recipes): string {
  const plain = host.storage(address, varType, 0);
  if (!plain) throw new Error("a scalar has no storage");
  const request = { host, storage: plain, type: address.type, rank: 0 };
  if (need.kind !== "reduction") return recipes.get({ ...request, purpose: "private" });
  const storage = need.order ? inOrder(plain, need.order) : plain;
  return need.recipe ?? recipes.get({ ...request, storage, purpose: need.operator });
}

function keepLastValues(loop: Loop, scalars: readonly (Scalar & { readonly copy: Value })[]): void {
  const before = Builder.before(loop);
  const lasts = rangesOf(loop).map((range) =>
    valueAt(before, range, new Integers(before).subtract(tripCount(before, range), 1)),
  );
  for (const exit of exitsOf(loop.regions[0])) {
    const builder = Builder.before(exit);
    const isLast = lasts
      .map((last, level) => new Integers(builder, last.type).compare("eq", loop.body.arguments[level], last))
      .reduce((lhs, rhs) => builder.value(arith.AndIOp, { lhs, rhs }));
    scf.buildIf(builder, isLast, () => {
      for (const { address, varType, host, copy } of scalars) {
        host.store(builder, host.load(builder, copy, valueTypeOf(varType)), address);
      }
    });
  }
}
