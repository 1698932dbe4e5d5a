/** The specifiers of input and output statements, both those that the runtime reads and those that it sets. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { kindOfType, type Expr, type Io } from "../../model/index.ts";
import type { Context } from "../context.ts";
import { storeTo } from "../entity.ts";
import { emitAddress, emitValue } from "../expressions.ts";
import { callRuntime, type Entry } from "../runtime/index.ts";
import { textOf } from "./begin.ts";

const setters: Readonly<Record<string, Entry>> = {
  access: "ioSetAccess",
  action: "ioSetAction",
  advance: "ioSetAdvance",
  asynchronous: "ioSetAsynchronous",
  blank: "ioSetBlank",
  carriagecontrol: "ioSetCarriagecontrol",
  convert: "ioSetConvert",
  decimal: "ioSetDecimal",
  delim: "ioSetDelim",
  encoding: "ioSetEncoding",
  file: "ioSetFile",
  form: "ioSetForm",
  pad: "ioSetPad",
  pos: "ioSetPos",
  position: "ioSetPosition",
  rec: "ioSetRec",
  recl: "ioSetRecl",
  round: "ioSetRound",
  sign: "ioSetSign",
  status: "ioSetStatus",
};

const getters: Readonly<Record<string, Entry>> = {
  size: "ioGetSize",
  iolength: "ioGetIoLength",
  id: "ioGetAsynchronousId",
};

const handledElsewhere = ["iostat", "iomsg", "newunit"];

export function applySpecifiers(cx: Context, { verb, specifiers }: Io, cookie: Value): void {
  if (verb === "inquire") return;
  for (const [keyword, value] of specifiers) {
    if (keyword in getters || handledElsewhere.includes(keyword)) continue;
    const entry = setters[keyword] ?? cx.unsupported(`the specifier '${keyword}'`, value.span);
    callRuntime(cx, entry, [
      cookie,
      ...(value.type.category === "character" ? textOf(cx, value) : [emitValue(cx, value)]),
    ]);
  }
}

/** How the runtime names a specifier of `inquire`: its letters as digits in base 26, after a leading 1. */
function keywordCode(keyword: string): bigint {
  return [...keyword].reduce((code, letter) => 26n * code + BigInt(letter.charCodeAt(0) - "a".charCodeAt(0)), 1n);
}

function integerTarget(cx: Context, variable: Expr): [Value, number] {
  return [emitAddress(cx, variable), kindOfType(variable.type)];
}

function inquire(cx: Context, { specifiers }: Io, cookie: Value, keyword: string, variable: Expr): void {
  const code = keywordCode(keyword);
  const { category } = variable.type;
  if (category === "character")
    return void callRuntime(cx, "ioInquireCharacter", [cookie, code, ...textOf(cx, variable)]);
  if (category === "integer")
    return void callRuntime(cx, "ioInquireInteger64", [cookie, code, ...integerTarget(cx, variable)]);
  const answer = cx.alloca(i8);
  fir.store(cx.builder, cx.integer(0, i8), answer);
  const id = keyword === "pending" && specifiers.get("id");
  if (id) callRuntime(cx, "ioInquirePendingId", [cookie, emitValue(cx, id), answer]);
  else callRuntime(cx, "ioInquireLogical", [cookie, code, answer]);
  storeTo(cx, cx.math.compare(fir.load(cx.builder, answer), "/=", 0), emitAddress(cx, variable));
}

/** Stores the results in the specifiers' variables, except for `iostat`. */
export function collectResults(cx: Context, io: Io, cookie: Value): void {
  const { verb, specifiers } = io;
  for (const [keyword, variable] of specifiers) {
    if (keyword === "newunit") {
      callRuntime(cx, "ioGetNewUnit", [cookie, ...integerTarget(cx, variable)]);
    } else if (keyword === "iolength" || (keyword in getters && (verb === "read" || verb === "write"))) {
      storeTo(cx, callRuntime(cx, getters[keyword], [cookie]), emitAddress(cx, variable));
    } else if (verb === "inquire" && ![...handledElsewhere, "file", "id"].includes(keyword)) {
      inquire(cx, io, cookie, keyword, variable);
    }
  }
  const message = specifiers.get("iomsg");
  if (message) callRuntime(cx, "ioGetIoMsg", [cookie, ...textOf(cx, message)]);
}
