/** The instruction for each op of the LLVM and `arith` dialects that is neither a constant nor a branch. */
import * as arith from "../dialects/arith.ts";
import * as llvm from "../dialects/llvm/index.ts";
import type { Fields, OpDefinition } from "../ir/definition.ts";
import { listIn, valueIn } from "../ir/fields.ts";
import { quote } from "../ir/literals.ts";
import { UnrealizedCastOp } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import { widthOf } from "../ir/types.ts";
import { known } from "../source/invariant.ts";
import type { Body } from "./body.ts";
import { assemblyText, assumptionText, callText, intrinsicText } from "./calls.ts";
import { flagsOfGep, operandsOfGep, words } from "./constants.ts";
import { noSuch } from "./types.ts";

/** Returns the text after the result's name, or undefined if the op needs no instruction. */
type Writer<F = Fields> = (body: Body, op: Operation<F>) => string | undefined;

const writers = new Map<unknown, Writer>();

function define<F, I>(definition: OpDefinition<F, I>, writer: Writer<F>): void {
  writers.set(definition, (body, op) => writer(body, op.cast(definition)));
}

/** Registers a writer for ops of several kinds, which it knows only by their operands and flags. */
function defineEach(definitions: Readonly<Record<string, unknown>>, writerFor: (name: string) => Writer): void {
  for (const [name, definition] of Object.entries(definitions)) writers.set(definition, writerFor(name));
}

export function writeInstruction(body: Body, op: Operation): void {
  const text = (writers.get(op.definition) ?? noSuch(`op '${op.name}'`))(body, op);
  if (text !== undefined) body.add(text, op.resultCount > 0 ? body.name(op.result) : undefined);
}

const constants = [arith.ConstantOp, llvm.ConstantOp, llvm.ZeroOp, llvm.UndefOp, llvm.PoisonOp];
for (const each of [...constants, llvm.AddressOfOp, llvm.BlockAddressOp, llvm.BlockTagOp])
  writers.set(each, () => undefined);

// Arithmetic

const FLAG_LISTS = ["overflowFlags", "fastmathFlags", "fastmath"];

function flagsOf(fields: Fields): string {
  if (fields.isExact) return "exact ";
  if (fields.isDisjoint) return "disjoint ";
  if (fields.nonNeg) return "nneg ";
  for (const name of FLAG_LISTS) if (fields[name]) return words(listIn<string>(fields, name));
  return "";
}

function pair(body: Body, fields: Fields): string {
  return `${body.typed(valueIn(fields, "lhs"))}, ${body.name(valueIn(fields, "rhs"))}`;
}

const all = (body: Body, op: Operation<unknown>): string => op.operands.map(body.typed).join(", ");

const binary =
  (name: string): Writer =>
  (body, { fields }) =>
    `${name} ${flagsOf(fields)}${pair(body, fields)}`;

defineEach(llvm.binary, binary);
// prettier-ignore
defineEach({
  add: arith.AddIOp, sub: arith.SubIOp, mul: arith.MulIOp, shl: arith.ShLIOp, sdiv: arith.DivSIOp, udiv: arith.DivUIOp,
  ashr: arith.ShRSIOp, lshr: arith.ShRUIOp, srem: arith.RemSIOp, urem: arith.RemUIOp, and: arith.AndIOp, or: arith.OrIOp,
  xor: arith.XOrIOp, fadd: arith.AddFOp, fsub: arith.SubFOp, fmul: arith.MulFOp, fdiv: arith.DivFOp, frem: arith.RemFOp,
}, binary);

const listing =
  (name: string): Writer =>
  (body, op) =>
    `${name} ${flagsOf(op.fields)}${all(body, op)}`;

defineEach({ fneg: arith.NegFOp, select: arith.SelectOp }, listing);
// prettier-ignore
defineEach({
  fneg: llvm.FNegOp, select: llvm.SelectOp, freeze: llvm.FreezeOp, extractelement: llvm.ExtractElementOp,
  insertelement: llvm.InsertElementOp, resume: llvm.ResumeOp, unreachable: llvm.UnreachableOp,
}, listing);

const comparison =
  (name: string): Writer =>
  (body, { fields }) =>
    `${name} ${flagsOf(fields)}${String(fields.predicate).replace("_", "")} ${pair(body, fields)}`;

defineEach({ icmp: llvm.ICmpOp, fcmp: llvm.FCmpOp }, comparison);
defineEach({ icmp: arith.CmpIOp, fcmp: arith.CmpFOp }, comparison);

const cast =
  (name: string): Writer =>
  (body, op) =>
    `${name} ${flagsOf(op.fields)}${body.typed(op.operands[0])} to ${body.type(op.result)}`;

defineEach(llvm.casts, cast);
// prettier-ignore
defineEach({
  sext: arith.ExtSIOp, zext: arith.ExtUIOp, trunc: arith.TruncIOp, sitofp: arith.SIToFPOp, uitofp: arith.UIToFPOp,
  fptosi: arith.FPToSIOp, fptoui: arith.FPToUIOp, fpext: arith.ExtFOp, bitcast: arith.BitcastOp,
}, cast);

defineEach({ sext: arith.IndexCastOp, zext: arith.IndexCastUIOp }, (extension) => (body, op) => {
  if (body.equalTo(op, op.result)) return undefined;
  return cast(widthOf(op.operands[0].type) < widthOf(op.result.type) ? extension : "trunc")(body, op);
});
writers.set(UnrealizedCastOp, (body, op) => (body.equalTo(op, op.result) ? undefined : noSuch("cast of this kind")));

// Memory

