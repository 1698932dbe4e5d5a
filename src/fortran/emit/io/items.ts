/** The lists of `read`, `write` and `inquire(iolength=)`. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { ComplexType, i1 } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";
import type { Context } from "../context.ts";
import { arrayExtents, prepare } from "../elements.ts";
import { boxOf, load, storeTo } from "../entity.ts";
import { emitAddress, emitBox, emitValue } from "../expressions.ts";
import { emitSteps, iterations } from "../loops.ts";
import { vectorSubscripted } from "../properties.ts";
import { buildIf, choose, forEachIndex } from "../regions.ts";
import { callRuntime, type Entry } from "../runtime/index.ts";
import { isPlainString, textOf } from "./begin.ts";
import { definedIoTable } from "./defined.ts";

export interface Transfer {
  readonly cx: Context;
  readonly io: model.Io;
  readonly cookie: Value;
  /** Whether the program goes on after a failure. Later items must not be evaluated then: they may use what was not read. */
  readonly recovers: boolean;
}

/** The scalars that formatted output takes without a descriptor, by category and kind. */
const scalarOutput: Readonly<Record<string, Entry>> = {
  integer1: "ioOutputInteger8",
  integer2: "ioOutputInteger16",
  integer4: "ioOutputInteger32",
  integer8: "ioOutputInteger64",
  real4: "ioOutputReal32",
  real8: "ioOutputReal64",
  complex4: "ioOutputComplex32",
  complex8: "ioOutputComplex64",
  logical1: "ioOutputLogical",
  logical2: "ioOutputLogical",
  logical4: "ioOutputLogical",
  logical8: "ioOutputLogical",
};

function writeScalar({ cx, cookie }: Transfer, entry: Entry, value: Value): Value {
  return callRuntime(cx, entry, [cookie, ...(value.type.is(ComplexType) ? cx.math.parts(value) : [value])]);
}

function transferBox({ cx, io, cookie }: Transfer, type: model.Type, box: Value): Value {
  const direction = io.verb === "read" ? "Input" : "Output";
  if (type.category !== "derived") return callRuntime(cx, `io${direction}Descriptor`, [cookie, box]);
  return callRuntime(cx, `io${direction}DerivedType`, [cookie, box, definedIoTable(cx, io)]);
}

/** A descriptor cannot describe a section with vector subscripts, so its elements are read one by one. */
function readScattered(transfer: Transfer, item: model.Expr): Value {
  const { cx } = transfer;
  const elements = prepare(cx, item);
  const going = cx.alloca(i1);
  fir.store(cx.builder, cx.bool(true), going);
  forEachIndex(cx, arrayExtents(elements), (indices) =>
    fir.store(cx.builder, transferBox(transfer, item.type, boxOf(cx, elements.at(indices))), going),
  );
  return fir.load(cx.builder, going);
}

function transferItem(transfer: Transfer, item: model.Expr): Value {
  const { cx, io, cookie } = transfer;
  const { type } = item;
  if (io.verb === "read" && vectorSubscripted(item)) return readScattered(transfer, item);
  const entry = io.verb === "write" && "kind" in type ? scalarOutput[type.category + type.kind] : undefined;
  if (io.verb === "write" && io.format && item.shape.length === 0) {
    if (isPlainString(item)) return callRuntime(cx, "ioOutputAscii", [cookie, ...textOf(cx, item)]);
    if (entry) return writeScalar(transfer, entry, emitValue(cx, item));
  } else if (entry && cx.device && io.format === "*" && !transfer.recovers) {
    // A GPU can print only scalars.
    const elements = prepare(cx, item);
    forEachIndex(cx, arrayExtents(elements), (at) => writeScalar(transfer, entry, load(cx, elements.at(at))));
    return cx.bool(true);
  }
  return transferBox(transfer, type, emitBox(cx, item));
}

/** Transfers an implied `do`. After a failure, the variable keeps the value at which it happened. */
function transferLoop(transfer: Transfer, loop: model.ImpliedDo): Value {
  const { cx } = transfer;
  const { variable, items } = loop;
  const steps = emitSteps(cx, loop);
  const address = emitAddress(cx, model.variableRef(variable));
  storeTo(cx, steps.lower, address);
  cx.counters.set(variable, undefined);
  return fir.buildWhile(cx.builder, [1, iterations(cx, steps)], [], () => {
    const going = transferList(transfer, items);
    const advance = (): void => storeTo(cx, cx.math.add(load(cx, address), steps.step), address);
    if (going.constant) advance();
    else buildIf(cx, going, advance);
    return [going];
  })[0];
}

/** Transfers items, and returns whether all succeeded. */
function transferList(transfer: Transfer, items: readonly model.ListItem[]): Value {
  const { cx, recovers } = transfer;
  let going = cx.bool(true);
  for (const item of items) {
    const emit = (): Value =>
      item.kind === "implied-do" ? transferLoop(transfer, item) : transferItem(transfer, item);
    const stopped = going;
    const next = going.constant ? cx.scoped(emit) : choose(cx, going, i1, emit, () => stopped);
    if (recovers) going = next;
  }
  return going;
}

export function transferItems(transfer: Transfer): void {
  transferList(transfer, transfer.io.items);
}
