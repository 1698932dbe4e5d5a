/**
 * Builds the plan that a kernel gives its launch, from which the runtime chooses the sizes. It is the `Plan` of
 * runtime/gpu/launch.h.
 */
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { IntegerAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Value } from "../../../ir/operation.ts";
import { i64 } from "../../../ir/types.ts";
import { appendOperands } from "../../rewrite.ts";
import { storeWord } from "../data/operands.ts";
import { HostValues, type Kernel } from "../device/host-values.ts";
import { STATE_BYTES } from "../device/outline.ts";
import type { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { Lockstep } from "./lockstep.ts";

/** The traits, in the order of their bits. */
const TRAITS = [
  ...(["gangsHaveLanes", "gangsHaveWorkers", "lastingGangs", "fixedLanes", "oneGangABlock", "fewWorkers"] as const),
  ...(["lanesReduce", "arenas", "workerArenas", "calls", "covers", "patches", "longIterations", "freeGangs"] as const),
];
export type Trait = (typeof TRAITS)[number];

export const MOST_WINDOWS = 4;
const LAUNCH_STATE_BYTES = 56;
const WINDOW_BYTES = 16;
/** The number of words before the numbers: one for the code, and one for the traits. */
const HEAD_WORDS = 2;

/** Returns the kernel's parameter for a host value, and adds one if there is none. */
export function parameterFor(kernel: Kernel, input: Value): Value {
  const position = kernel.fields.inputArgs.indexOf(input);
  if (position >= 0) return kernel.body.arguments[kernel.fields.launchArgs.length + position];
  appendOperands(kernel.untyped, "inputArgs", [input]);
  return kernel.body.addArgument(input.type);
}

interface PlanNumbers {
  gangIterations: Term;
  workerIterations: Term;
  laneIterations: Term;
  rowLength: Term;
  gathered: Term;
  gangShared: Term;
  workerShared: Term;
  gangRoom: Term;
  workerRoom: Term;
  threadRoom: Term;
}

export class LaunchPlan {
  /** This builder inserts just before the kernel, on the host. */
  readonly builder: Builder;
  readonly math: Integers;
  readonly values: HostValues;
  /** In the kernel, the address of the `LaunchState`. */
  readonly state: Value;
  readonly lockstep: Lockstep;
  readonly traits = new Set<Trait>();
  /** The plan's numbers, in the order of the C structure. */
  readonly numbers: PlanNumbers = {
    gangIterations: -1,
    workerIterations: -1,
    laneIterations: -1,
    rowLength: 0,
    gathered: 0,
    gangShared: 0,
    workerShared: 0,
    gangRoom: 0,
    workerRoom: 0,
    threadRoom: 0,
  };
  /** The number of lanes, if the plan has the trait `fixedLanes`. */
  lanes: number | undefined;
  private readonly record: Value;

  /** `updated` holds an address in each array that may get a window. */
  constructor(
    readonly kernel: Kernel,
    private readonly runtime: Runtime,
    readonly updated: readonly Value[],
  ) {
    this.builder = Builder.before(kernel);
    this.math = new Integers(this.builder);
    this.values = new HostValues(kernel, this.builder, { runtime });
    const words = HEAD_WORDS + Object.keys(this.numbers).length + MOST_WINDOWS;
    this.record = llvm.alloca(stackOf(kernel), llvm.arrayType(words, i64));
    this.state = new Value(llvm.ptr, kernel.body);
    kernel.body.arguments.splice(kernel.fields.launchArgs.length, 0, this.state);
    kernel.set({ inputArgs: [this.record, ...kernel.fields.inputArgs] });
    this.lockstep = new Lockstep(kernel, this.values, runtime);
  }

  /** Passes a host number to the kernel, and returns it as the kernel's code sees it. */
  pass(term: Term): Term {
    return typeof term === "object" ? (term.constant ?? parameterFor(this.kernel, term)) : term;
  }

  finish(): void {
    const { builder, math, updated, traits } = this;
    const hasRoom = this.numbers.gangRoom !== 0 || this.numbers.workerRoom !== 0 || traits.has("workerArenas");
    this.lockstep.finish(hasRoom || traits.has("calls"));
    const bits = [...this.traits].reduce((sum, trait) => sum + 2 ** TRAITS.indexOf(trait), 0);
    const numbers = [bits, ...Object.values(this.numbers)].map((term) => math.of(term));
    const windows = [...updated, builder.value(llvm.ZeroOp, {}, llvm.ptr)].slice(0, MOST_WINDOWS);
    [this.runtime.gpuCode(builder), ...numbers, ...windows].forEach((word, at) =>
      storeWord(builder, this.record, at, word),
    );
    const value = BigInt(LAUNCH_STATE_BYTES + updated.length * WINDOW_BYTES);
    this.kernel.setAttribute(STATE_BYTES, IntegerAttr.get({ value, type: i64 }));
  }
}
