/** Tunes kernels for a CPU's cores, without changing anything that a program may rely on. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { hostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { arithmeticOf, operandIn } from "../../../ir/meaning.ts";
import type { Operation } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { HostValues } from "../device/host-values.ts";
import { findWidth } from "../device/outline.ts";
import { dimsOf, GANG_DIMS, isGangDim } from "../dimensions.ts";

/** Roughly how many unoptimized ops one core runs in the time that it takes to wake the others. */
const OPS_WORTH_SHARING = 50_000;

/**
 * Returns the greatest number of ops that an iteration runs, if it has no loop, call or other work of unknown length.
 */
function lengthOf(loop: Operation): number | undefined {
  let length = 0;
  loop.walk((op) => {
    const isOpenEnded = op.has("loop") || op.definition.roles.callee || assignsArray(op) || op.has("atomic");
    length += isOpenEnded || op.regions.some(({ blocks }) => blocks.length > 1) ? Infinity : 1;
  });
  return length < Infinity ? length : undefined;
}

/** Whether an op copies data that may be of any length. */
function assignsArray(op: Operation): boolean {
  const target = operandIn(op, "writes");
  const host = target && hostOf(target.type);
  const type = target && host?.variableType(target);
  if (!target || !op.definition.roles.reads) return false;
  return !type || host?.category(target, type) === "array";
}

/** Launches one gang for a kernel that is a single short loop, unless the program sets the number of gangs. */
export function shortenLaunch(kernel: OpOf<typeof acc.ComputeRegionOp>): void {
  const gangs = findWidth(kernel, GANG_DIMS[0]);
  const loops = kernel.collect(scf.ParallelOp).filter((loop) => dimsOf(loop).some(isGangDim));
  if (!gangs || gangs.fields.launchArg || loops.length !== 1 || loops[0].parent !== kernel.untyped) return;
  const length = lengthOf(loops[0]);
  const builder = Builder.before(kernel);
  const iterations = length && new HostValues(kernel, builder).iterations(loops[0]);
  if (!iterations) return;
  const math = new Integers(builder, index);
  const launchArg = math.select(math.compare("slt", iterations, Math.ceil(OPS_WORTH_SHARING / length)), 1, 0);
  builder.insert(gangs);
  gangs.set({ launchArg });
}

/**
 * Returns the field that holds an op's fast-math flags, if the op is an addition, a subtraction or a multiplication.
 */
function flagFieldOf(op: Operation): string | undefined {
  const operator = arithmeticOf(op)?.operator;
  return operator === "add" || operator === "sub" || operator === "mul" ? op.definition.meaning.fastMath : undefined;
}

/**
 * Marks a reduction's arithmetic as `reassoc`. Its terms may be combined in any order, but LLVM vectorizes it only if
 * it is told so.
 */
export function allowReassociation(code: Operation): void {
  for (const [variable, accesses] of accessesWithin(code)) {
    if (typeof variable === "string" || !variable.definingOp?.is(acc.ReductionInitOp)) continue;
    const stores = new Set(accesses.filter(({ kind }) => kind === "write").map(({ op }) => op));
    for (const { op: load } of accesses.filter(({ kind, op }) => kind === "read" && op.results.length === 1)) {
      const steps = new Map<Operation, string>();
      let users = load.result.users;
      while (users.length === 1) {
        const field = flagFieldOf(users[0]);
        if (!field) break;
        steps.set(users[0], field);
        users = users[0].result.users;
      }
      if (users.length !== 1 || !stores.has(users[0])) continue;
      for (const [step, field] of steps) {
        const flags = [step.fields[field], "reassoc"].flat();
        step.set({ [field]: [...new Set(flags)] });
      }
    }
  }
}
