/** Splits a `kernels` construct into a kernel for each parallel loop, and one for each run of code between them. */
import * as acc from "../../../dialects/acc/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { hostOf } from "../../../hosts/index.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { accessesWithin, isChanged } from "../../analysis/accesses.ts";
import { usesFromOutside, variableName } from "../../analysis/variables.ts";
import { appendOperands } from "../../rewrite.ts";
import { KERNEL } from "../dimensions.ts";
import { handOverValues, isRepeatable, topLevel } from "./handover.ts";

/** Says whether it could: nothing but memory can pass from one kernel to the next. */
export function splitKernels(construct: Operation, isParallel: (op: Operation) => boolean): boolean {
  if (construct.regions[0].blocks.length > 1 || !handOverValues(construct, isParallel)) return false;
  const parts = partition(construct.body.ops.slice(0, -1), isParallel);
  const needs = parts.map((part) => earlierOpsNeeded(part, construct));
  const partsOf = new Map<Operation, number[]>();
  parts.forEach((part, position) => {
    for (const op of [...needs[position], ...part]) partsOf.set(op, [...(partsOf.get(op) ?? []), position]);
  });
  const accesses = accessesWithin(construct);
  const partsUsing = (variable: Value): number =>
    new Set(accesses.get(variable)?.flatMap(({ op }) => partsOf.get(topLevel(op, construct)) ?? [])).size;

  if (!needs.flat().every(isRepeatable)) return false;
  const copies = construct.fields.firstprivateOperands as readonly Value[];
  if (copies.some((copy) => isChanged(accesses.get(copy)) && partsUsing(copy) > 1)) return false;
  const shared = parts.flat().filter((op) => op.has("alloca") && partsUsing(op.result) > 1);
  if (shared.some((op) => op.operands.some(({ constant }) => constant === undefined))) return false;

  for (const local of shared) allocateOnDevice(local, construct);
  const builder = Builder.before(construct.body.last!);
  const kernels = parts.map((part, position) => {
    builder.location = part.at(-1)!.location;
    const kernel = builder.create(scf.ExecuteRegionOp, {}, []);
    kernel.setAttribute(KERNEL, unit);
    builder.fill(kernel.regions[0], [], () => {
      const cloner = new Cloner();
      const own = [...needs[position], ...part].filter((op) => op.block === construct.body);
      for (const op of own) builder.insert(isRepeatable(op) ? cloner.op(op) : redirected(op, cloner));
      builder.create(scf.YieldOp, {});
    });
    return kernel;
  });
  for (const op of construct.body.ops.slice(0, -1 - kernels.length).reverse()) op.erase();
  return true;
}

function redirected(op: Operation, cloner: Cloner): Operation {
  const redirect = (each: Operation): void => each.uses.forEach((use) => use.set(cloner.lookup(use.value)));
  redirect(op);
  op.walk(redirect);
  return op;
}

/** Each part ends in an op that has an effect. A parallel loop is the only such op of its part. */
function partition(ops: readonly Operation[], isParallel: (op: Operation) => boolean): Operation[][] {
  const parts: Operation[][] = [];
  let pending: Operation[] = [];
  for (const op of ops) {
    pending.push(op);
    if (isRepeatable(op)) continue;
    const last = parts.at(-1);
    if (last && !isParallel(op) && !isParallel(last.at(-1)!)) last.push(...pending);
    else parts.push(pending);
    pending = [];
  }
  return parts;
}

/** The ops of earlier parts whose results a part uses, however indirectly, in their order. */
function earlierOpsNeeded(part: readonly Operation[], construct: Operation): Operation[] {
  const needed = new Set(part);
  for (const op of needed) {
    for (const { definingOp } of [...op.operands, ...usesFromOutside(op).keys()]) {
      if (definingOp?.block === construct.body) needed.add(definingOp);
    }
  }
  for (const op of part) needed.delete(op);
  return needed.size === 0 ? [] : construct.body.ops.filter((op) => needed.has(op));
}

/** Makes a variable that the construct declares into one of the host's, which the construct creates on the device. */
function allocateOnDevice(local: Operation, construct: Operation): void {
  const builder = Builder.before(construct);
  for (const use of local.uses) {
    const size = new Cloner().op(use.value.definingOp!);
    builder.insert(size);
    use.set(size.result);
  }
  builder.insert(local);
  const variable = local.result;
  const uses = variable.uses;
  const shared = { name: variableName(variable), implicit: true, dataClause: "acc_create" } as const;
  const varType = hostOf(variable.type)!.variableType(variable)!;
  const accVar = builder.value(acc.entryOps.create, { ...shared, var: variable, varType });
  for (const use of uses) use.set(accVar);
  appendOperands(construct, "dataClauseOperands", [accVar]);
  Builder.after(construct).create(acc.exitOps.delete, { ...shared, accVar });
}
