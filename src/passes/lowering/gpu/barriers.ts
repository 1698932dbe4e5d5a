/** Removes the barriers that order nothing, and keeps LLVM from moving accesses across the others. */
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { unit, type NamedAttribute } from "../../../ir/attributes.ts";
import { argumentAttributesOf } from "../../../ir/functions.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { accessesOf, trace } from "../../analysis/accesses.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import { onlyRead } from "../../analysis/variables.ts";
import { allocationOf } from "../device/sharing.ts";
import type { GpuTools } from "./threads.ts";

/**
 * Removes `noalias` from the arguments that a parallel routine writes. LLVM assumes that a barrier does not change the
 * data of such an argument, but the routine's other threads do. Flang gives the attribute to each dummy argument that
 * is not a target.
 */
export function shareArguments(routine: Operation): void {
  const stated = argumentAttributesOf(routine);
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

/** Tests whether another of a gang's threads may write what an access reads, in an order that the program relies on. */
type MayMeetWrite = (root: Value) => boolean;

/**
 * The bits that summarize a stretch of code's accesses to shared memory. Those of the first thread alone are kept apart
 * from those of all threads.
 */
const [FIRST_READS, FIRST_WRITES, ALL_READ, ALL_WRITE] = [1, 2, 4, 8];
const ANYTHING = ALL_READ | ALL_WRITE;

/** These functions touch no shared memory, or order their own accesses. */
const HARMLESS = [
  ...([
    "__acc_assume_block",
    "__acc_first_iteration",
    "__acc_patch_column",
    "__acc_patch_row",
    "__acc_opaque",
  ] as const),
  ...(["__acc_gang_index", "__acc_gang_count", "__acc_thread_index", "__acc_thread_count", "__acc_share"] as const),
  ...(["__acc_quotient", "__acc_divide", "__acc_broadcast", "__acc_exchange", "__acc_exchange_posted"] as const),
  ...(["__acc_post", "__acc_agree"] as const),
];

class Touches {
  private readonly known = new Map<Operation, number>();

  constructor(
    private readonly tools: GpuTools,
    private readonly mayMeetWrite: MayMeetWrite,
    private readonly leaderOnly: ReadonlySet<Operation> = new Set(),
  ) {}

  of(op: Operation): number {
    let bits = this.known.get(op);
    if (bits !== undefined) return bits;
    const inner = op.regions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops));
    const found = inner.reduce((all, each) => all | this.of(each), this.own(op));
    const [read, write] = this.leaderOnly.has(op) ? [FIRST_READS, FIRST_WRITES] : [ALL_READ, ALL_WRITE];
    bits = (found & (FIRST_READS | ALL_READ) ? read : 0) | (found & (FIRST_WRITES | ALL_WRITE) ? write : 0);
    this.known.set(op, bits);
    return bits;
  }

  private own(op: Operation): number {
    const { runtime, levels } = this.tools;
    if (op.definition.roles.callee) {
      const isPure = libraryCallee(op, levels.symbols)?.effects === "none";
      return isPure || HARMLESS.some((name) => runtime.isCall(op, name)) ? 0 : ANYTHING;
    }
    const shared = accessesOf(op).filter(({ address }) => !isThreadsOwn(address));
    if (shared.some(({ kind }) => kind !== "read")) return ANYTHING;
    return shared.some(({ address }) => this.mayMeetWrite(trace(address).root)) ? ALL_READ : 0;
  }
}

function conflict(one: number, other: number): boolean {
  const meets = (writer: number, rest: number): boolean =>
    (writer & ALL_WRITE ? rest : writer & FIRST_WRITES && rest & ANYTHING) !== 0;
  return meets(one, other) || meets(other, one);
}

/**
 * Removes each barrier whose neighbouring stretches of code do not conflict. Two stretches conflict if one writes
 * shared memory that another thread accesses in the other. Only the first thread runs the `leaderOnly` ops.
 */
export function mergeBarriers(
  code: Operation,
  tools: GpuTools,
  leaderOnly: ReadonlySet<Operation>,
  mayMeetWrite: MayMeetWrite,
): void {
  const touches = new Touches(tools, mayMeetWrite, leaderOnly);
  const barriers = code.collect(llvm.CallOp).filter((call) => tools.runtime.isCall(call, "__acc_barrier"));
  for (const block of new Set(barriers.map((barrier) => barrier.parentBlock))) {
    const { ops } = block;
    const scopeOf = (op: Operation): unknown => tools.runtime.isCall(op, "__acc_barrier") && op.operands[0].constant;
    const scope = ops.map(scopeOf).find((each) => each !== false);
    let [before, after] = [ANYTHING, 0];
    let last: Operation | undefined;
    for (const op of ops) {
      if (scopeOf(op) !== scope) {
        after |= touches.of(op);
        continue;
      }
      const isIdle = !conflict(before, after);
      if (isIdle) last?.erase();
      before = isIdle || !last ? before | after : after;
      [last, after] = [op, 0];
    }
  }
}

/**
 * Removes the barriers at the two ends of a block, which is a kernel's body or that of a loop whose iterations share
 * nothing.
 */
export function dropIdleBarriers(block: Block, tools: GpuTools, mayMeetWrite: MayMeetWrite): void {
  const touches = new Touches(tools, mayMeetWrite);
  const isBarrier = (op: Operation): boolean => tools.runtime.isCall(op, "__acc_barrier");
  const dropFrom = (ops: readonly Operation[]): void => {
    const end = ops.findIndex((op) => !isBarrier(op) && touches.of(op) !== 0);
    for (const barrier of ops.slice(0, end < 0 ? undefined : end).filter(isBarrier)) barrier.erase();
  };
  dropFrom(inLine(block));
  dropFrom(inLine(block).reverse());
}

function inLine(block: Block): Operation[] {
  const isStraight = (op: Operation): boolean => op.is(scf.ExecuteRegionOp) && op.regions[0].blocks.length === 1;
  return block.ops.flatMap((op) => (isStraight(op) ? inLine(op.body) : op));
}
