/**
 * Removes from device code the directives that mean something only on the host.
 *
 *     acc.parallel {                                   acc.parallel {
 *       %0 = acc.copyin varPtr(%a)               ->      memref.store %x, %a[]
 *       acc.data dataOperands(%0) { memref.store %x, %0[] }
 */
import * as acc from "../../dialects/acc/index.ts";
import { boolConstant } from "../../dialects/arith.ts";
import { Integers } from "../../dialects/integers.ts";
import * as scf from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import type { Operation } from "../../ir/operation.ts";
import { computeConstructs, offloadRegions } from "../analysis/device-code.ts";
import { foldIf } from "../canonicalize/host-patterns.ts";
import { tidyFunctionsOf } from "../canonicalize/simplify.ts";
import { definePass } from "../pass.ts";
import { functionsIn, inlineRegion } from "../rewrite.ts";

const { entryOps } = acc;
/** The entry ops that allocate storage or are hints, and so keep their meaning on the device. */
const kept = new Set<unknown>([
  entryOps.private,
  entryOps.firstprivate,
  entryOps.firstprivate_map,
  entryOps.reduction,
  entryOps.cache,
]);
const inlined = new Set<unknown>([acc.DataOp, acc.HostDataOp, acc.DeclareOp, acc.KernelEnvironmentOp]);
const erased = new Set<unknown>([
  ...[acc.EnterDataOp, acc.ExitDataOp, acc.UpdateOp, acc.DeclareEnterOp, acc.DeclareExitOp],
  ...[acc.InitOp, acc.ShutdownOp, acc.SetOp, acc.WaitOp],
]);

export const specializeForDevice = definePass("acc-specialize-for-device", {
  summary: "Strips data, compute and runtime directives from code that is already on the device.",
  description: "That is a function marked `acc.specialized_routine`, or else the inside of a compute construct.",
  local: true,
  options: {
    "the-device-types": {
      summary: "the numbers for which `acc.on_device` is true there, with commas between",
      initial: "",
    },
  },
  run(root, { options }) {
    const code = acc.isSpecializedRoutine(root) ? [root] : [];
    for (const op of functionsIn(root)) if (op !== root && acc.isSpecializedRoutine(op)) code.push(op);
    const types = options["the-device-types"].split(/[,\s]+/).filter(Boolean);
    for (const each of types.length > 0 ? [...code, ...offloadRegions(root)] : []) foldOnDevice(each, types);
    const changed = code.filter(stripHostDirectives);
    tidyFunctionsOf([...changed, ...computeConstructs(root).filter(stripHostDirectives)]);
  },
});

function foldOnDevice(code: Operation, types: readonly string[]): void {
  for (const op of code.collect(acc.OnDeviceOp)) {
    const asked = op.fields.deviceType.constant;
    if (asked === undefined) continue;
    const branches = op.result.users.filter((user) => user.is(scf.IfOp));
    op.replaceWith([boolConstant(Builder.before(op), types.includes(String(asked)))]);
    // The branch that is not taken may hold code that only the host can run.
    for (const branch of branches) if (code.contains(branch)) foldIf(branch);
  }
}

/** Wraps a construct in a loop of one iteration that takes over its private copies, so that inlining the construct keeps them. */
function keepPrivateCopies(construct: acc.ComputeOp): void {
  const { privateOperands, firstprivateOperands, reductionOperands } = construct.fields;
  if (privateOperands.length + firstprivateOperands.length + reductionOperands.length === 0) return;
  const builder = Builder.before(construct);
  const [zero, one] = [0, 1].map((value) => new Integers(builder).of(value));
  const once = {
    lowerbound: [zero],
    upperbound: [one],
    step: [one],
    inclusiveUpperbound: [false],
    seq: ["none" as const],
  };
  const loop = builder.create(acc.LoopOp, { ...once, privateOperands, firstprivateOperands, reductionOperands });
  builder.fill(loop.regions[0], [one.type], () => {
    builder.insert(construct);
    builder.create(acc.YieldOp, {});
  });
}

/** Removes the host's directives within an op, and returns whether there were any. */
export function stripHostDirectives(code: Operation): boolean {
  const found: Operation[] = [];
  code.walk((op) => {
    const isData = (acc.isEntryOp(op) && !kept.has(op.definition)) || acc.isExitOp(op);
    if (isData || acc.isComputeOp(op) || inlined.has(op.definition) || erased.has(op.definition)) found.push(op);
  });
  for (const op of found.reverse()) {
    if (acc.isComputeOp(op)) keepPrivateCopies(op);
    if (op.regions.length > 0) inlineRegion(op);
    else if (acc.isEntryOp(op)) op.replaceWith([op.fields.var]);
    else op.erase();
  }
  return found.length > 0;
}
