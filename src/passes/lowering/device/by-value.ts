/**
 * Passes scalars to a compute construct as values, and pointers as device addresses.
 *
 *     %c = acc.firstprivate varPtr(%n)                 %v = load %n
 *     acc.parallel firstprivate(%c) {           ->     acc.parallel {
 *       func.call @use(load %c)                          func.call @use(%v)
 *     }                                                }
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { valueTypeOf } from "../../../hosts/flat-storage.ts";
import { hostOf, memoryOf } from "../../../hosts/index.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { operandsNamed } from "../../../ir/fields.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i1, i8 } from "../../../ir/types.ts";
import { REPEATED } from "../../acc/conditional-targets.ts";
import { accessesWithin, isChanged, trace, variableOf, type Access } from "../../analysis/accesses.ts";
import { lengthOf } from "../../analysis/bounds.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { Effects } from "../../analysis/effects.ts";
import { Footprint } from "../../analysis/footprint.ts";
import { entriesOf, VisibleClauses } from "../../analysis/visible-clauses.ts";
import { rawPointer, requireHost } from "../../host-access.ts";
import { definePass } from "../../pass.ts";
import { appendOperands, replaceUsesWithin } from "../../rewrite.ts";
import { LOOKUP } from "../data/map-types.ts";
import { bodiesOf } from "../dimensions.ts";
import { describeCopy } from "./debugging.ts";

/** This attribute marks an `scf.if` whose first branch yields the host's value, which is a good guess at the result. */
export const USUALLY_HOST_VALUE = "acc.usually_host_value";

export const scalarsByValue = definePass("acc-scalars-by-value", {
  summary: "Passes the scalars of a compute construct to it as values, in place of copies in device memory.",
  description: `That is each \`firstprivate\` scalar, and each that is in no data clause and cannot change under any name, for which a device copy is still
used if there is one. A C pointer in no clause is given the device address of its target.`,
  options: { "shared-memory": { summary: "the device uses the host's memory", initial: false } },
  run(module, { options }) {
    const visible = new VisibleClauses();
    const constructs = computeConstructs(module);
    const memory = new Effects(symbolsOf(module));
    const exposures = exposuresIn(constructs, memory);
    const sharesMemory = options["shared-memory"];
    const entries = constructs.flatMap(({ fields }) => entriesOf(fields.dataClauseOperands));
    const absent = new Set(entries.filter((entry) => sharesMemory || isNeverPresent(entry, memory)));
    for (const construct of constructs) {
      new ScalarPasser(construct, visible.of(construct), exposures, absent, sharesMemory).run();
    }
  },
});

/**
 * How a data op's variable may be accessed through aliases while its construct runs. It is `changed` if it may not keep
 * the value that the host has at the launch, and `reached` if a pointer may read it.
 */
type Exposure = "changed" | "reached";

function exposuresIn(constructs: readonly ComputeOp[], memory: Effects): Map<Operation, Exposure> {
  const effects = constructs.map((construct) => memory.within(construct));
  const isQueued = (construct: ComputeOp): boolean => acc.perDevice.async.read(construct.fields).length > 0;
  const queued = effects.filter((_, at) => isQueued(constructs[at])).flat();
  const changedOnQueue = new Set(queued.map(({ origin, writes }) => writes && origin?.family));
  const exposures = new Map<Operation, Exposure>();
  constructs.forEach((construct, at) => {
    const changes = Footprint.ofWrites(effects[at]);
    const placed = new Footprint();
    for (const effect of effects[at]) if (effect.address) placed.add(effect, variableOf(effect.address));
    for (const { untyped, result } of entriesOf(construct.fields.dataClauseOperands)) {
      const users = result.users.filter((user) => user !== construct.untyped && construct.contains(user));
      const reads = users.flatMap((user) => memory.of(user));
      const followsQueue = isQueued(construct) || acc.perDevice.wait.read(construct.fields).length > 0;
      const isLate = followsQueue && changedOnQueue.has(memory.origins.of(result).family);
      if (isLate || reads.some((read) => changes.overlap(read))) exposures.set(untyped, "changed");
      else if (reads.some((read) => placed.overlap(read, variableOf(result)))) exposures.set(untyped, "reached");
    }
  });
  return exposures;
}

