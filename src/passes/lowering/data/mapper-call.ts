/** Emits the arrays that describe one directive's operands to the runtime, and the calls that take them. */
import * as acc from "../../../dialects/acc/index.ts";
import type { EntryOp } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import type { Builders } from "../../../hosts/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i64, index } from "../../../ir/types.ts";
import { boundsOfOperand, lowerOf, upperOf } from "../../analysis/bounds.ts";
import { requireMemory } from "../../host-access.ts";
import { ASYNC_SYNC, CURRENT_DEVICE, mapBits } from "../abi.ts";
import type { Runtime } from "../runtime.ts";
import { mapBitsOf } from "./map-types.ts";
import { encodeOperand, storeWord, wordAt, type MapperOperand } from "./operands.ts";

export type Phase = "begin" | "end" | "update";

/** Whether code uses an entry op's device copy, other than by passing it to directives and exit ops. */
function isUsed({ result }: EntryOp): boolean {
  return result.uses.some(({ owner, field }) => field !== "dataClauseOperands" && !acc.isExitOp(owner));
}

export class MapperCall {
  private readonly operands: MapperOperand[] = [];
  private readonly types: number[] = [];
  private readonly arrays: readonly [bases: Value, begins: Value, sizes: Value, sections: Value | undefined];

  /** Emits the code that fills the arrays, at the builder's position. */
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
      this.operands.push(encodeOperand(at, entry, requireMemory(entry.fields.var), bits));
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

  /** Copies the allocatable components of a `firstprivate` variable, which are part of the copy's initial value. */
  private copyComponents(builder: Builder, { definition, fields }: EntryOp, queue: Term = ASYNC_SYNC): void {
    const memory = requireMemory(fields.var);
    const forEachComponent = definition === acc.entryOps.firstprivate_map && memory.componentsOf?.(fields.var);
    if (!forEachComponent) return;
    const math = new Integers(builder, index);
    const bounds = fields.bounds.map(boundsOfOperand);
    const section = bounds.map((each) => [lowerOf(math, each), upperOf(math, each)] as const);
    forEachComponent(builder, section, (address) =>
      this.runtime.call(builder, "__acc_copy_component", [memory.toPointer(builder, address), queue]),
    );
  }

  /**
   * Redirects uses to the device addresses that the `begin` call returned, and restores the bases for the `end` call.
   */
  takeAddresses(at: Builders): void {
    const { builder } = at;
    const [bases] = this.arrays;
    this.entries.forEach((entry, position) => {
      if (!isUsed(entry) || entry.definition === acc.entryOps.attach) return;
      const origin = builder.value(llvm.LoadOp, { addr: wordAt(builder, bases, position) }, llvm.ptr);
      storeWord(builder, bases, position, this.operands[position].base);
      const variable = entry.fields.var;
      const copy = requireMemory(variable).relocate(at, variable, origin);
      entry.result.replaceUsesWith(copy, ({ owner, field }) => field !== "dataClauseOperands" && !acc.isExitOp(owner));
    });
  }
}
