/**
 * Checks an inner loop's regular accesses all at once, so that the loop itself runs without calls and LLVM can
 * vectorize it.
 *
 *     scf.for %i {                             __acc_add_sweep("a", &a[first], &a[second], &a[last], 8, reads)
 *       __acc_device_read("a", &a[%i], 8)  ->  if (__acc_sweep(count)) scf.for %i { %x = load a[%i] }
 *       %x = load a[%i]                        else the original loop
 *     }
 *
 * An access is regular if every iteration makes it, and its address is a linear function of the counter. A sweep is the
 * set of addresses that such an access covers. The first two addresses give its stride, and the last lets the runtime
 * confirm it.
 *
 * No report is lost or changed, for two reasons. The runtime accepts the sweeps only if it finds nothing to report in
 * them. Otherwise the original loop runs, so every report still comes from a single access. And the irregular accesses
 * keep their calls in both versions. Checking the sweeps ahead of those cannot hide a race, since an access is swept
 * only if it cannot alias an irregular one, or both only read. A loop with any other call is left alone.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { kernelHostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { arithmeticOf, conversionOf, isInteger, loadedAddress } from "../../../ir/meaning.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64, index } from "../../../ir/types.ts";
import { append } from "../../../source/maps.ts";
import { isDefinedWithin } from "../../analysis/accesses.ts";
import { Effects, type Effect } from "../../analysis/effects.ts";
import { Footprint } from "../../analysis/footprint.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { definePass } from "../../pass.ts";
import { containsOp } from "../../rewrite.ts";
import { observers, pureFunctions } from "../abi.ts";
import { deviceRoutines } from "../dimensions.ts";
import { CARRIES_COUNTER, countOf } from "../loops.ts";
import { Runtime } from "../runtime.ts";
import { moveLocals } from "./locals.ts";
import { dropRepeatedReads, forwardScalars } from "./repeats.ts";

type Loop = OpOf<typeof scf.ForOp>;

export const sweepLoops = definePass("acc-sanitize-sweeps", {
  summary:
    "Makes the sanitizer check the regular accesses of an inner loop in bulk, before the loop runs, and a repeated read once.",
  description:
    "Run it after `acc-cg-to-cpu`. It ends by moving the locals of device code to the addresses that the sanitizer gives them.",
  run(module) {
    const runtime = new Runtime(module);
    const memory = new ProgramEffects(symbolsOf(module));
    const code = [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)];
    for (const each of code) forwardScalars(each);
    const loops = code.flatMap((each) => each.collect(scf.ForOp));
    for (const loop of loops) dropRepeatedReads(loop, memory, runtime);
    for (const loop of loops.filter(isInnermost)) new SweptLoop(loop, memory, runtime).version();
    for (const each of code) moveLocals(each, runtime, kernelHostOf(module), memory.symbols);
  },
});

/** A shorter loop is checked as quickly one access at a time. */
const FEWEST_ITERATIONS = 4;

const harmless = new Set<unknown>([...observers, ...pureFunctions, "__acc_read_unset"]);

/** The effects of the program itself, without those of the sanitizer's calls. */
class ProgramEffects extends Effects {
  override of(op: Operation): Effect[] {
    return op.is(llvm.CallOp) && harmless.has(op.fields.callee) ? [] : super.of(op);
  }
}

function isInnermost(loop: Loop): boolean {
  return !containsOp(loop, (op) => op.has("loop") || op.regions.some(({ blocks }) => blocks.length > 1));
}

/** A call that checks one access. */
interface Check {
  readonly call: Operation;
  readonly slot: Value;
  readonly address: Value;
  readonly size: Value;
  readonly writes: boolean;
  readonly effect: Effect;
}

/** How a value changes from one iteration to the next. */
type Growth = "none" | "linear" | "unknown";

class SweptLoop {
  private readonly values: LoopValues;
  private readonly growths = new Map<Value, Growth>();

  constructor(
    private readonly loop: Loop,
    private readonly memory: Effects,
    private readonly runtime: Runtime,
  ) {
    this.values = new LoopValues(loop, memory);
  }

  version(): void {
    const { loop, runtime } = this;
    // A callee may make accesses of its own, which could conflict with a sweep.
    if (this.values.effects.some(({ op }) => op.definition.roles.callee)) return;
    const checks = loop.collect(llvm.CallOp).flatMap((call) => this.checkBy(call) ?? []);
    const swept = this.regularAmong(checks);
    if (swept.length === 0) return;

    const tick = loop.body.ops.find((op) => runtime.isCall(op, "__acc_begin_iteration"));
    const builder = Builder.before(loop);
    const { lowerBound: start, upperBound: end, step } = loop.fields;
    const count = countOf(builder, { start, end, step });
    const isLong = new Integers(builder, index).compare("sle", FEWEST_ITERATIONS, count);
    const isClean = scf.choose(
      builder,
      isLong,
      i64,
      () => this.sweep(builder, swept, count, tick !== undefined),
      () => new Integers(builder).of(0),
    );

    const dropped = new Set([...swept.map(({ call }) => call), swept.length === checks.length ? tick : undefined]);
    const quick = new Cloner().op(loop);
    const copies = quick.body.ops;
    for (const [at, op] of loop.body.ops.entries()) if (dropped.has(op)) copies[at].erase();
    const condition = new Integers(builder).compare("ne", isClean, 0);
    const insert = (version: Operation) => (): void => builder.insert(version);
    scf.buildIf(builder, condition, insert(quick), insert(loop));
  }

