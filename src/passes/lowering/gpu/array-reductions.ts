/**
 * Turns a reduction of an array into atomic updates of the array itself, where the code only ever updates single elements. A
 * copy of the array for each of a GPU's threads would cost far more, and `acc-cg-to-gpu` collects the updates in shared memory.
 *
 *     %h = acc.reduction varPtr(%counts) ...
 *     acc.loop reduction(%h) {                         acc.loop {
 *       %h[%bin] = %h[%bin] + %weight          ->        acc.atomic.update %counts[%bin] { %old + %weight }
 *     }                                                }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { hostOf, kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { operandNamed, operandsNamed } from "../../../ir/fields.ts";
import { arithmeticOf, loadedAddress, operandIn } from "../../../ir/meaning.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { decode } from "../../../source/text.ts";
import { accessesWithin, trace, type Access } from "../../analysis/accesses.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { Effects } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import { entriesOf } from "../../analysis/visible-clauses.ts";
import { definePass } from "../../pass.ts";
import { replaceUsesWithin } from "../../rewrite.ts";
import { dimsOf } from "../dimensions.ts";
import { constructsIn, mapReductionVariables } from "../recipes.ts";
import { remark } from "./remarks.ts";

/** The arithmetic that a reduction's operator allows on an element. */
const arithmetics: Readonly<Record<string, readonly string[]>> = {
  add: ["add", "sub"],
  max: ["max"],
  min: ["min"],
  iand: ["and"],
  ior: ["or"],
  xor: ["xor"],
};

export const arrayReductionsToAtomics = definePass("acc-array-reductions-to-atomics", {
  summary: "Turns each reduction of a large array that only updates single elements into atomic updates.",
  description: "Run it after `acc-loop-schedule`.",
  run(module, { diagnostics }) {
    const [symbols, host] = [symbolsOf(module), kernelHostOf(module)];
    for (const construct of computeConstructs(module)) {
      const holders = new Map<Operation, Operation>();
      for (const holder of [construct, ...constructsIn(construct)])
        for (const entry of entriesOf(holder.fields.reductionOperands)) holders.set(entry.untyped, holder.untyped);
      const isCopyOfReduction = (variable: Value): boolean => {
        const source = trace(variable).root.definingOp;
        return source !== undefined && holders.has(source);
      };
      for (const [entry, holder] of holders) {
        if (!acc.isEntryOp(entry) || !entry.block || !isLarge(entry, host) || isCopyOfReduction(entry.fields.var))
          continue;
        if (holder === construct.untyped) mapReductionVariables(construct);
        const tree = new Tree(holder, new Effects(symbols), holders, host);
        if (!tree.add(entry) || !tree.entries.some((each) => dimsOf(tree.holderOf(each)).length > 0)) continue;
        const message = `reduction of '${decode(entry.fields.name ?? "")}' by atomic updates, since each iteration updates single elements`;
        remark(diagnostics, holder, message);
        tree.convert();
      }
    }
  },
});

/** A thread can keep a copy of up to this many bytes in registers or in nearby memory. */
const MOST_OWN_BYTES = 256;

function isLarge({ fields: { var: variable, varType, bounds } }: acc.EntryOp, host: KernelHost): boolean {
  const isArray = hostOf(variable.type)?.category(variable, varType) === "array";
  if (bounds.length === 0 && !isArray) return false;
  if (varType === variable.type || isDescriptorAddress(variable)) return true;
  const extents = bounds.map(({ definingOp }) => {
    const extent = definingOp && operandNamed(definingOp, "extent");
    return Number(extent?.constant ?? Infinity);
  });
  const count = extents.reduce((product, extent) => product * extent, 1);
  return count === Infinity || host.sizeOf(varType) * (isArray ? 1 : count) > MOST_OWN_BYTES;
}

/**
 * Forwards the copy's address to its uses. A section of a C pointer is reached through a variable that holds only that
 * address.
 */
