/** Removes the barriers that order nothing, and keeps LLVM from moving accesses across the others. */
import * as fir from "../../../dialects/fir/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { unit, type NamedAttribute } from "../../../ir/attributes.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { accessesOf, trace, type Access } from "../../analysis/accesses.ts";
import { onlyRead } from "../../analysis/variables.ts";
import { allocationOf } from "../device/sharing.ts";
import type { Runtime } from "../runtime.ts";

/**
 * LLVM takes it that no barrier changes what a `noalias` argument leads to, but other threads of a parallel routine do. Flang
 * gives that attribute to each dummy argument that is no target.
 */
export function shareArguments(routine: Operation): void {
  const stated = routine.fields.arg_attrs as readonly (readonly NamedAttribute[])[] | undefined;
  const arg_attrs = routine.body.arguments.map(({ type, uses }, at): readonly NamedAttribute[] => {
    const own = stated?.[at] ?? [];
    if (onlyRead(uses)) return own;
    const others = own.filter(([name]) => name !== "llvm.noalias" && name !== "fir.target");
    return fir.isAddress(type) ? [...others, ["fir.target", unit]] : others;
  });
  routine.set({ arg_attrs });
}

export function isThreadsOwn(address: Value): boolean {
  const allocation = allocationOf(address);
  return allocation !== undefined && (allocation.has("alloca") || allocation.has("temporary"));
}

/**
 * `block` is a kernel's, or the body of a loop whose iterations share nothing. `mayMeetWrite` says whether another of a gang's
 * threads may write what an access reads, and the program rely on the order.
 */
export function dropIdleBarriers(block: Block, runtime: Runtime, mayMeetWrite: (root: Value) => boolean): void {
  const isHarmless = (op: Operation): boolean => {
    if (op.definition.roles.callee) return QUERIES.some((name) => runtime.isCall(op, name));
    const inner = op.regions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops));
    const isSafe = ({ address, kind }: Access): boolean =>
      isThreadsOwn(address) || (kind === "read" && !mayMeetWrite(trace(address).root));
    return accessesOf(op).every(isSafe) && inner.every(isHarmless);
  };
  const dropFrom = (ops: readonly Operation[]): void => {
    const end = ops.findIndex((op) => !runtime.isCall(op, "__acc_barrier") && !isHarmless(op));
    const barriers = ops.slice(0, end < 0 ? undefined : end).filter((op) => runtime.isCall(op, "__acc_barrier"));
    for (const barrier of barriers) barrier.erase();
  };
  dropFrom(inLine(block));
  dropFrom(inLine(block).reverse());
}

const QUERIES = [
  "__acc_assume_block",
  "__acc_first_iteration",
  "__acc_patch_column",
  "__acc_gang_index",
  "__acc_gang_count",
  "__acc_thread_index",
  "__acc_thread_count",
] as const;

function inLine(block: Block): Operation[] {
  const isStraight = (op: Operation): boolean => op.is(scf.ExecuteRegionOp) && op.regions[0].blocks.length === 1;
  return block.ops.flatMap((op) => (isStraight(op) ? inLine(op.body) : op));
}
