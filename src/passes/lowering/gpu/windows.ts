/**
 * Makes each block collect its atomic updates of an array in shared memory, and apply them to the array once, when it
 * ends.
 *
 * The launch decides which part of the array such a window covers, if any, so every update tests whether its address is
 * inside. Deferring an update is right because all updates of the array use one operator that commutes, and no code
 * reads their results. Other blocks cannot rely on seeing them sooner, since gangs do not synchronize. The block itself
 * can, so each plain access that may alias the array tests the window too: a load combines what the block has
 * collected, and a store discards it. An array with any other kind of access gets no window.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { IntegerAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Type } from "../../../ir/entity.ts";
import { loadedAddress, operandIn, type Arithmetic } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64, integer } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { append } from "../../../source/maps.ts";
import { trace } from "../../analysis/accesses.ts";
import { definedCallee } from "../../analysis/callees.ts";
import type { Effect, Effects } from "../../analysis/effects.ts";
import { isDescriptorAddress, isVariable, shapeOf } from "../../analysis/variables.ts";
import { rawPointer, requireMemory } from "../../host-access.ts";
import type { Separation } from "../device/aliasing.ts";
import { simpleUpdateOf, type SimpleUpdate } from "../device/atomics.ts";
import { HostValues, type Kernel } from "../device/host-values.ts";
import { Scope } from "../device/scopes.ts";
import { dimsOf, isGangDim } from "../dimensions.ts";
import { MOST_WINDOWS, type LaunchPlan } from "./plan.ts";
import { Threads, type GpuTools } from "./threads.ts";

/** This attribute, on an atomic update, a load or a store, holds the number of the window that the op must test. */
const WINDOW = "acc.window";

/** Returns the bits of an operator's identity, if it has one. */
function identityBits({ operator, numbers }: Arithmetic, width: number): bigint | undefined {
  const sign = 1n << BigInt(width - 1);
  const infinity = width === 32 ? 0x7f800000n : 0x7ff0000000000000n;
  if (numbers === "complex") return undefined;
  if (operator === "min" && numbers === "float") return infinity;
  if (operator === "max" && numbers === "float") return infinity - sign;
  if (operator === "min") return numbers === "unsigned" ? -1n : sign - 1n;
  if (operator === "max") return numbers === "unsigned" ? 0n : -sign;
  if (operator === "and") return -1n;
  return ["add", "sub", "or", "xor"].includes(operator) ? 0n : undefined;
}

const typeUpdatedBy = (update: Operation): Type => update.body.arguments[0].type;

/** Returns a key for an atomic update whose operator has an identity. Updates with equal keys commute. */
function updateKindOf(op: Operation, { host }: GpuTools): string | undefined {
  const isPlainUpdate = op.is(acc.AtomicUpdateOp) && !op.parent?.is(acc.AtomicCaptureOp);
  const update = isPlainUpdate ? simpleUpdateOf(op) : undefined;
  if (!update) return undefined;
  const width = 8 * host.sizeOf(typeUpdatedBy(op));
  const hasIdentity = [32, 64].includes(width) && identityBits(update.arithmetic, width) !== undefined;
  return hasIdentity ? shapeOf(update.operation) : undefined;
}

/** Marks the ops that are to use windows. For each window, it returns the host's guess at an address in its array. */
export function chooseWindows(kernel: Kernel, memory: Effects, separation: Separation, tools: GpuTools): Value[] {
  const isInGangLoop = (op: Operation): boolean => op.closest((outer) => dimsOf(outer).some(isGangDim)) !== undefined;
  const updates = kernel.collect(acc.AtomicUpdateOp).filter((op) => updateKindOf(op, tools) && isInGangLoop(op));
  if (updates.length === 0) return [];
  const builder = Builder.before(kernel);
  const values = new HostValues(kernel, builder, { runtime: tools.runtime });
  const groups = new Map<Value, Operation[]>();
  for (const update of updates) {
    const isKnown = (value: Value): boolean =>
      isVariable(value) && !isDescriptorAddress(value) && values.has(value, "guessed");
    const { chain } = trace(update.fields.x);
    const end = chain.findIndex(({ definingOp }) => loadedAddress(definingOp));
    // The base of an address does not depend on the iteration, so all updates of one array find the same base.
    const start = chain.slice(0, end < 0 ? undefined : end + 1).findLast(isKnown);
    if (start) append(groups, values.compute(start, "guessed"), update.untyped);
  }

  const effects = memory.within(kernel);
  const anchors: Value[] = [];
  for (const [start, group] of groups) {
    const own = group.flatMap((update) => memory.of(update));
    const avoids = typeTest(typeUpdatedBy(group[0]), memory);
    const others = effects.filter((effect) => own.some((each) => separation.mayAlias(each, effect)) && !avoids(effect));
    const beside = others.filter(
      ({ op }) => !group.includes(op) && updateKindOf(op, tools) !== updateKindOf(group[0], tools),
    );
    const isUniform = group.every((update) => updateKindOf(update, tools) === updateKindOf(group[0], tools));
    if (
      anchors.length === MOST_WINDOWS ||
      !isUniform ||
      !beside.every((effect) => canFollow(effect, typeUpdatedBy(group[0])))
    )
      continue;
    const number = IntegerAttr.get({ value: BigInt(anchors.length), type: i64 });
    for (const op of [...group, ...beside.map((effect) => effect.op)]) op.setAttribute(WINDOW, number);
    anchors.push(requireMemory(start).originOf(builder, start));
  }
  return anchors;
}

