/** The directives that stand alone among statements. */
import * as acc from "../../dialects/acc/index.ts";
import type { InitialOf, OpDefinition } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import type { DirectiveWith } from "../directives.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { inExitOrder, resultsOf, type EntryOptions } from "./data.ts";
import type { Evaluated } from "./evaluated.ts";

export type Emit = <E>(clauses: ClauseEmitter<E>) => void;

interface Queues {
  readonly if: Value | undefined;
  readonly async: readonly acc.Group[];
  readonly wait: readonly acc.Group[];
}

interface OneQueue {
  ifCond?: Value;
  async: boolean;
  asyncOperand?: Value;
  waitDevnum?: Value;
  waitOperands: Value[];
}

/** `options` are those of the directive's entry ops. */
function queuesOf<E>(clauses: ClauseEmitter<E>, options: EntryOptions = { unstructured: true }): Queues {
  clauses.evaluateAhead("construct", options);
  return { if: clauses.guardingCondition(), async: clauses.groups("async"), wait: clauses.groups("wait") };
}

/** `if`, `async` and `wait`, for an op that knows nothing of `device_type`, and that waits for the queues of one device. */
function oneQueue({ if: ifCond, async }: Queues, waits: readonly acc.Group[]): OneQueue {
  return {
    ifCond,
    async: async[0]?.values.length === 0,
    asyncOperand: async[0]?.values[0],
    waitDevnum: waits.find(({ devnum }) => devnum)?.values[0],
    waitOperands: waits.flatMap(({ values, devnum }) => values.slice(devnum ? 1 : 0)),
  };
}

/**
 * Emits an `acc.wait` for each `wait` clause that the directive's op cannot hold, and returns the fields of that op.
 */
function waitAhead<E>(clauses: ClauseEmitter<E>, queues: Queues, hasOp: boolean): OneQueue & { wait: boolean } {
  const fits = hasOp && (queues.wait.length === 1 || !queues.wait.some(({ devnum }) => devnum));
  for (const each of fits ? [] : queues.wait) clauses.here.create(acc.WaitOp, oneQueue(queues, [each]));
  const own = fits ? queues.wait : [];
  return { ...oneQueue(queues, own), wait: own[0]?.values.length === 0 };
}

function connection(definition: OpDefinition<unknown, InitialOf<typeof acc.InitOp>>): Emit {
  return (clauses) => {
    clauses.evaluateAhead("construct");
    const given = {
      if: clauses.guardingCondition(),
      device_num: clauses.integer("device_num"),
      device_type: clauses.devices("device_type"),
    } satisfies Evaluated<"init" | "shutdown">;
    const fields = { ifCond: given.if, deviceNum: given.device_num, device_types: given.device_type };
    clauses.here.create(definition, fields);
  };
}

/** `declare` also has an effect where its scope ends. */
type Executable = Exclude<DirectiveWith<{ appliesTo: "nothing" }>, "declare">;

/** Named constants, and what cannot be written, give no operand. An op needs one, but the directive still waits. */
export const executables: Readonly<Record<Executable, Emit>> = {
  "enter data"(clauses) {
    const queues = queuesOf(clauses);
    const data = clauses.entries({ async: queues.async, unstructured: true });
    const given = { ...queues, data } satisfies Evaluated<"enter data">;
    const fields = waitAhead(clauses, given, data.length > 0);
    if (data.length > 0) clauses.here.create(acc.EnterDataOp, { ...fields, dataClauseOperands: resultsOf(data) });
  },

  "exit data"(clauses) {
    const options = { unstructured: true, exiting: true };
    const queues = queuesOf(clauses, options);
    const entries = clauses.entries({ ...options, async: queues.async });
    const data = clauses.source.clang ? entries : inExitOrder(entries);
    const given = { ...queues, data, finalize: clauses.has("finalize") } satisfies Evaluated<"exit data">;
    const fields = waitAhead(clauses, given, data.length > 0);
    if (data.length === 0) return;
    clauses.here.create(acc.ExitDataOp, { ...fields, dataClauseOperands: resultsOf(data), finalize: given.finalize });
    clauses.emitExits(data);
  },

  update(clauses) {
    const queues = queuesOf(clauses);
    const data = clauses.entries({ async: queues.async, unstructured: true });
    const given = { ...queues, data, if_present: clauses.has("if_present") } satisfies Evaluated<"update">;
    const fields = {
      ...acc.perDevice.async.write(given.async),
      ...(given.wait.length > 0 ? acc.perDevice.wait.write(given.wait) : undefined),
      ifCond: given.if,
    };
    if (data.length > 0) {
      clauses.here.create(acc.UpdateOp, {
        ...fields,
        ifPresent: given.if_present,
        dataClauseOperands: resultsOf(data),
      });
      clauses.emitExits(data);
    } else if (given.wait.length > 0) {
      const empty = clauses.here.create(acc.DataOp, { ...fields, defaultAttr: "none" });
      clauses.fillRegion(empty.regions[0], [], "terminator", () => {});
    }
  },

  wait(clauses) {
    const given = queuesOf(clauses) satisfies Evaluated<"wait">;
    clauses.here.create(acc.WaitOp, oneQueue(given, given.wait));
  },

  init: connection(acc.InitOp),
  shutdown: connection(acc.ShutdownOp),

  set(clauses) {
    clauses.evaluateAhead("construct");
    const given = {
      if: clauses.guardingCondition(),
      default_async: clauses.integer("default_async"),
      device_num: clauses.integer("device_num"),
      device_type: clauses.devices("device_type")?.[0],
    } satisfies Evaluated<"set">;
    const { if: ifCond, default_async: defaultAsync, device_num: deviceNum, device_type } = given;
    clauses.here.create(acc.SetOp, { ifCond, defaultAsync, deviceNum, device_type });
  },

  cache: (clauses) => ({ data: clauses.entries({ unstructured: true }) }) satisfies Evaluated<"cache">,
};
