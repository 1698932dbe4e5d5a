/** The arrays that describe one directive's operands to the runtime, and the calls that take them. */
import * as acc from "../../../dialects/acc/index.ts";
import type { EntryOp } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf, type Builders } from "../../../hosts/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64, index } from "../../../ir/types.ts";
import { lowerOf, upperOf, type Bounds } from "../../analysis/bounds.ts";
import { ASYNC_SYNC, CURRENT_DEVICE, mapBits } from "../abi.ts";
import type { Runtime } from "../runtime.ts";
import { mapBitsOf } from "./map-types.ts";
import { encodeOperand, storeWord, wordAt, type MapperOperand } from "./operands.ts";

export type Phase = "begin" | "end" | "update";

/** Whether code uses the device copy that an entry op gives, beyond handing it to directives and exit ops. */
function isUsed({ result }: EntryOp): boolean {
  return result.uses.some(({ owner, field }) => field !== "dataClauseOperands" && !acc.isExitOp(owner));
}

export class MapperCall {
  private readonly operands: MapperOperand[] = [];
  private readonly types: number[] = [];
  private readonly arrays: readonly (Value | undefined)[];

  /** Fills the arrays, at the builder's position. */
  constructor(
    at: Builders,
    private readonly runtime: Runtime,
    private readonly entries: readonly EntryOp[],
    directive: Operation,
  ) {
    const { builder, stack } = at;
    for (const entry of entries) {
      const bits = mapBitsOf(entry, directive);
      if (isUsed(entry) && !bits.has("attach")) bits.add("returned");
      this.operands.push(encodeOperand(at, entry, memoryOf(entry.fields.var)!, bits));
      this.types.push([...bits].reduce((type, bit) => type + mapBits[bit], 0));
    }
    const fill = (type: Type, wordOf: (operand: MapperOperand) => Value): Value => {
      const array = llvm.alloca(stack, llvm.arrayType(entries.length, type));
      this.operands.forEach((operand, position) => storeWord(builder, array, position, wordOf(operand)));
      return array;
    };
    const hasSections = this.operands.some(({ section }) => section);
    this.arrays = [
      fill(llvm.ptr, ({ base }) => base),
      fill(llvm.ptr, ({ begin }) => begin),
      fill(i64, ({ size }) => new Integers(builder).of(size)),
      hasSections ? fill(llvm.ptr, ({ section }) => section ?? builder.value(llvm.ZeroOp, {}, llvm.ptr)) : undefined,
    ];
  }

  get givesAddresses(): boolean {
    return this.entries.some(isUsed);
  }

  emit(builder: Builder, phase: Phase, queue: Term | undefined, device: Term = CURRENT_DEVICE): void {
    const { runtime, entries } = this;
    const [bases, begins, sizes, sections] = this.arrays;
    const names = entries.map(({ fields, location }) => runtime.describe(fields.name ?? "", location));
    const tables = [runtime.numbers(builder, this.types), runtime.texts(builder, names)];
    const given = [device, entries.length, bases, begins, sizes, ...tables, sections];
    if (queue === undefined) runtime.call(builder, `__tgt_target_data_${phase}_mapper`, given);
    else runtime.call(builder, `__acc_data_${phase}_async`, [...given, queue]);
    if (phase === "begin") for (const entry of entries) this.copyComponents(builder, entry, queue);
  }

  /** Allocatable components are part of the value that a private copy starts from. */
  private copyComponents(builder: Builder, { definition, fields }: EntryOp, queue: Term = ASYNC_SYNC): void {
    const memory = memoryOf(fields.var)!;
    const forEachComponent = definition === acc.entryOps.firstprivate_map && memory.componentsOf?.(fields.var);
    if (!forEachComponent) return;
    const math = new Integers(builder, index);
    const bounds = fields.bounds.map(({ definingOp }) => definingOp!.fields as Bounds);
    const section = bounds.map((each) => [lowerOf(math, each), upperOf(math, each)] as const);
    forEachComponent(builder, section, (address) =>
      this.runtime.call(builder, "__acc_copy_component", [memory.toPointer(builder, address), queue]),
    );
  }

  /** After the `begin` call: gives code the device copies, and puts the bases back for the `end` call. */
  takeAddresses(at: Builders): void {
    const { builder } = at;
    const bases = this.arrays[0]!;
    this.entries.forEach((entry, position) => {
      if (!isUsed(entry) || entry.definition === acc.entryOps.attach) return;
      const origin = builder.value(llvm.LoadOp, { addr: wordAt(builder, bases, position) }, llvm.ptr);
      storeWord(builder, bases, position, this.operands[position].base);
      const variable = entry.fields.var;
      const copy = memoryOf(variable)!.relocate(at, variable, origin);
      entry.result.replaceUsesWith(copy, ({ owner, field }) => field !== "dataClauseOperands" && !acc.isExitOp(owner));
    });
  }
}
