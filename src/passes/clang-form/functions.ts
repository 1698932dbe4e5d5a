/** Gives a function the parameters, temporaries and array loops that Clang gives it. */
import * as cir from "../../dialects/cir/index.ts";
import { alignmentOf } from "../../dialects/cir/representation.ts";
import { TypeAttr, type NamedAttribute } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { int64 } from "../../ir/properties.ts";

type Func = OpOf<typeof cir.FuncOp>;

/**
 * The attributes of a parameter that is the address of the caller's object. They do not affect the calling convention.
 */
const BY_REFERENCE = ["llvm.align", "llvm.byref"];

/**
 * Returns those attributes for a parameter that needs them. Any other parameter is stored in a variable, or is the
 * returned result slot.
 */
function byReferenceAttributes(parameter: Value): NamedAttribute[] {
  const record = parameter.type.as(cir.PointerType);
  const isKept = (user: Operation): boolean =>
    user.has("return") || (user.is(cir.StoreOp) && user.fields.value === parameter);
  if (!record?.as(cir.RecordType)?.members || parameter.users.some(isKept)) return [];
  const [alignment, pointee] = BY_REFERENCE;
  return [
    [alignment, int64.toAttribute(alignmentOf(record))],
    [pointee, TypeAttr.get(record)],
  ];
}

export function markByReference(func: Func): void {
  const added = func.body.arguments.map(byReferenceAttributes);
  if (added.every(({ length }) => length === 0)) return;
  func.set({ arg_attrs: added.map((entries, at) => [...entries, ...(func.fields.arg_attrs?.[at] ?? [])]) });
}

export function unmarkByReference(func: Func): void {
  const arg_attrs = func.fields.arg_attrs?.map((entries) => entries.filter(([name]) => !BY_REFERENCE.includes(name)));
  if (arg_attrs) func.set({ arg_attrs: arg_attrs.some(({ length }) => length > 0) ? arg_attrs : undefined });
}

/** Returns the counter of a loop that the front end generated over an array, if the loop clearly runs at least once. */
function counterOf(loop: OpOf<typeof cir.ForOp>): Operation | undefined {
  const start = loop.previous;
  if (!start?.is(cir.StoreOp) || start.fields.value.constant !== 0n) return undefined;
  const counter = start.fields.addr.definingOp;
  if (!counter?.is(cir.AllocaOp) || counter.fields.name !== "") return undefined;
  const test = loop.body.last?.operands[0]?.definingOp;
  if (!test?.is(cir.CmpOp) || test.fields.kind !== "lt" || (test.fields.rhs.constant ?? 0n) <= 0n) return undefined;
  const isCounted = test.fields.lhs.definingOp?.operands[0] === counter.result;
  const isStraight = loop.regions.every(({ blocks }) => blocks.length === 1 && !blocks[0].last?.has("jump"));
  const isWhole = loop.collect(cir.ContinueOp).length === 0;
  const isLocal = counter.result.users.every((user) => user === start || loop.contains(user));
  return isCounted && isStraight && isWhole && isLocal ? counter : undefined;
}

/**
 * Rewrites those loops as Clang does. It constructs and destroys an array's elements in a `do` loop, whose counter is
 * allocated just before it.
 */
export function rotateArrayLoops(func: Func): void {
  for (const loop of func.collect(cir.ForOp)) {
    const counter = counterOf(loop);
    if (!counter || !loop.previous) continue;
    // An allocation in an outer loop would grow the stack.
    if (!loop.closest((outer) => outer.has("loop")) && func.regions[0].blocks.length === 1) {
      Builder.before(loop.previous).insert(counter);
    }
    const [condition, body, step] = loop.regions;
    body.blocks[0].last?.erase();
    for (const op of step.blocks[0].ops) body.blocks[0].insert(op);
    const rotated = Builder.before(loop).create(cir.DoOp, {});
    rotated.regions[0].take(body);
    rotated.regions[1].take(condition);
    loop.erase();
  }
}