function forwardPointer(copy: Value, { origins }: Effects): void {
  for (const store of copy.users) {
    const variable = operandIn(store, "stored") === copy ? operandIn(store, "writes") : undefined;
    const loads = variable?.users.filter((user) => user !== store) ?? [];
    if (!variable || origins.onlyValueIn(variable) !== copy || !loads.every((load) => loadedAddress(load) === variable))
      continue;
    for (const load of loads) load.replaceWith([copy]);
    store.erase();
  }
}

/** A reduction, together with the reductions of inner loops that reduce into its copy. */
class Tree {
  readonly entries: acc.EntryOp[] = [];
  private readonly updates: { load: Operation; operation: Operation; store: Operation }[] = [];

  constructor(
    private readonly root: Operation,
    private readonly memory: Effects,
    private readonly holders: ReadonlyMap<Operation, Operation>,
    private readonly host: KernelHost,
  ) {}

  /**
   * Adds a reduction, and returns whether everything that is done to its copy can be done atomically to the original.
   */
  add(entry: acc.EntryOp): boolean {
    const operator = this.operatorOf(entry);
    if (!arithmetics[operator] || !entry.result.users.some((user) => user !== this.holders.get(entry.untyped)))
      return false;
    this.entries.push(entry);
    forwardPointer(entry.result, this.memory);
    const accesses = accessesWithin(this.root).get(entry.result) ?? [];
    const isUpdate = (store: Access, position: number): boolean =>
      this.addUpdate(accesses[position - 1], store, arithmetics[operator]);
    return accesses.every((access, position) => {
      const { op, kind } = access;
      if (kind === "reduce") return acc.isEntryOp(op) && this.operatorOf(op) === operator && this.add(op);
      // Each load is checked together with the store that follows it.
      if (kind === "read") return op.has("inquiry") || accesses[position + 1]?.kind === "write";
      return kind === "write" && isUpdate(access, position);
    });
  }

  convert(): void {
    for (const { load, operation, store } of this.updates) {
      const address = known(operandIn(store, "writes"), "the address of a store");
      const builder = Builder.before(store);
      const update = builder.create(acc.AtomicUpdateOp, { x: address });
      builder.fill(update.regions[0], [load.result.type], ([old]) => {
        builder.insert(operation);
        builder.create(acc.YieldOp, { operands: [operation.result] });
        replaceUsesWithin(update, new Map([[load.result, old]]));
      });
      store.erase();
      load.erase();
    }
    for (const entry of this.entries) {
      const holder = this.holderOf(entry);
      const others = operandsNamed(holder, "reductionOperands").filter((each) => each !== entry.result);
      holder.set({ reductionOperands: others });
      entry.replaceWith([entry.fields.var]);
    }
  }

  /** Returns the loop or construct that has a reduction's clause. */
  holderOf(entry: acc.EntryOp): Operation {
    return known(this.holders.get(entry.untyped), "the directive of a reduction");
  }

  private operatorOf({ fields }: acc.EntryOp): string {
    const recipe = this.memory.symbols.get(fields.recipe ?? "");
    return recipe?.is(acc.ReductionRecipeOp) ? recipe.fields.reductionOperator : "none";
  }

  private addUpdate(read: Access | undefined, { op: store, address }: Access, allowed: readonly string[]): boolean {
    const operation = operandIn(store, "stored")?.definingOp;
    const operator = arithmeticOf(operation)?.operator;
    if (!read || !operation || !allowed.includes(operator ?? "") || loadedAddress(read.op) !== read.address)
      return false;
    const { op: load } = read;
    const isUsedOnce = (op: Operation, user: Operation): boolean =>
      op.result.uses.length === 1 && op.result.users[0] === user && op.block === store.block;
    const isInOrder = operator !== "sub" || operation.operands[0] === load.result;
    const isWord =
      [4, 8].includes(this.host.sizeOf(load.result.type)) && arithmeticOf(operation)?.numbers !== "complex";
    if (
      !isUsedOnce(load, operation) ||
      !isUsedOnce(operation, store) ||
      !isInOrder ||
      !isWord ||
      !(read.address === address || new LoopValues(this.root, this.memory).areEqual(read.address, address))
    )
      return false;
    this.updates.push({ load, operation, store });
    return true;
  }
}
