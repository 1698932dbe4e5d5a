/**
 * Clang leaves much about a directive's operands implicit, and so does our CIR. This pass makes it explicit, as
 * lowering needs.
 *
 *     %b = acc.bounds extent(%n : si32) stride(1)             %b = acc.bounds extent(%n : i64) stride(8) {strideInBytes}
 *     acc.copyin varPtr(%p) bounds(%b)                  ->    %data = cir.load %p
 *                                                             acc.copyin varPtr(%data) varPtrPtr(%p) bounds(%b)
 */
import * as acc from "../../dialects/acc/index.ts";
import type { EntryOp, ExitOp } from "../../dialects/acc/index.ts";
import { boolConstant } from "../../dialects/arith.ts";
import * as cir from "../../dialects/cir/index.ts";
import { sizeOf } from "../../dialects/cir/representation.ts";
import { Integers } from "../../dialects/integers.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { spanOf, UnrealizedCastOp } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { integer, IntegerType } from "../../ir/types.ts";
import { exitRank, withModifierInClause } from "../../openacc/emit/data.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { inlineCleanupScope } from "../clang-form/cleanups.ts";
import { unmarkByReference } from "../clang-form/functions.ts";
import { definePass } from "../pass.ts";

export const cirOperands = definePass("acc-cir-operands", {
  summary: "Turns the operands of directives from the form that Clang gives them into the form that lowering needs.",
  description: `Integers become signless, and constant if they are. A pointer's section gets the pointer's value as its \`varPtr\`, and
strides in bytes. \`readonly\` and \`zero\` move into the \`dataClause\`,
the data of a global's constructor is not \`structured\`, a loop without bounds is \`unstructured\`,
and exit ops take the order that Flang gives them.`,
  run: (module, { diagnostics }) => deriveOperands(module, diagnostics),
});

type Bounds = OpOf<typeof acc.BoundsOp>;

export function deriveOperands(module: Operation, diagnostics: Diagnostics): void {
  const casts: Operation[] = [];
  const entries: EntryOp[] = [];
  const exits: ExitOp[] = [];
  const scopes: Operation[] = [];
  module.walk((op) => {
    if (op.is(cir.BuiltinIntCastOp)) op.become(UnrealizedCastOp, { inputs: [op.fields.src] });
    if (op.definition === UnrealizedCastOp) casts.push(op);
    else if (op.is(cir.FuncOp)) unmarkByReference(op);
    else if (op.is(cir.CleanupScopeOp)) scopes.push(op);
    else if (acc.isEntryOp(op)) entries.push(op);
    else if (acc.isExitOp(op)) exits.push(op);
    else if (op.is(acc.LoopOp) && op.fields.step.length === 0 && op.closest((outer) => outer.is(cir.FuncOp))) {
      op.set({ unstructured: true });
    }
  });
  for (const scope of scopes) inlineCleanupScope(scope, diagnostics);
  for (const cast of casts) makeSignless(cast);
  const ofC = entries.filter(({ fields }) => fields.var.type.is(cir.PointerType));
  const implied = ofC.filter(({ fields }) => boundsOf(fields.bounds).some((each) => !each.fields.strideInBytes));
  for (const entry of implied) deriveSection(entry, diagnostics);
  const order = new Map(ofC.map(({ result }, at) => [result, at]));
  const exitsOfC = exits.filter(({ fields }) => order.has(fields.accVar));
  for (const op of [...ofC, ...exitsOfC]) {
    if (op.fields.modifiers) op.untyped.set({ ...withModifierInClause(op.fields) });
    if (op.parent?.is(acc.GlobalCtorOp) || op.parent?.is(acc.GlobalDtorOp)) op.untyped.set({ structured: false });
  }
  orderExits(exitsOfC, order);
}

/** Returns the value of a constant, looking through the cast that turns an integer into a condition. */
function constantOf(value: Value): bigint | undefined {
  const op = value.definingOp;
  const tested = op?.is(cir.CastOp) && value.type === cir.bool ? op.fields.src.constant : undefined;
  return tested === undefined ? value.constant : BigInt(tested !== 0n);
}

function eraseIfUnused(op: Operation | undefined): void {
  if (!op?.has("pure") || op.result.firstUse) return;
  const [source] = op.operands;
  op.erase();
  if (source && constantOf(source) !== undefined) eraseIfUnused(source.definingOp);
}

/**
 * Replaces a cast of a CIR integer with a signless integer that is wide enough to hold the value as a signed number.
 */
