/** The intrinsic subroutines, and the functions that ask the system. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32, i8 } from "../../../ir/types.ts";
import type * as model from "../../model/index.ts";
import { mirrorAfterCall } from "../acc/allocation-status.ts";
import type { Context } from "../context.ts";
import { addressOf, lengthOf } from "../entity.ts";
import { emitAddress, emitBox, emitCondition, emitReference, emitValue } from "../expressions.ts";
import { callRuntime, type Entry, type RuntimeArgument } from "../runtime/index.ts";
import { toBox } from "../temporaries.ts";
import { ifGiven, optionalBox, storeIfGiven, valueOr } from "./arguments.ts";
import { movedBits } from "./bits.ts";
import type { Procedure } from "./scalars.ts";

function boxes(cx: Context, ...args: readonly (model.Expr | undefined)[]): RuntimeArgument[] {
  return args.map((arg) => optionalBox(cx, arg));
}

function withStatus(cx: Context, status: model.Expr | undefined, entry: Entry, args: readonly RuntimeArgument[]): void {
  const code = callRuntime(cx, entry, args);
  storeIfGiven(cx, status, () => code);
}

/** A string's address and length, which are null and zero if it is absent. */
function buffer(cx: Context, string: model.Expr | undefined): Value[] {
  return [
    ifGiven(cx, string, fir.zero(cx.builder, fir.ref(i8)), (variable) => addressOf(cx, variable)),
    ifGiven(cx, string, cx.index(0), (variable) => lengthOf(cx, variable)),
  ];
}

const systemClock: Procedure<void> = ({ cx }, args) => {
  // The clock is as fine as the narrowest integer argument allows.
  const kinds = args.flatMap((arg) => (arg?.type.category === "integer" ? arg.type.kind : []));
  const entries = ["SystemClockCount", "SystemClockCountRate", "SystemClockCountMax"] as const;
  entries.forEach((entry, at) => storeIfGiven(cx, args[at], () => callRuntime(cx, entry, [Math.min(8, ...kinds)])));
};

const moveAlloc: Procedure<void> = ({ cx }, [from, to, stat, errmsg]) => {
  const [source, target] = [from, to].map((arg) => emitReference(cx, arg));
  // In this order, the target takes a reference to the device copy before the source releases its own.
  mirrorAfterCall(cx, from, source);
  mirrorAfterCall(cx, to, target);
  const in_type = from.type.category === "derived" && from.type.polymorphic && cx.types.element(from.type);
  const declaredType = in_type ? cx.builder.value(fir.TypeDescOp, { in_type }) : undefined;
  const hasStatus = ifGiven(cx, stat, cx.bool(false), () => cx.bool(true));
  withStatus(cx, stat, "MoveAlloc", [target, source, declaredType, hasStatus, optionalBox(cx, errmsg)]);
};

/** With one image, the value that is combined or sent is already the result. The last arguments are `stat` and `errmsg`. */
const collective: Procedure<void> = ({ cx }, args) => storeIfGiven(cx, args.at(-2), () => cx.integer(0, i32));

export const systemSubroutines: Readonly<Record<string, Procedure<void>>> = {
  co_broadcast: collective,
  co_max: collective,
  co_min: collective,
  co_reduce: collective,
  co_sum: collective,
  cpu_time: ({ cx }, [time]) => storeIfGiven(cx, time, () => callRuntime(cx, "CpuTime")),
  system_clock: systemClock,
  date_and_time: ({ cx }, args) =>
    callRuntime(cx, "DateAndTime", [...args.slice(0, 3).flatMap((arg) => buffer(cx, arg)), optionalBox(cx, args[3])]),
  execute_command_line: ({ cx }, [command, wait, ...results]) =>
    callRuntime(cx, "ExecuteCommandLine", [
      emitBox(cx, command),
      valueOr(cx, wait, cx.bool(true)),
      ...boxes(cx, ...results),
    ]),
  get_command: ({ cx }, [command, length, status, errmsg]) =>
    withStatus(cx, status, "GetCommand", boxes(cx, command, length, errmsg)),
  get_command_argument: ({ cx }, [number, value, length, status, errmsg]) =>
    withStatus(cx, status, "GetCommandArgument", [emitValue(cx, number), ...boxes(cx, value, length, errmsg)]),
  get_environment_variable({ cx }, [name, value, length, status, trim, errmsg]) {
    const args = [
      emitBox(cx, name),
      ...boxes(cx, value, length),
      valueOr(cx, trim, cx.bool(true)),
      optionalBox(cx, errmsg),
    ];
    withStatus(cx, status, "GetEnvVariable", args);
  },
  move_alloc: moveAlloc,
  mvbits(m, args) {
    const [from, fromAt, length, toAt] = args.toSpliced(3, 1).map((arg) => emitValue(m.cx, arg));
    const to = emitAddress(m.cx, args[3]);
    fir.store(m.builder, movedBits(m, from, fromAt, length, fir.load(m.builder, to), toAt), to);
  },
  random_init: ({ cx }, args) =>
    callRuntime(
      cx,
      "RandomInit",
      args.map((arg) => emitCondition(cx, arg)),
    ),
  random_number: ({ cx }, [harvest]) => callRuntime(cx, "RandomNumber", [emitBox(cx, harvest)]),
  random_seed: ({ cx }, args) => callRuntime(cx, "RandomSeed", boxes(cx, ...args)),

  abort: ({ cx }) => callRuntime(cx, "Abort"),
  exit: ({ cx }, [status]) => callRuntime(cx, "Exit", [valueOr(cx, status, cx.integer(0, i32))]),
  sleep: ({ cx }, [seconds]) => callRuntime(cx, "Sleep", [emitValue(cx, seconds)]),
  system({ cx }, [command, status]) {
    // If it has a `cmdstat` to report a failure in, the runtime does not stop the program.
    const failure = toBox(cx, cx.integer(0, i32));
    callRuntime(cx, "ExecuteCommandLine", [emitBox(cx, command), true, optionalBox(cx, status), failure]);
  },
};

export const systemFunctions: Readonly<Record<string, Procedure>> = {
  command_argument_count: ({ cx }) => callRuntime(cx, "ArgumentCount"),
  getpid: ({ cx }) => callRuntime(cx, "GetPID"),
};