  private checkBy(call: Operation): Check | undefined {
    const writes = this.runtime.isCall(call, "__acc_device_write");
    if (!writes && !this.runtime.isCall(call, "__acc_device_read")) return undefined;
    const [slot, address, size] = call.operands;
    return { call, slot, address, size, writes, effect: this.memory.at(call, address, writes) };
  }

  /** Returns the checks that can be swept. Rejecting one may disqualify others that alias it, so this iterates. */
  private regularAmong(checks: readonly Check[]): Check[] {
    if (this.loop.results.some(({ uses }) => uses.length > 0)) return [];
    let regular = checks.filter(
      ({ call, address, size }) =>
        call.block === this.loop.body && size.constant !== undefined && this.growthOf(address) !== "unknown",
    );
    for (;;) {
      const kept = new Set(regular);
      const others = checks.filter((check) => !kept.has(check)).map(({ effect }) => effect);
      const [used, written] = [Footprint.of(others), Footprint.ofWrites(others)];
      regular = regular.filter(({ writes, effect }) => !(writes ? used : written).overlap(effect));
      if (regular.length === kept.size) return regular;
    }
  }

  private growthOf(value: Value): Growth {
    const growth = this.growths.get(value) ?? this.findGrowth(value);
    this.growths.set(value, growth);
    return growth;
  }

  private findGrowth(value: Value): Growth {
    const { loop, values } = this;
    if (!isDefinedWithin(value, loop)) return "none";
    const op = value.definingOp;
    if (!op) return value === loop.body.arguments[0] || loop.attributes?.has(CARRIES_COUNTER) ? "linear" : "unknown";
    if (op.block !== loop.body || op.regions.length > 0) return "unknown";
    const stored = this.storedValueOf(op);
    if (stored) return this.growthOf(stored);
    const growths = op.operands.map((operand) => this.growthOf(operand));
    if (growths.includes("unknown")) return "unknown";
    const moving = growths.filter((growth) => growth === "linear").length;
    if (moving === 0) return values.isInvariant(value) ? "none" : "unknown";
    const { viewOf, partOf } = op.definition.roles;
    const operator = isInteger(value.type) ? arithmeticOf(op)?.operator : undefined;
    const isSum = operator === "add" || operator === "sub" || (operator === "mul" && moving === 1);
    const isCast = isInteger(value.type) && conversionOf(op) !== undefined;
    return isSum || isCast || (viewOf ?? partOf) !== undefined ? "linear" : "unknown";
  }

  private storedValueOf(op: Operation): Value | undefined {
    return loadedAddress(op) && this.values.storedValueOf(op);
  }

  /**
   * Emits the calls that check the sweeps, and returns the runtime's answer. Accesses to the same address share one
   * sweep.
   */
  private sweep(builder: Builder, checks: readonly Check[], count: Value, isParallel: boolean): Value {
    const iterations = [0, 1, new Integers(builder, index).subtract(count, 1)];
    const samples = iterations.map((iteration) => this.sampler(builder, iteration));
    const byAddress = new Map<string, Check[]>();
    for (const check of checks) {
      const { id } = this.values.numberOf(check.address);
      append(byAddress, `${id} ${check.size.constant}`, check);
    }
    for (const group of byAddress.values()) {
      const [first] = group;
      const [reader, writer] = [first.writes ? undefined : first, group.findLast(({ writes }) => writes)];
      const slots = [reader, writer].map((check) => check && samples[0](check.slot));
      const addresses = samples.map((sample) => sample(first.address));
      this.runtime.call(builder, "__acc_add_sweep", [...slots, ...addresses, first.size.constant]);
    }
    return this.runtime.call(builder, "__acc_sweep", [count, Number(isParallel)]);
  }

  /** Returns a function that emits, before the loop, the value that an expression will have in a given iteration. */
  private sampler(builder: Builder, iteration: Value | number): (value: Value) => Value {
    const { loop } = this;
    const math = new Integers(builder, index);
    const counter = math.add(loop.fields.lowerBound, math.multiply(iteration, loop.fields.step));
    const counters = loop.body.arguments.map((each): [Value, Value] => [
      each,
      new Integers(builder, each.type).of(counter),
    ]);
    const cloner = new Cloner(new Map(counters));
    const sample = (value: Value): Value => {
      const op = value.definingOp;
      if (!op || cloner.values.has(value) || !isDefinedWithin(value, loop)) return cloner.lookup(value);
      const stored = this.storedValueOf(op);
      if (stored) {
        cloner.values.set(value, sample(stored));
      } else {
        op.operands.forEach(sample);
        builder.insert(cloner.op(op));
      }
      return cloner.lookup(value);
    };
    return sample;
  }
}