function accessedValue(op: Operation): Value | undefined {
  return loadedAddress(op) ? op.result : operandIn(op, "stored");
}

/**
 * Returns a test of whether an access, or every access that a call makes, has another type. An access has a type class
 * only where the language forbids aliasing between types.
 */
function typeTest(type: Type, memory: Effects): (effect: Effect) => boolean {
  const answers = new Map<Operation, boolean>();
  function avoids({ op, typeClass }: Effect): boolean {
    const callee = op.definition.roles.callee && definedCallee(op, memory.symbols);
    if (!callee) return typeClass !== undefined && typeClass === accessedValue(op)?.type && typeClass !== type;
    const cached = answers.get(callee);
    if (cached !== undefined) return cached;
    // A recursive call finds this provisional answer.
    answers.set(callee, false);
    const answer = memory
      .within(callee)
      .every((each) => (each.address && memory.isLocal(each, callee)) || avoids(each));
    answers.set(callee, answer);
    return answer;
  }
  return avoids;
}

/** Whether an effect is a plain load or store, which can be made to test a window. */
function canFollow({ op }: Effect, type: Type): boolean {
  return !op.has("atomic") && !op.attributes?.has(WINDOW) && accessedValue(op)?.type === type;
}

export function openWindows(plan: LaunchPlan, tools: GpuTools): void {
  const marked = new Map<number, Operation[]>();
  plan.kernel.walk((op) => {
    const number = op.attributes?.get(WINDOW)?.as(IntegerAttr)?.value;
    if (number !== undefined) append(marked, Number(number), op);
    op.attributes?.delete(WINDOW);
  });
  for (const [number, ops] of marked) {
    const model = known(
      ops.find((op) => op.is(acc.AtomicUpdateOp)),
      "an update of a window",
    );
    const window = new Window(plan, tools, number, model);
    window.openAndClose();
    for (const op of ops) {
      if (op.is(acc.AtomicUpdateOp)) window.redirect(op);
      else window.follow(op);
    }
  }
}

/** Only a simple update is given a window. */
function windowUpdateOf(update: Operation): SimpleUpdate {
  return known(simpleUpdateOf(update), "the arithmetic of a window's update");
}

class Window {
  private readonly type: Type;
  private readonly addressType: Type;
  private readonly size: number;
  private readonly operation: Operation;
  private readonly arithmetic: Arithmetic;

  constructor(
    private readonly plan: LaunchPlan,
    private readonly tools: GpuTools,
    private readonly number: number,
    model: Operation,
  ) {
    this.type = typeUpdatedBy(model);
    this.addressType = model.operands[0].type;
    this.size = tools.host.sizeOf(this.type);
    const { operation, arithmetic } = windowUpdateOf(model);
    this.operation = operation;
    this.arithmetic = arithmetic;
  }

  openAndClose(): void {
    const { body, location } = this.plan.kernel;
    const [start, end] = [Builder.atStart(body, location), Builder.before(body.lastOp)];
    this.forEachElement(start, (offset) => this.clear(start, offset));
    new Threads(this.tools.runtime, start).barrier(Scope.block);
    new Threads(this.tools.runtime, end).barrier(Scope.block);
    this.forEachElement(end, (offset) => {
      const rhs = this.identity(end);
      const lhs = end.value(llvm.LoadOp, { addr: this.ask(end, "__acc_in_window", offset) }, rhs.type);
      scf.buildIf(end, end.value(arith.CmpIOp, { predicate: "ne", lhs, rhs }), () =>
        this.update(end, this.ask(end, "__acc_behind_window", offset), this.collected(end, offset)),
      );
    });
  }

