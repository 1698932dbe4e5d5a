/** Lowers the `atomic` construct to LLVM's atomic instructions, for any host dialect. */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { InitialOf, OpOf } from "../../../ir/definition.ts";
import type { Type } from "../../../ir/entity.ts";
import { arithmeticOf, type Arithmetic } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, i1, integer } from "../../../ir/types.ts";
import { trace } from "../../analysis/accesses.ts";
import { rawPointer, requireHost } from "../../host-access.ts";
import { outermostOpsWithin } from "../../rewrite.ts";
import { moveOps } from "../loops.ts";
import type { Runtime } from "../runtime.ts";

type AtomicOperator = InitialOf<typeof llvm.AtomicRmwOp>["bin_op"];

/** Returns the atomic instruction for an op's arithmetic, if every target has one. */
function instructionFor({ operator, numbers }: Arithmetic): AtomicOperator | undefined {
  if (numbers === "float") return operator === "add" ? "fadd" : undefined;
  if (operator === "max" || operator === "min") return numbers === "unsigned" ? `u${operator}` : operator;
  if (operator === "and" || operator === "or" || operator === "xor") return `_${operator}`;
  return numbers === "integer" && (operator === "add" || operator === "sub") ? operator : undefined;
}

const RELAXED = "monotonic";
const INSTRUCTION_SIZES = [1, 2, 4, 8];

/** Whether an op belongs to the `atomic` construct. */
export function isAtomic(op: Operation): boolean {
  return op.has("atomic") && acc.isAccOp(op);
}

/** An update of the form `old operator operand`. */
export interface SimpleUpdate {
  readonly operation: Operation;
  readonly arithmetic: Arithmetic;
  readonly operand: Value;
}

/** Matches an `acc.atomic.update` in which a single arithmetic op uses the old value and yields the new one. */
export function simpleUpdateOf(update: Operation): SimpleUpdate | undefined {
  const [old] = update.body.arguments;
  const operation = update.body.lastOp.operands[0].definingOp;
  const arithmetic = arithmeticOf(operation);
  if (!operation || !arithmetic || old.uses.length !== 1 || old.users[0] !== operation) return undefined;
  const [lhs, rhs] = operation.operands;
  if (arithmetic.operator === "sub" && lhs !== old) return undefined;
  return { operation, arithmetic, operand: lhs === old ? rhs : lhs };
}

/**
 * Lowers the atomics in device code. `hasLocalMemory` is true for a GPU, where a thread's own memory has no atomic
 * instructions and needs none.
 */
export function lowerAtomics(code: Operation, host: KernelHost, runtime: Runtime, hasLocalMemory = false): void {
  for (const op of outermostOpsWithin(code, isAtomic)) {
    const { x } = stepsOf(op)[0].fields;
    const isMapped = code.is(acc.ComputeRegionOp) && code.body.arguments.includes(trace(x).root);
    if (hasLocalMemory && !isMapped) {
      const builder = Builder.before(op);
      const isLocal = runtime.call(builder, "__acc_is_local", [rawPointer(builder, x)]);
      const plain = new Cloner().op(op);
      const condition = new Integers(builder).compare("ne", isLocal, 0);
      scf.buildIf(
        builder,
        condition,
        () => builder.insert(plain),
        () => builder.insert(op),
      );
      lowerAtomic(plain, host, runtime, false);
    }
    lowerAtomic(op, host, runtime, true);
  }
}

type AtomicStep = OpOf<typeof acc.AtomicReadOp> | OpOf<typeof acc.AtomicWriteOp> | OpOf<typeof acc.AtomicUpdateOp>;

function isStep(op: Operation): op is AtomicStep {
  return op.is(acc.AtomicReadOp) || op.is(acc.AtomicWriteOp) || op.is(acc.AtomicUpdateOp);
}

/** Returns the two ops of a capture, or else the op itself. */
function stepsOf(op: Operation): AtomicStep[] {
  return (op.is(acc.AtomicCaptureOp) ? op.body.ops : [op]).filter(isStep);
}

function accessedType(step: Operation): Type {
  if (step.is(acc.AtomicReadOp)) return step.fields.element_type;
  return step.is(acc.AtomicWriteOp) ? step.fields.expr.type : step.body.arguments[0].type;
}

function lowerAtomic(op: Operation, host: KernelHost, runtime: Runtime, isShared: boolean): void {
  const steps = stepsOf(op);
  const read = steps.map(({ untyped }) => untyped).find((step) => step.is(acc.AtomicReadOp));
  const change = steps.find((step) => step !== read);
  const { x } = steps[0].fields;
  const type = accessedType(read ?? steps[0]);
  const builder = Builder.before(op);
  const access = new AtomicAccess(builder, x, type, host, runtime);
  const [before, after] = isShared ? access.atomically(change) : access.plainly(change);
  if (read) requireHost(x).store(builder, steps[0] === read ? before : after, read.fields.v);
  op.erase();
}