function makeSignless(cast: Operation): void {
  const [source] = cast.operands;
  const { users, type } = cast.result;
  if (cast.operands.length !== 1 || cast.resultCount !== 1 || !users.some(acc.isAccOp)) return;
  const [builder, constant] = [Builder.before(cast), constantOf(source)];
  const given = source.type.as(cir.IntType);
  if (source.type === cir.bool && constant !== undefined) cast.replaceWith([boolConstant(builder, constant !== 0n)]);
  else if (given && type.is(IntegerType) && type !== integer(given.width)) {
    const isNarrow = given.width + Number(!given.signed) <= 32 && !users.some((user) => user.is(acc.BoundsOp));
    const width = isNarrow ? 32 : 64;
    cast.replaceWith([
      constant === undefined
        ? cir.toBuiltin(builder, cir.convert(builder, source, cir.int(true, width)))
        : new Integers(builder, integer(width)).of(BigInt.asIntN(width, constant)),
    ]);
  }
  if (constant !== undefined) eraseIfUnused(source.definingOp);
}

function boundsOf(values: readonly Value[]): Bounds[] {
  return values.flatMap(({ definingOp }) => (definingOp?.is(acc.BoundsOp) ? definingOp : []));
}

const elementOf = (type: Type): Type | undefined => type.as(cir.PointerType) ?? type.as(cir.ArrayType)?.element;

function deriveSection(entry: EntryOp, diagnostics: Diagnostics): void {
  const { var: address, bounds } = entry.fields;
  const whole = cir.targetOf(address.type);
  let subscripted = whole;
  for (const [depth, op] of boundsOf(bounds).reverse().entries()) {
    const element = elementOf(subscripted);
    if (!element) return diagnostics.unsupported(spanOf(entry), "a section with more bounds than its type has levels");
    if (!op.fields.strideInBytes) measureInBytes(op, sizeOf(element));
    if (depth > 0 && subscripted.is(cir.PointerType)) op.setAttribute(acc.INDIRECT, unit);
    subscripted = element;
  }
  if (!whole.is(cir.PointerType)) return;
  const { users } = entry.result;
  if (!users.every((user) => acc.isAccOp(user) && !acc.isEntryOp(user))) {
    return diagnostics.unsupported(
      spanOf(entry),
      "using a pointer's section as the pointer, before 'acc-cir-operands',",
    );
  }
  const data = { var: Builder.before(entry).value(cir.LoadOp, { addr: address }), varType: cir.targetOf(whole) };
  entry.set({ ...data, varPtrPtr: address });
  entry.result.type = whole;
  for (const user of users) if (acc.isExitOp(user) && "var" in user.fields && user.fields.var) user.untyped.set(data);
}

function measureInBytes(op: Bounds, size: number): void {
  const math = new Integers(Builder.before(op));
  const { lowerbound = math.of(0), upperbound, extent, stride, startIdx } = op.fields;
  op.set({
    lowerbound,
    upperbound: undefined,
    extent: extent ?? (upperbound && math.of(math.add(math.subtract(upperbound, lowerbound), 1))),
    stride: math.of(math.multiply(stride ?? 1, size)),
    startIdx: lowerbound.constant === 0n ? lowerbound : startIdx,
    strideInBytes: true,
  });
  for (const old of [upperbound, stride, startIdx]) if (old?.definingOp?.block) eraseIfUnused(old.definingOp);
}

/**
 * Sorts each run of exit ops so that data is copied back before any clause releases it. `order` gives each entry op's
 * position.
 */
function orderExits(exits: readonly ExitOp[], order: ReadonlyMap<Value, number>): void {
  const byRank = (first: ExitOp, second: ExitOp): number =>
    exitRank(first.fields.dataClause) - exitRank(second.fields.dataClause) ||
    Number(order.get(first.fields.accVar)) - Number(order.get(second.fields.accVar));
  const runs: ExitOp[][] = [];
  exits.forEach((exit, at) => {
    if (exits[at - 1]?.next === exit.untyped) runs[runs.length - 1].push(exit);
    else runs.push([exit]);
  });
  for (const run of runs.filter(({ length }) => length > 1)) {
    const directive = run[0].previous;
    const builder = Builder.after(run[run.length - 1]);
    for (const exit of run.sort(byRank)) builder.insert(exit);
    const operands = run.map(({ fields }) => fields.accVar);
    const isWhole = directive?.is(acc.ExitDataOp) && directive.fields.dataClauseOperands.length === operands.length;
    if (isWhole) directive.set({ dataClauseOperands: operands });
  }
}