function ending(body: Body, { alignment, tbaa }: Pick<llvm.AccessFields, "alignment" | "tbaa">): string {
  return `${alignment === undefined ? "" : `, align ${alignment}`}${body.context.metadata.aliasTag(tbaa)}`;
}

const scopeOf = (syncscope: string | undefined): string => (syncscope ? `syncscope(${quote(syncscope)}) ` : "");
const volatileOf = ({ volatile_ }: llvm.AccessFields): string => (volatile_ ? "volatile " : "");

function access(name: string, operands: string, body: Body, fields: llvm.AccessFields & { ordering: string }): string {
  const { ordering, syncscope } = fields;
  if (ordering === "not_atomic") return `${name} ${volatileOf(fields)}${operands}${ending(body, fields)}`;
  return `${name} atomic ${volatileOf(fields)}${operands} ${scopeOf(syncscope)}${ordering}${ending(body, fields)}`;
}

define(llvm.LoadOp, (body, { fields, result }) =>
  access("load", `${body.type(result)}, ${body.typed(fields.addr)}`, body, fields),
);
define(llvm.StoreOp, (body, { fields }) =>
  access("store", `${body.typed(fields.value)}, ${body.typed(fields.addr)}`, body, fields),
);
define(llvm.FenceOp, (_, { fields }) => `fence ${scopeOf(fields.syncscope)}${fields.ordering}`);

define(llvm.AllocaOp, (body, { fields: { elem_type, arraySize, alignment } }) => {
  const count = arraySize.constant === 1n ? "" : `, ${body.typed(arraySize)}`;
  const { alignment: least, offsets } = known(llvm.layoutOf(elem_type), "the layout of an allocated type");
  // LLVM prefers this much for any struct, and moves small ones as integers.
  const preferred = offsets ? Math.max(least, 8) : least;
  return `alloca ${body.context.types.of(elem_type)}${count}, align ${alignment ?? preferred}`;
});

define(
  llvm.GepOp,
  (body, { fields }) => `getelementptr ${flagsOfGep(fields)}${operandsOfGep(fields, body.context.types, body.typed)}`,
);

define(llvm.AtomicRmwOp, (body, op) => {
  const { fields } = op;
  const order = `${scopeOf(fields.syncscope)}${fields.ordering}`;
  return `atomicrmw ${volatileOf(fields)}${fields.bin_op.replace(/^_/, "")} ${all(body, op)} ${order}${ending(body, fields)}`;
});

define(llvm.CmpXchgOp, (body, op) => {
  const { fields } = op;
  const order = `${scopeOf(fields.syncscope)}${fields.success_ordering} ${fields.failure_ordering}`;
  return `cmpxchg ${fields.weak ? "weak " : ""}${volatileOf(fields)}${all(body, op)} ${order}${ending(body, fields)}`;
});

define(llvm.ExtractValueOp, (body, op) => `extractvalue ${all(body, op)}, ${op.fields.position.join(", ")}`);
define(llvm.InsertValueOp, (body, op) => `insertvalue ${all(body, op)}, ${op.fields.position.join(", ")}`);

// Calls and exits

define(llvm.ReturnOp, (body, { fields: { arg } }) => `ret ${arg ? body.typed(arg) : "void"}`);
define(llvm.InlineAsmOp, assemblyText);

define(llvm.CallOp, (body, op) => {
  const { TailCallKind: kind } = op.fields;
  return `${kind === "none" ? "" : `${kind} `}call ${callText(body, op)}`;
});

define(llvm.LandingPadOp, (body, { fields: { cleanup, clauses }, result }) => {
  const caught = clauses.map((clause) => ` catch ${body.typed(clause)}`);
  return `landingpad ${body.type(result)}${cleanup ? " cleanup" : ""}${caught.join("")}`;
});

/** Makes the writer of an intrinsic whose name ends in the types of the operands at these positions. */
const intrinsic =
  (...positions: number[]) =>
  (name: string): Writer =>
  (body, op) => {
    const overloads = op.operands.filter((_, at) => positions.includes(at));
    const { isVolatile } = op.fields;
    return intrinsicText(body, op, `llvm.${name}`, overloads, typeof isVolatile === "boolean" ? isVolatile : undefined);
  };

defineEach(llvm.math, intrinsic(0));
// prettier-ignore
defineEach({
  smax: arith.MaxSIOp, smin: arith.MinSIOp, umax: arith.MaxUIOp, umin: arith.MinUIOp, maximum: arith.MaximumFOp,
  minimum: arith.MinimumFOp, maxnum: arith.MaxNumFOp, minnum: arith.MinNumFOp, va_start: llvm.VaStartOp,
  va_end: llvm.VaEndOp, va_copy: llvm.VaCopyOp, stackrestore: llvm.StackRestoreOp, "eh.typeid.for": llvm.TypeIdOp,
  "lifetime.start": llvm.LifetimeStartOp, "lifetime.end": llvm.LifetimeEndOp,
}, intrinsic(0));
defineEach({ memcpy: llvm.MemcpyOp, memmove: llvm.MemmoveOp }, intrinsic(0, 1, 2));
defineEach({ memset: llvm.MemsetOp }, intrinsic(0, 2));
defineEach({ trap: llvm.TrapOp }, intrinsic());
define(llvm.AssumeOp, assumptionText);
define(llvm.StackSaveOp, (body, op) => intrinsicText(body, op.untyped, "llvm.stacksave", op.results));
define(llvm.CallIntrinsicOp, (body, op) =>
  intrinsicText(body, op.untyped, op.fields.intrin, op.fields.args.slice(0, 1)),
);
