/**
 * Lowers Fortran's list-directed output in device code. A GPU has no Fortran runtime, so there the output goes through
 * `printf`.
 *
 *     %io = _FortranAioBeginExternalListOutput(6, ...)
 *     _FortranAioOutputInteger32(%io, %n)                   ->      _FortranPrintf(" %d\n", %n)
 *     _FortranAioEndIoStatement(%io)
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { f64, i1, i32, i64 } from "../../../ir/types.ts";
import { calledSymbol, identityOf } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { deviceRoutines } from "../dimensions.ts";
import { Runtime } from "../runtime.ts";
import { Stops } from "./stops.ts";

const BEGIN = "_FortranAioBeginExternalListOutput";
const END = "_FortranAioEndIoStatement";
const TEXT = "_FortranAioOutputAscii";
/** These two are in `runtime/gpu/libc.c`. The program may have declared `printf` itself, with another type. */
const PRINTF = "_FortranPrintf";
/** This function prints a string that has no terminator. */
const PUT_TEXT = "_FortranPutText";
/** The only unit that a GPU has: its `printf` cannot reach standard error. */
const STANDARD_OUTPUT = 6;
/** The greatest number of values that a GPU's `printf` takes. */
const MOST_VALUES = 32;

/** Maps the runtime's function for an item to its `printf` conversion, and to the type that the conversion takes. */
const conversions: Readonly<Record<string, readonly [string, Type]>> = {
  _FortranAioOutputInteger8: ["%d", i32],
  _FortranAioOutputInteger16: ["%d", i32],
  _FortranAioOutputInteger32: ["%d", i32],
  _FortranAioOutputInteger64: ["%lld", i64],
  _FortranAioOutputReal32: ["%.8g", f64],
  _FortranAioOutputReal64: ["%.16g", f64],
  _FortranAioOutputComplex32: ["(%.8g,%.8g)", f64],
  _FortranAioOutputComplex64: ["(%.16g,%.16g)", f64],
  _FortranAioOutputLogical: ["%c", i32],
};

/** A list-directed write of numbers, logicals and strings, whose failure the program does not handle. */
export interface Print {
  /** The runtime calls, from the one that begins the statement to the one that ends it. */
  readonly calls: readonly Operation[];
  /** The unit, or undefined if it is known only at run time. */
  readonly unit: bigint | undefined;
}

function literalOf(call: Operation, symbols: ReadonlyMap<string, Operation>): string | undefined {
  const [, address, length] = call.operands;
  const name = identityOf(address);
  const global = typeof name === "string" ? symbols.get(name) : undefined;
  const text =
    global?.is(fir.GlobalOp) && global.fields.constant ? global.collect(fir.StringLitOp)[0]?.fields.value : undefined;
  return text !== undefined && BigInt(text.length) === constantOf(length) && !text.includes("\0") ? text : undefined;
}

function constantOf(value: Value): bigint | undefined {
  return value.definingOp?.is(fir.ConvertOp) ? value.definingOp.fields.value.constant : value.constant;
}

function suits(call: Operation): boolean {
  const name = calledSymbol(call) ?? "";
  return (name === TEXT || name === END || name in conversions) && !call.results[0]?.firstUse;
}

/**
 * Returns the output statements in device code that every device can run, provided that their unit is standard output.
 */
export function printsIn(device: Operation): Print[] {
  const statements = new Map<Value | undefined, Operation[]>();
  for (const call of device.collect(fir.CallOp)) {
    if (calledSymbol(call) === BEGIN) statements.set(call.result, [call]);
    else statements.get(call.operands[0])?.push(call);
  }
  return [...statements.values()]
    .filter(([begin, ...rest]) => begin.result.users.length === rest.length && rest.every(suits))
    .map((calls) => ({ calls, unit: constantOf(calls[0].operands[0]) }));
}

function devicePrints(module: Operation): Print[] {
  return [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)].flatMap(printsIn);
}

export const checkOutputUnits = definePass("acc-check-output-units", {
  summary: "Makes Fortran's device code stop the program before it writes to a unit other than standard output.",
  run(module) {
    const stops = new Stops(module);
    for (const { calls, unit } of devicePrints(module)) {
      if (unit === BigInt(STANDARD_OUTPUT)) continue;
      const builder = Builder.before(calls[0]);
      const isOther = new fir.Arithmetic(builder).compare(calls[0].operands[0], "/=", STANDARD_OUTPUT);
      stops.when(builder, isOther, "device code can write only to standard output, and this is another unit");
    }
  },
});

function argumentsOf(call: Operation, type: Type): Value[] {
  const m = new fir.Arithmetic(Builder.before(call));
  return call.operands
    .slice(1)
    .map((value) =>
      value.type === i1 ? m.select(value, m.as(type, "T".charCodeAt(0)), "F".charCodeAt(0)) : m.as(type, value),
    );
}

export const printThroughC = definePass("acc-print-through-c", {
  summary: "Turns Fortran's list-directed output in device code into calls of `printf`.",
  description: "Run it before `acc-cg-to-gpu`, which chooses the thread that makes each call.",
  run: replacePrints,
});

function replacePrints(module: Operation): void {
  const prints = devicePrints(module);
  if (prints.length === 0) return;
  const [printf, putText] = [
    llvm.functionType(i32, [llvm.ptr], true),
    llvm.functionType(llvm.voidType, [llvm.ptr, i64], false),
  ];
  const top = new Builder(module.body, undefined, module.location);
  top.create(llvm.FuncOp, { sym_name: PRINTF, function_type: printf });
  top.create(llvm.FuncOp, { sym_name: PUT_TEXT, function_type: putText });
  const [runtime, symbols] = [new Runtime(module), symbolsOf(module)];

  for (const { calls } of prints) {
    // As much as possible goes in one call, since another thread's output may come between two calls.
    let [format, values]: [string, Value[]] = ["", []];
    for (let at = 1; at < calls.length; at++) {
      const call = calls[at];
      const name = calledSymbol(call) ?? "";
      const literal = name === TEXT ? literalOf(call, symbols)?.replaceAll("%", "%%") : undefined;
      const [shown, type] = conversions[name] ?? [literal ?? ""];
      format += name === END ? "\n" : ` ${shown}`;
      if (type) values.push(...argumentsOf(call, type));
      const isVariableText = name === TEXT && literal === undefined;
      if (!isVariableText && calls[at + 1]?.block === call.block && values.length < MOST_VALUES - 1) continue;
      const builder = Builder.before(call);
      llvm.call(builder, PRINTF, printf, [runtime.text(builder, format), ...values]);
      [format, values] = ["", []];
      if (isVariableText)
        llvm.call(builder, PUT_TEXT, putText, [fir.convert(builder, call.operands[1], llvm.ptr), call.operands[2]]);
    }
    for (const call of calls.toReversed()) call.erase();
  }
}
