/** Input and output statements. Each is a run of calls to the runtime: begin, specifiers, items, results, end. */
import type { Value } from "../../../ir/operation.ts";
import type { Io } from "../../model/index.ts";
import type { BodyContext } from "../body.ts";
import type { Context } from "../context.ts";
import { storeTo } from "../entity.ts";
import { emitAddress } from "../expressions.ts";
import { callRuntime } from "../runtime/index.ts";
import { begin } from "./begin.ts";
import { transferItems } from "./items.ts";
import { transferNamelist } from "./namelist.ts";
import { applySpecifiers, collectResults } from "./specifiers.ts";

const END_OF_FILE = -1;
const END_OF_RECORD = -2;

/** Emits the calls of a statement, and returns its status. */
function emitCalls(cx: Context, io: Io): Value {
  const { specifiers, labels } = io;
  const cookie = begin(cx, io);
  const handlers = [
    specifiers.has("iostat"),
    ...[labels.err, labels.end, labels.eor].map((label) => label !== undefined),
  ];
  const recovers = handlers.includes(true);
  if (recovers || specifiers.has("iomsg"))
    callRuntime(cx, "ioEnableHandlers", [cookie, ...handlers, specifiers.has("iomsg")]);
  applySpecifiers(cx, io, cookie);
  if (io.namelist) transferNamelist(cx, io, io.namelist, cookie);
  else transferItems({ cx, io, cookie, recovers });
  collectResults(cx, io, cookie);
  const status = callRuntime(cx, "ioEndIoStatement", [cookie]);
  const iostat = specifiers.get("iostat");
  if (iostat) storeTo(cx, status, emitAddress(cx, iostat));
  return status;
}

export function emitIo(cx: BodyContext, io: Io): void {
  const status = cx.scoped(() => emitCalls(cx, io));
  const { err, end, eor } = io.labels;
  if (err !== undefined) cx.branchIf(cx.math.compare(status, ">", 0), err);
  if (end !== undefined) cx.branchIf(cx.math.compare(status, "==", END_OF_FILE), end);
  if (eor !== undefined) cx.branchIf(cx.math.compare(status, "==", END_OF_RECORD), eor);
}
