/** The call that starts an input or output statement, chosen by its unit and format. */
import type { Value } from "../../../ir/operation.ts";
import { i32, widthOf } from "../../../ir/types.ts";
import type { Expr, Io } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { addressOf, lengthOf } from "../entity.ts";
import { emitBox, emitValue, emitVariable } from "../expressions.ts";
import { callRuntime, type RuntimeArgument } from "../runtime/index.ts";

const INPUT_UNIT = 5;
const OUTPUT_UNIT = 6;
/** No file is ever connected to this unit. */
const NO_UNIT = -(2 ** 31);

const byVerb = {
  close: "ioBeginClose",
  rewind: "ioBeginRewind",
  backspace: "ioBeginBackspace",
  endfile: "ioBeginEndfile",
  flush: "ioBeginFlush",
} as const;

/** A scalar string's address and length. */
export function textOf(cx: Context, string: Expr): Value[] {
  const variable = emitVariable(cx, string);
  return [addressOf(cx, variable), lengthOf(cx, variable)];
}

export function isPlainString({ type, shape }: Expr): boolean {
  return type.category === "character" && type.kind === 1 && shape.length === 0;
}

function unitNumber(cx: Context, { unit, verb }: Io): RuntimeArgument {
  if (!unit) return verb === "read" ? INPUT_UNIT : OUTPUT_UNIT;
  const number = emitValue(cx, unit);
  if (widthOf(number.type) <= 32) return number;
  const { constant } = number;
  if (constant !== undefined) return BigInt.asIntN(32, constant) === constant ? Number(constant) : NO_UNIT;
  const narrow = cx.math.as(i32, number);
  return cx.math.select(cx.math.compare(number, "==", narrow), narrow, NO_UNIT);
}

/** Emits a format as an address and a length, or else as a descriptor. */
function formatArguments(cx: Context, format: Expr): RuntimeArgument[] {
  if (isPlainString(format)) return [...textOf(cx, format), undefined];

  return [undefined, 0, emitBox(cx, format)];
}

function beginTransfer(cx: Context, io: Io): Value {
  const { unit, format, namelist } = io;
  const direction = io.verb === "read" ? "Input" : "Output";
  if (!format && !namelist) return callRuntime(cx, `ioBeginUnformatted${direction}`, [unitNumber(cx, io)]);
  const editing = typeof format === "object" ? formatArguments(cx, format) : [];
  const style = editing.length > 0 ? "Formatted" : "List";
  if (unit?.type.category !== "character") {
    return callRuntime(cx, `ioBeginExternal${style}${direction}`, [...editing, unitNumber(cx, io)]);
  }
  const file = isPlainString(unit) ? textOf(cx, unit) : [emitBox(cx, unit)];
  const entry = `ioBeginInternal${isPlainString(unit) ? "" : "Array"}${style}${direction}` as const;
  return callRuntime(cx, entry, [...file, ...editing, undefined, 0]);
}

/** Begins a statement, and returns its cookie. */
export function begin(cx: Context, io: Io): Value {
  const { verb, specifiers } = io;
  switch (verb) {
    case "read":
    case "write":
      return beginTransfer(cx, io);
    case "open":
      if (specifiers.has("newunit")) return callRuntime(cx, "ioBeginOpenNewUnit");
      return callRuntime(cx, "ioBeginOpenUnit", [unitNumber(cx, io)]);
    case "inquire": {
      if (specifiers.has("iolength")) return callRuntime(cx, "ioBeginInquireIoLength");
      const file = specifiers.get("file");
      if (file) return callRuntime(cx, "ioBeginInquireFile", textOf(cx, file));
      return callRuntime(cx, "ioBeginInquireUnit", [unitNumber(cx, io)]);
    }
    case "wait": {
      const id = specifiers.get("id");
      if (id) return callRuntime(cx, "ioBeginWait", [unitNumber(cx, io), emitValue(cx, id)]);
      return callRuntime(cx, "ioBeginWaitAll", [unitNumber(cx, io)]);
    }
    default:
      return callRuntime(cx, byVerb[verb], [unitNumber(cx, io)]);
  }
}
