/** Fortran's `print *` in device code. A GPU has no Fortran runtime, so there each statement becomes one `printf`. */
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { f64, i1, i32, i64 } from "../../../ir/types.ts";
import { calledSymbol, identityOf } from "../../analysis/variables.ts";
import { Runtime } from "../runtime.ts";

const OUTPUT_UNIT = 6n;
/** What a GPU's `printf` takes. */
const MOST_VALUES = 32;

/** By the runtime's function for an item: how `printf` shows it, and the type that it takes. */
const conversions: Readonly<Record<string, readonly [string, Type]>> = {
  _FortranAioOutputInteger8: ["%d", i32],
  _FortranAioOutputInteger16: ["%d", i32],
  _FortranAioOutputInteger32: ["%d", i32],
  _FortranAioOutputInteger64: ["%lld", i64],
  _FortranAioOutputReal32: ["%.8g", f64],
  _FortranAioOutputReal64: ["%.16g", f64],
  _FortranAioOutputLogical: ["%c", i32],
};

/** A list-directed write to standard output of numbers, logicals and literal strings. */
export interface Print {
  /** The calls of the runtime, from the one that begins it to the one that ends it. */
  readonly calls: readonly Operation[];
  readonly format: string;
}

function literalOf(call: Operation, symbols: ReadonlyMap<string, Operation>): string | undefined {
  const [, address, length] = call.operands;
  const name = identityOf(address);
  const global = typeof name === "string" ? symbols.get(name) : undefined;
  const text = global?.fields.constant ? global.collect(fir.StringLitOp)[0]?.fields.value : undefined;
  return text !== undefined && BigInt(text.length) === constantOf(length) && !text.includes("\0") ? text : undefined;
}

function constantOf(value: Value): bigint | undefined {
  return value.definingOp?.is(fir.ConvertOp) ? value.definingOp.fields.value.constant : value.constant;
}

function printAt(begin: Operation, symbols: ReadonlyMap<string, Operation>): Print | undefined {
  if (calledSymbol(begin) !== "_FortranAioBeginExternalListOutput") return undefined;
  const users = new Set(begin.result.users);
  const calls = [begin];
  for (let op = begin.next; op && calls.length <= users.size; op = op.next) if (users.has(op)) calls.push(op);
  if (calls.length <= users.size || calls.slice(1).some(({ results }) => results[0]?.firstUse)) return undefined;
  const items = calls.slice(1, -1).map((call) => {
    const name = calledSymbol(call)!;
    return name === "_FortranAioOutputAscii" ? literalOf(call, symbols)?.replaceAll("%", "%%") : conversions[name]?.[0];
  });
  const suits =
    constantOf(begin.operands[0]) === OUTPUT_UNIT && items.length <= MOST_VALUES && !items.includes(undefined);
  return suits ? { calls, format: `${items.map((item) => ` ${item}`).join("")}\n` } : undefined;
}

/** The output statements of the device module that every device can run. */
export function printsIn(device: Operation): Print[] {
  const symbols = symbolsOf(device);
  return device.collect(fir.CallOp).flatMap((call) => printAt(call, symbols) ?? []);
}

export function printThroughC(device: Operation): void {
  const prints = printsIn(device);
  if (prints.length === 0) return;
  const function_type = llvm.functionType(i32, [llvm.ptr], true);
  new Builder(device.body, undefined, device.location).create(llvm.FuncOp, { sym_name: "printf", function_type });
  const runtime = new Runtime(device);
  for (const { calls, format } of prints) {
    const builder = Builder.before(calls.at(-1)!);
    const m = new fir.Arithmetic(builder);
    const values = calls.flatMap((call) => {
      const [, type] = conversions[calledSymbol(call)!] ?? [];
      const [, value] = call.operands;
      if (!type) return [];
      return value.type === i1 ? m.select(value, m.as(type, "T".charCodeAt(0)), "F".charCodeAt(0)) : m.as(type, value);
    });
    llvm.call(builder, "printf", function_type, [runtime.text(builder, format), ...values]);
    for (const call of calls.toReversed()) call.erase();
  }
}