/** Whether a clause's variable is a local one that nothing ever puts on the device. */
function isNeverPresent({ fields }: EntryOp, { origins }: Effects): boolean {
  const { root, whole, mappings } = trace(fields.var);
  if (!whole || mappings.length > 0 || !root.definingOp?.has("alloca")) return false;
  const { escapes, mayBePresent } = origins.addressSummaryOf(root);
  return !escapes && !mayBePresent;
}

class ScalarPasser {
  private readonly before: Builder;
  private readonly accesses: ReturnType<typeof accessesWithin>;

  constructor(
    private readonly construct: ComputeOp,
    /** The clauses that are visible to the construct, innermost first. */
    private readonly clauses: readonly EntryOp[],
    private readonly exposures: ReadonlyMap<Operation, Exposure>,
    /** The clauses whose variables have no copy on the device. */
    private readonly absent: ReadonlySet<EntryOp>,
    private readonly sharedMemory: boolean,
  ) {
    this.before = Builder.before(construct);
    this.accesses = accessesWithin(construct);
  }

  run(): void {
    const { fields } = this.construct;
    for (const entry of entriesOf([...fields.firstprivateOperands, ...fields.dataClauseOperands])) {
      const { var: variable, varType, bounds, implicit, dataClause } = entry.fields;
      const category =
        bounds.length > 0 || memoryOf(variable)?.mayBeAbsent?.(variable)
          ? undefined
          : hostOf(variable.type)?.category(variable, varType);
      if (category !== "scalar" && category !== "pointer") continue;
      const isPointer = category === "pointer";
      const isRead = !isChanged(this.accessesOf(entry)) && this.exposures.get(entry.untyped) !== "changed";
      if (entry.definition === acc.entryOps.firstprivate) {
        const value = this.load(this.before, entry, variable);
        this.pass(entry, isPointer && implicit ? this.translate(entry, value) : value);
      } else if (entry.definition === acc.entryOps.deviceptr) {
        if (isPointer) this.pass(entry, this.load(this.before, entry, variable));
      } else if (implicit && dataClause !== "acc_present" && this.accessesOf(entry).length === 0) {
        this.remove(entry, variable);
      } else if (isRead && (isPointer ? dataClause === "acc_present" : implicit && dataClause === "acc_copyin")) {
        const value = this.load(this.before, entry, variable);
        this.pass(entry, isPointer ? this.translate(entry, value) : value, !this.absent.has(entry));
      }
    }
  }

  private accessesOf({ result }: EntryOp): readonly Access[] {
    return this.accesses.get(variableOf(result)) ?? [];
  }

  private load(builder: Builder, { fields }: EntryOp, address: Value): Value {
    return requireHost(address).load(builder, address, valueTypeOf(fields.varType));
  }

  /**
   * Translates a pointer to a device address. It uses the pointer's own section if there is one, and otherwise looks up
   * the data that holds its target.
   */
  private translate(entry: EntryOp, pointer: Value): Value {
    if (this.sharedMemory) return pointer;
    const variable = variableOf(entry.fields.var);
    const section = this.clauses.find(
      ({ fields }) => fields.varPtrPtr && variableOf(fields.varPtrPtr) === variable && fields.var.type === pointer.type,
    );
    const isOwn = section && this.construct.fields.dataClauseOperands.includes(section.result);
    if (isOwn && !section.attributes?.has(REPEATED)) return section.result;
    return this.lookUp(acc.entryOps.present, entry, pointer, i8, section && this.startOf(section, pointer));
  }