  redirect(update: Operation): void {
    const builder = Builder.before(update);
    const { operation, operand } = windowUpdateOf(update);
    for (const op of update.body.ops) if (op !== operation && !op.has("terminator")) builder.insert(op);

    const { offset, isInside } = this.locate(builder, update.operands[0]);
    scf.buildIf(
      builder,
      isInside,
      () => this.collect(builder, offset, operand),
      () => {
        builder.insert(update);
        // Without this call, LLVM would merge the two updates into one, which could not use shared memory's own
        // instructions.
        this.tools.runtime.call(builder, "__acc_opaque", [0]);
      },
    );
  }

  follow(access: Operation): void {
    const builder = Builder.after(access);
    const address = loadedAddress(access);
    const { offset, isInside } = this.locate(
      builder,
      address ?? known(operandIn(access, "writes"), "a store's address"),
    );
    if (!address) {
      scf.buildIf(builder, isInside, () => this.clear(builder, offset));
      return;
    }
    const { uses } = access.result;
    const combined = (): Value => this.apply(builder, access.result, this.collected(builder, offset));
    const chosen = scf.choose(builder, isInside, this.type, combined, () => access.result);
    for (const use of uses) use.set(chosen);
  }

  private collect(builder: Builder, offset: Value, operand: Value): void {
    const { operator, numbers } = this.arithmetic;
    const pointer = this.ask(builder, "__acc_in_window", offset);
    const alone = (): void => this.update(builder, pointer, operand);
    if (numbers !== "float" || (operator !== "add" && operator !== "sub")) return alone();
    const isSet = (name: "__acc_warp_agrees" | "__acc_sum_warp", given: (Value | number)[]): Value =>
      new Integers(builder).compare("ne", this.tools.runtime.call(builder, name, given), 0);
    const together = (): void => {
      const addr = llvm.alloca(builder, this.type);
      builder.create(llvm.StoreOp, { value: operand, addr });
      scf.buildIf(builder, isSet("__acc_sum_warp", [addr, this.size]), () =>
        this.update(builder, pointer, builder.value(llvm.LoadOp, { addr }, this.type)),
      );
    };
    scf.buildIf(builder, isSet("__acc_warp_agrees", [offset]), together, alone);
  }

  /**
   * Emits the operand that has the effect of all the block's updates of an element. Subtractions leave its negation in
   * the window.
   */
  private collected(builder: Builder, offset: Value): Value {
    const value = builder.value(llvm.LoadOp, { addr: this.ask(builder, "__acc_in_window", offset) }, this.type);
    if (this.arithmetic.operator !== "sub") return value;
    return this.apply(builder, builder.value(llvm.ZeroOp, {}, this.type), value);
  }

  /**
   * Emits the operator without overflow flags, since a block's share of the updates may overflow where their total does
   * not.
   */
  private apply(builder: Builder, old: Value, operand: Value): Value {
    const copy = new Cloner().op(this.operation);
    copy.uses.forEach((use, at) => use.set(at === 0 ? old : operand));
    if (copy.fields.overflowFlags) copy.set({ overflowFlags: [] });
    builder.insert(copy);
    return copy.result;
  }

  private update(builder: Builder, pointer: Value, operand: Value): void {
    const x = this.tools.host.fromPointer(builder, pointer, this.addressType);
    builder.fill(builder.create(acc.AtomicUpdateOp, { x }).regions[0], [this.type], ([old]) =>
      builder.create(acc.YieldOp, { operands: [this.apply(builder, old, operand)] }),
    );
  }

  private identity(builder: Builder): Value {
    const width = 8 * this.size;
    const bits = known(identityBits(this.arithmetic, width), "the identity of a window's operator");
    return arith.integerConstant(builder, bits, integer(width));
  }

  private clear(builder: Builder, offset: Value): void {
    builder.create(llvm.StoreOp, { value: this.identity(builder), addr: this.ask(builder, "__acc_in_window", offset) });
  }

  private locate(builder: Builder, address: Value): { offset: Value; isInside: Value } {
    const offset = this.ask(builder, "__acc_window_offset", rawPointer(builder, address));
    const rhs = this.ask(builder, "__acc_window_size");
    return { offset, isInside: builder.value(arith.CmpIOp, { predicate: "ult", lhs: offset, rhs }) };
  }

  private forEachElement(builder: Builder, visit: (offset: Value) => void): void {
    const math = new Integers(builder);
    const { index, count } = new Threads(this.tools.runtime, builder).part(Scope.block, Scope.thread);
    const range = [
      math.multiply(index, this.size),
      this.ask(builder, "__acc_window_size"),
      math.multiply(count, this.size),
    ];
    scf.buildFor(builder, range, visit);
  }

  private ask(
    builder: Builder,
    name: `__acc_window_${"size" | "offset"}` | `__acc_${"in" | "behind"}_window`,
    given?: Value,
  ): Value {
    return this.tools.runtime.call(builder, name, [this.plan.state, this.number, given]);
  }
}
