/** The directives that stand alone among statements. */
import * as acc from "../../dialects/acc/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { DirectiveName } from "../directives.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { emitExits, inExitOrder, resultsOf } from "./data.ts";

type Emit = <E>(clauses: ClauseEmitter<E>) => void;

interface OneQueue {
  ifCond?: Value;
  async: boolean;
  asyncOperand?: Value;
  wait: boolean;
  waitDevnum?: Value;
  waitOperands: Value[];
}

/** `if`, `async` and `wait`, for an op that knows nothing of `device_type`. */
function oneQueue<E>(clauses: ClauseEmitter<E>): { fields: OneQueue; async: acc.Group[] } {
  const ifCond = clauses.condition("if");
  const async = clauses.groups("async");
  const waits = clauses.groups("wait");
  const fields = {
    ifCond,
    async: async[0]?.values.length === 0,
    asyncOperand: async[0]?.values[0],
    wait: waits[0]?.values.length === 0,
    waitDevnum: waits.find(({ devnum }) => devnum)?.values[0],
    waitOperands: waits.flatMap(({ values, devnum }) => values.slice(devnum ? 1 : 0)),
  };
  return { fields, async };
}

function connection(definition: typeof acc.InitOp | typeof acc.ShutdownOp): Emit {
  return (clauses) => {
    const fields = { ifCond: clauses.condition("if"), deviceNum: clauses.integer("device_num") };
    clauses.here.create(definition as typeof acc.InitOp, { ...fields, device_types: clauses.devices("device_type") });
  };
}

export const executables: Readonly<Partial<Record<DirectiveName, Emit>>> = {
  "enter data"(clauses) {
    const { fields, async } = oneQueue(clauses);
    const dataClauseOperands = resultsOf(clauses.entries({ async, unstructured: true }));
    if (dataClauseOperands.length > 0) clauses.here.create(acc.EnterDataOp, { ...fields, dataClauseOperands });
  },

  "exit data"(clauses) {
    const { fields, async } = oneQueue(clauses);
    const data = inExitOrder(clauses.entries({ async, unstructured: true, exiting: true }));
    if (data.length === 0) return;
    clauses.here.create(acc.ExitDataOp, {
      ...fields,
      dataClauseOperands: resultsOf(data),
      finalize: clauses.has("finalize"),
    });
    emitExits(clauses.builder, data);
  },

  update(clauses) {
    const ifCond = clauses.condition("if");
    const async = clauses.groups("async");
    const queues = { ...acc.perDevice.async.write(async), ...clauses.perDevice("wait") };
    const data = clauses.entries({ async, unstructured: true });
    if (data.length === 0) return;
    const ifPresent = clauses.has("if_present");
    clauses.here.create(acc.UpdateOp, { ...queues, ifCond, ifPresent, dataClauseOperands: resultsOf(data) });
    emitExits(clauses.builder, data);
  },

  wait(clauses) {
    const { wait, ...fields } = oneQueue(clauses).fields;
    clauses.here.create(acc.WaitOp, fields);
  },

  init: connection(acc.InitOp),
  shutdown: connection(acc.ShutdownOp),

  set(clauses) {
    const fields = {
      ifCond: clauses.condition("if"),
      defaultAsync: clauses.integer("default_async"),
      deviceNum: clauses.integer("device_num"),
      device_type: clauses.devices("device_type")?.[0],
    };
    clauses.here.create(acc.SetOp, fields);
  },

  cache(clauses) {
    clauses.entries({ unstructured: true });
  },
};