class AtomicAccess {
  private readonly pointer: Value;
  private readonly size: number;

  constructor(
    private readonly builder: Builder,
    private readonly x: Value,
    private readonly type: Type,
    private readonly host: KernelHost,
    private readonly runtime: Runtime,
  ) {
    this.pointer = rawPointer(builder, x);
    this.size = host.sizeOf(type);
  }

  /** Emits the access without atomicity. Like the methods below, it returns the values before and after. */
  plainly(change: Operation | undefined): [Value, Value] {
    const { builder, x } = this;
    const before = requireHost(x).load(builder, x, this.type);
    const after = change ? this.apply(change, before) : before;
    if (change) requireHost(x).store(builder, after, x);
    return [before, after];
  }

  atomically(change: Operation | undefined): [Value, Value] {
    // A pair of numbers need not be aligned as a single number of the same size is.
    const isScalar = this.type.kind !== ComplexType && this.type.kind !== llvm.StructType;
    if (!isScalar || !INSTRUCTION_SIZES.includes(this.size)) return this.underLock(change);
    if (change?.is(acc.AtomicUpdateOp)) return this.byInstruction(change) ?? this.byRetrying(change);
    const written = change?.operands[1];
    const bits = written ? this.modify("xchg", this.toBits(written)) : this.loadBits();
    const before = this.fromBits(bits);
    return [before, written ?? before];
  }

  private apply(change: Operation, before: Value): Value {
    if (change.is(acc.AtomicWriteOp)) return change.fields.expr;
    change.body.arguments[0].replaceUsesWith(before);
    moveOps(change.body, this.builder);
    return change.body.lastOp.operands[0];
  }

  private underLock(change: Operation | undefined): [Value, Value] {
    this.runtime.call(this.builder, "__acc_lock", []);
    const values = this.plainly(change);
    this.runtime.call(this.builder, "__acc_unlock", []);
    return values;
  }

  private byInstruction(update: Operation): [Value, Value] | undefined {
    const simple = simpleUpdateOf(update);
    const instruction = simple && instructionFor(simple.arithmetic);
    if (!simple || !instruction || this.size < 4) return undefined;
    const { operation, operand } = simple;
    for (const op of update.body.ops) if (op !== operation && !op.has("terminator")) this.builder.insert(op);
    const before = this.modify(instruction, operand);
    return [before, this.apply(update, before)];
  }

  private byRetrying(update: Operation): [Value, Value] {
    const { builder, type } = this;
    const first = this.loadBits();
    const carried = [first.type, type, type];
    const loop = builder.create(scf.WhileOp, { inits: [first] }, carried);
    builder.fill(loop.regions[0], [first.type], ([cmp]) => {
      const before = this.fromBits(cmp);
      const after = this.apply(update, before);
      const orderings = { success_ordering: RELAXED, failure_ordering: RELAXED } as const;
      const container = builder.value(llvm.CmpXchgOp, {
        ptr: this.pointer,
        cmp,
        val: this.toBits(after),
        ...orderings,
      });
      const [seen, done] = [0n, 1n].map((at) => builder.value(llvm.ExtractValueOp, { container, position: [at] }));
      const condition = builder.value(arith.XOrIOp, { lhs: done, rhs: arith.integerConstant(builder, 1, i1) });
      builder.create(scf.ConditionOp, { condition, args: [seen, before, after] });
    });
    builder.fill(loop.regions[1], carried, ([seen]) => builder.create(scf.YieldOp, { results: [seen] }));
    return [loop.results[1], loop.results[2]];
  }

  private modify(bin_op: AtomicOperator, val: Value): Value {
    return this.builder.value(llvm.AtomicRmwOp, { ptr: this.pointer, val, bin_op, ordering: RELAXED });
  }

  private loadBits(): Value {
    const fields = { addr: this.pointer, ordering: RELAXED, alignment: this.size } as const;
    return this.builder.value(llvm.LoadOp, fields, integer(8 * this.size));
  }

  /**
   * Reinterprets a value as an integer through memory, which works for any dialect's type and is free once optimized.
   */
  private toBits(value: Value): Value {
    const bits = integer(8 * this.size);
    if (value.type === bits) return value;
    const addr = llvm.alloca(this.builder, bits);
    requireHost(this.x).store(this.builder, value, this.host.fromPointer(this.builder, addr, this.x.type));
    return this.builder.value(llvm.LoadOp, { addr }, bits);
  }

  private fromBits(value: Value): Value {
    if (value.type === this.type) return value;
    const addr = llvm.alloca(this.builder, value.type);
    this.builder.create(llvm.StoreOp, { value, addr });
    return requireHost(this.x).load(this.builder, this.host.fromPointer(this.builder, addr, this.x.type), this.type);
  }
}
