/** Finds the clauses that the scalars assigned in a loop need, for its iterations to run apart, and adds them. */
import * as acc from "../../../dialects/acc/index.ts";
import type { ReductionOperator } from "../../../dialects/acc/index.ts";
import { rangesOf, tripCount, valueAt } from "../../../dialects/acc/trip-count.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { valueTypeOf } from "../../../hosts/flat-storage.ts";
import type { Host } from "../../../hosts/host.ts";
import { hostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import type { Recipes } from "../../../openacc/emit/recipes.ts";
import {
  accessesWithin,
  isChanged,
  isDefinedWithin,
  isPrivateStorage,
  isUnaliased,
  makesCopy,
  trace,
} from "../../analysis/accesses.ts";
import { variableOf, type Access } from "../../analysis/accesses.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { calledSymbol, usesFromOutside, variableName, viewsOf, type Identity } from "../../analysis/variables.ts";
import { appendOperands, exitsOf, replaceUsesWithin } from "../../rewrite.ts";
import type { Loop } from "../loops.ts";
import { accumulatedBy } from "./accumulation.ts";

/** A clause that a loop lacks. */
export interface MissingClause {
  readonly variable: Identity;
  /** Its address, from outside the loop. */
  readonly address: Value;
  readonly varType: Type;
  readonly host: Host;
  readonly purpose: "private" | ReductionOperator;
  /** Whether the last iteration's value is wanted afterwards. */
  readonly keepsLast?: boolean;
}

export interface ScalarFindings {
  readonly missing: readonly MissingClause[];
  /** A scalar that passes a value from one iteration to another. */
  readonly carried?: Value;
  /** Whether iterations change a variable that is private to their gang, so that the gang must run them in turn. */
  readonly changesGangState: boolean;
}

function addressesFromOutside(loop: Loop): Map<Identity, Value[]> {
  const addresses = new Map<Identity, Value[]>();
  for (const value of usesFromOutside(loop).keys()) {
    if (!hostOf(value.type)) continue;
    const variable = variableOf(value);
    addresses.set(variable, [...(addresses.get(variable) ?? []), value]);
  }
  return addresses;
}

/** Answers for the loops of one function, as it was before any clause was added. */
export class ScalarAnalysis {
  private readonly accesses: Map<Identity, Access[]>;
  private readonly livenesses = new Map<Identity, Liveness>();

  constructor(
    private readonly procedure: Operation,
    private readonly recipes: Recipes,
  ) {
    this.accesses = accessesWithin(procedure);
  }

  /** A loop that is `stated` to be independent is taken at its word, and only helped along. */
  examine(loop: Loop, within: ReadonlyMap<Identity, Access[]>, stated: boolean): ScalarFindings {
    const own = new Set<Identity>([...loop.fields.privateOperands, ...loop.fields.reductionOperands]);
    const outside = addressesFromOutside(loop);
    const missing: MissingClause[] = [];
    let carried: Value | undefined;
    let changesGangState = false;
    for (const [variable, accesses] of within) {
      const addresses = outside.get(variable);
      if (!addresses || own.has(variable) || !isChanged(accesses)) continue;
      const [address] = addresses;
      const host = hostOf(address.type)!;
      const varType = host.variableType(address);
      const isScalar = varType && ["scalar", "pointer"].includes(host.category(address, varType));
      const interchangeable = addresses.every((each) => each.type === address.type && trace(each).whole);
      const need = isScalar && interchangeable ? this.needOf(loop, variable, address, accesses, stated) : undefined;
      if (need) {
        missing.push({ variable, address, varType: varType!, host, ...need });
        continue;
      }
      if (isScalar) carried ??= address;
      // Passing a variable to a procedure need not change it.
      const surelyChanged = accesses.some(({ kind }) => kind === "write" || kind === "reduce") || !isScalar;
      changesGangState ||= isPrivateStorage(address) && surelyChanged;
    }
    return { missing, carried, changesGangState };
  }

  private needOf(
    loop: Loop,
    variable: Identity,
    address: Value,
    accesses: readonly Access[],
    stated: boolean,
  ): Pick<MissingClause, "purpose" | "keepsLast"> | undefined {
    if (accesses.some(({ kind }) => kind === "atomic")) return undefined;
    // A reduction spans the loops within its own, whether or not they say so.
    const clause = viewsOf(address).at(-1)!.definingOp;
    const spanning =
      stated &&
      clause?.definition === acc.entryOps.reduction &&
      this.recipes.operatorOf(clause.fields.recipe as string);
    const purpose = spanning || accumulatedBy(accesses, this.recipes);
    if (purpose) return { purpose };

    const fate = new Liveness(accesses).fateIn(loop.regions[0]);
    if (fate === "read") return undefined;
    if (!this.isReadAfter(loop, variable, address)) return { purpose: "private" };
    if (fate === "overwritten" && !(stated && isPrivateStorage(address)))
      return { purpose: "private", keepsLast: true };
    return undefined;
  }

  private isReadAfter(loop: Loop, variable: Identity, address: Value): boolean {
    const { root, mappings } = trace(address);
    const all = this.accesses.get(variable) ?? [];
    const isLocal = makesCopy(root.definingOp) || root.definingOp?.has("alloca");
    // A device copy that was there before the construct outlives it.
    const outlives = mappings.some(({ fields, definition }) => !fields.implicit || definition !== acc.entryOps.copyin);
    if (!isLocal || outlives || root.definingOp!.definition === acc.entryOps.reduction) return true;
    // A Fortran procedure cannot keep the address of a variable that it was passed, unless that is a target.
    const isKept = ({ op, address }: Access): boolean =>
      calledSymbol(op) === undefined || isUnaliased(address) !== true;
    if (all.some((access) => access.kind === "other" && isKept(access))) return true;
    if (!this.livenesses.has(variable)) this.livenesses.set(variable, new Liveness(all));
    const scope = root.block!.region!.owner!;
    return this.livenesses
      .get(variable)!
      .isReadAfter(loop, isDefinedWithin(root, this.procedure) ? scope : this.procedure);
  }
}

export function addClause(loop: Loop, clause: MissingClause, recipes: Recipes): void {
  const { variable, address, varType, host, purpose } = clause;
  const storage = host.storage(address, varType, 0)!;
  const recipe = recipes.get({ purpose, host, storage, type: address.type, rank: 0 });
  const kind = purpose === "private" ? "private" : "reduction";
  const fields = { var: address, varType, recipe, implicit: true, name: variableName(address) };
  const copy = Builder.before(loop).value(acc.entryOps[kind], fields);
  const addresses = addressesFromOutside(loop).get(variable)!;
  replaceUsesWithin(loop, new Map(addresses.map((each) => [each, copy])));
  appendOperands(loop, `${kind}Operands`, [copy]);
  if (clause.keepsLast) keepLastValue(loop, clause, copy);
}

function keepLastValue(loop: Loop, { address, varType, host }: MissingClause, copy: Value): void {
  const before = Builder.before(loop);
  const lasts = rangesOf(loop).map((range) =>
    valueAt(before, range, new Integers(before).subtract(tripCount(before, range), 1)),
  );
  for (const exit of exitsOf(loop.regions[0])) {
    const builder = Builder.before(exit);
    const isLast = lasts
      .map((last, level) => new Integers(builder, last.type).compare("eq", loop.body.arguments[level], last))
      .reduce((lhs, rhs) => builder.value(arith.AndIOp, { lhs, rhs }));
    scf.buildIf(builder, isLast, () => host.store(builder, host.load(builder, copy, valueTypeOf(varType)), address));
  }
}