  /**
   * Returns bounds that make a look-up find the right section, since several of one array may be present. An enclosing
   * clause says which, unless the pointer has moved since.
   */
  private startOf({ fields }: EntryOp, pointer: Value): Value[] | undefined {
    const only = fields.bounds.length === 1 ? fields.bounds[0].definingOp : undefined;
    const bounds = only?.is(acc.BoundsOp) ? only.fields : undefined;
    if (!bounds?.strideInBytes || !bounds.lowerbound || bounds.lowerbound.constant === 0n) return undefined;
    const math = new Integers(this.before);
    const start = math.select(
      math.compare("slt", 0, lengthOf(math, bounds)),
      math.multiply(bounds.lowerbound, bounds.stride ?? 1),
      0,
    );
    const isSame = this.before.value(llvm.ICmpOp, { predicate: "eq", lhs: pointer, rhs: fields.var }, i1);
    return [this.before.value(acc.BoundsOp, { lowerbound: math.select(isSame, start, 0), extent: math.of(0) })];
  }

  private lookUp(
    kind: typeof acc.entryOps.present,
    { fields }: EntryOp,
    variable: Value,
    varType = fields.varType,
    bounds?: Value[],
  ): Value {
    const found = this.before.create(kind, { var: variable, varType, bounds, name: fields.name, implicit: true });
    found.setAttribute(LOOKUP, unit);
    appendOperands(this.construct, "dataClauseOperands", [found.result]);
    return found.result;
  }

  /** Gives each kernel a local variable with this value, or just the value if the kernel only loads it. */
  private pass(entry: EntryOp, hostValue: Value, unlessPresent = false): void {
    const { var: variable } = entry.fields;
    const host = requireHost(variable);
    const accesses = this.accessesOf(entry);
    const isLoad = ({ op, kind, whole }: Access): boolean =>
      kind === "read" &&
      whole &&
      op.results.length === 1 &&
      op.result.type === hostValue.type &&
      op.definition.roles.reads !== undefined;
    const loads = new Set(isChanged(accesses) ? [] : accesses.filter(isLoad).map(({ op }) => op));
    const deviceCopy = unlessPresent ? this.lookUp(acc.entryOps.nocreate, entry, variable) : undefined;
    for (const body of bodiesOf(this.construct)) {
      const users = entry.result.users.filter((user) => user !== body && body.contains(user));
      if (users.length === 0) continue;
      const start = Builder.atStart(body.body, body.location);
      const value = deviceCopy ? this.chooseValue(start, entry, deviceCopy, hostValue) : hostValue;
      const local = users.every((user) => loads.has(user)) ? undefined : host.allocate(start, value.type);
      if (local) host.store(start, value, local);
      if (local) describeCopy(local, variable);
      for (const load of loads) if (body.contains(load)) load.replaceWith([value]);
      if (local) replaceUsesWithin(body, new Map([[entry.result, local]]));
    }
    // A pointer to the variable can reach it only if it is present, so the clause then stays.
    if (this.exposures.get(entry.untyped) !== "reached") this.remove(entry, variable);
  }

  /**
   * Emits the choice between the host's value and its device copy. A look-up returns the host's address for data that
   * is absent.
   */
  private chooseValue(builder: Builder, entry: EntryOp, deviceCopy: Value, hostValue: Value): Value {
    const [lhs, rhs] = [deviceCopy, entry.fields.var].map((address) => rawPointer(builder, address));
    const condition = builder.value(llvm.ICmpOp, { predicate: "eq", lhs, rhs }, i1);
    const load = (): Value => this.load(builder, entry, deviceCopy);
    const chosen = scf.choose(builder, condition, hostValue.type, () => hostValue, load);
    chosen.definingOp?.setAttribute(USUALLY_HOST_VALUE, unit);
    return chosen;
  }

  private remove(entry: EntryOp, replacement: Value): void {
    const construct: Operation = this.construct;
    for (const field of ["firstprivateOperands", "dataClauseOperands"]) {
      construct.set({ [field]: operandsNamed(construct, field).filter((value) => value !== entry.result) });
    }
    for (const user of entry.result.users) if (acc.isExitOp(user)) user.erase();
    entry.replaceWith([replacement]);
  }
}
