/** Decides what each kernel of a `kernels` construct can recompute for itself. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, FloatType, index, IntegerType } from "../../../ir/types.ts";
import { Interned } from "../../../source/maps.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import type { Effect, Effects } from "../../analysis/effects.ts";
import { Footprint } from "../../analysis/footprint.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";

/** Whether an op changes nothing, so that each kernel that needs it can have its own copy. */
export function isRepeatable(op: Operation): boolean {
  const { roles, meaning } = op.definition;
  if (op.regions.length > 0 || roles.writes || op.has("terminator") || meaning.isVolatile?.(op.fields)) return false;
  return (
    op.has("pure") ||
    op.has("alloca") ||
    acc.isEntryOp(op) ||
    (roles.reads ?? roles.viewOf ?? roles.partOf) !== undefined
  );
}

export function isNumber({ type }: Value): boolean {
  return type === index || [IntegerType, FloatType, ComplexType, fir.LogicalType].some((kind) => type.kind === kind);
}

/**
 * Returns a loop's writes to its reduction variables. They happen when the loop ends, though the ops that name the
 * variables come before it.
 */
export function reductionsBy(op: Operation, memory: Effects): Effect[] {
  const entries = op.is(acc.LoopOp) ? entriesOf(op.fields.reductionOperands) : [];
  return entries.map(({ fields }) => memory.at(op, fields.var, true));
}

/**
 * Finds the reads in one construct that other ops may clobber. The answers hold while the ops' writes are unchanged.
 */
export class Clobbers {
  /** The writes of each op. A call that stops the program does not count, since nothing is read after it. */
  private readonly changes = new Interned((op: Operation) => {
    const goesOn = (effect: Effect): boolean => libraryCallee(effect.op, this.memory.symbols)?.returns !== "never";
    return Footprint.ofWrites([...this.memory.throughout(op).filter(goesOn), ...reductionsBy(op, this.memory)]);
  });

  constructor(
    private readonly memory: Effects,
    private readonly isParallel: (op: Operation) => boolean,
  ) {}

  /** Whether any of the other ops may change what one op reads. */
  isClobbered(reader: Operation, others: readonly Operation[]): boolean {
    const reads = this.memory.of(reader).filter((read) => !read.address || !this.memory.isConstant(read));
    return reads.some((read) => others.some((op) => this.changes.of(op).overlap(read)));
  }

  /**
   * Whether an op is a parallel loop, or a conditional that only chooses among such loops and that every gang can
   * evaluate for itself.
   */
  isSpread(op: Operation): boolean {
    if (!op.has("conditional") || op.regions.length === 0 || op.results.length > 0) return this.isParallel(op);
    const branches = op.regions.map(({ blocks }) => blocks[0]?.ops.slice(0, -1) ?? []);
    const effects = branches.map((ops) => ops.filter((each) => !isRepeatable(each)));
    if (effects.some(({ length }) => length > 1) || effects.flat().length === 0) return false;
    const loads = branches.flat().filter((each) => each.definition.roles.reads);
    return effects.flat().every((each) => this.isSpread(each)) && !loads.some((load) => this.isClobbered(load, [op]));
  }
}
