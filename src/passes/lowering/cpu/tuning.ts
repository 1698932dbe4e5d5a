/** What makes kernels quicker on a CPU's cores. None of it changes what a program may rely on. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Operation } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { accessesWithin } from "../../analysis/accesses.ts";
import { isAtomic } from "../device/atomics.ts";
import { HostEstimate } from "../device/estimate.ts";
import { findWidth } from "../device/outline.ts";
import { dimsOf, GANG_DIMS, isGangDim } from "../dimensions.ts";

/** About as many ops, counted before they are optimised, as one core runs in the time that it takes to wake the others. */
const OPS_WORTH_SHARING = 50_000;

/** How many ops each iteration runs at most, if that is plain to see. */
function lengthOf(loop: Operation): number | undefined {
  let length = 0;
  loop.walk((op) => {
    const isOpenEnded =
      op.has("loop") || op.definition.roles.callee || op.name.startsWith("hlfir.assign") || isAtomic(op);
    length += isOpenEnded || op.regions.some(({ blocks }) => blocks.length > 1) ? Infinity : 1;
  });
  return length < Infinity ? length : undefined;
}

/** Has one gang run a kernel that is a single short loop, where the program leaves the number open. */
export function shortenLaunch(kernel: OpOf<typeof acc.ComputeRegionOp>): void {
  const gangs = findWidth(kernel, GANG_DIMS[0]);
  const loops = kernel.collect(scf.ParallelOp).filter((loop) => dimsOf(loop).some(isGangDim));
  if (!gangs || gangs.fields.launchArg || loops.length !== 1 || loops[0].parent !== kernel.untyped) return;
  const length = lengthOf(loops[0]);
  const builder = Builder.before(kernel);
  const iterations = length && new HostEstimate(kernel, builder).iterations(loops[0]);
  if (!iterations) return;
  const math = new Integers(builder, index);
  const launchArg = math.select(math.compare("slt", iterations, Math.ceil(OPS_WORTH_SHARING / length)), 1, 0);
  builder.insert(gangs);
  gangs.set({ launchArg });
}

/** The field that holds an op's fast-math flags, for the ops that a sum or a product is made of. */
const flagFields: Readonly<Record<string, string>> = {
  "arith.addf": "fastmath",
  "arith.subf": "fastmath",
  "arith.mulf": "fastmath",
  "llvm.fadd": "fastmathFlags",
  "llvm.fsub": "fastmathFlags",
  "llvm.fmul": "fastmathFlags",
};

/** A reduction's terms may be combined in any order, and LLVM needs telling so to vectorise one. */
export function allowReassociation(code: Operation): void {
  for (const [variable, accesses] of accessesWithin(code)) {
    if (typeof variable === "string" || !variable.definingOp?.is(acc.ReductionInitOp)) continue;
    const stores = new Set(accesses.filter(({ kind }) => kind === "write").map(({ op }) => op));
    for (const { op: load } of accesses.filter(({ kind, op }) => kind === "read" && op.results.length === 1)) {
      const steps: Operation[] = [];
      let users = load.result.users;
      for (; users.length === 1 && Object.hasOwn(flagFields, users[0].name); users = users[0].result.users)
        steps.push(users[0]);
      if (users.length !== 1 || !stores.has(users[0])) continue;
      for (const step of steps) {
        const field = flagFields[step.name];
        step.set({ [field]: [...new Set([...(step.fields[field] as string[]), "reassoc"])] });
      }
    }
  }
}
