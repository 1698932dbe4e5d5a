/**
 * Lowers data directives to runtime calls.
 *
 *     %d = acc.copyin varPtr(%a)                  __tgt_target_data_begin_mapper(<%a, its size, "to" and "from">)
 *     acc.data dataOperands(%d) { <body> }   ->   <body>
 *     acc.copyout accPtr(%d) to varPtr(%a)        __tgt_target_data_end_mapper(<the same>)
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType } from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { memoryOf, type Builders } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { operandNamed } from "../../../ir/fields.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { typeText } from "../../../ir/print/entities.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { deviceTypeOption } from "../../analysis/device-code.ts";
import { dataEntriesOf } from "../../analysis/visible-clauses.ts";
import { definePass } from "../../pass.ts";
import { inlineRegion } from "../../rewrite.ts";
import { ASYNC_SYNC, CURRENT_DEVICE, HOST_DEVICE } from "../abi.ts";
import { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { constructOf, ORIGIN } from "./constructs.ts";
import { conditionally, emitWaits, isDeviceDirective, lowerExecutable, queueOf } from "./executable.ts";
import { isMapped } from "./map-types.ts";
import { MapperCall, type Phase } from "./mapper-call.ts";

/**
 * The call that each directive starts with. A directive with a region also ends with a call, unless it is `host_data`.
 */
const firstPhases = new Map<unknown, Phase>([
  [acc.EnterDataOp, "begin"],
  [acc.ExitDataOp, "end"],
  [acc.UpdateOp, "update"],
  [acc.DeclareEnterOp, "begin"],
  [acc.DeclareExitOp, "end"],
  [acc.DataOp, "begin"],
  [acc.DeclareOp, "begin"],
  [acc.HostDataOp, "begin"],
  [acc.KernelEnvironmentOp, "begin"],
  [acc.ParallelOp, "begin"],
  [acc.KernelsOp, "begin"],
  [acc.SerialOp, "begin"],
]);

function isConverted(op: Operation): boolean {
  const isOperand = acc.isEntryOp(op) || acc.isExitOp(op) || op.is(acc.BoundsOp);
  return isOperand || firstPhases.has(op.definition) || op.is(acc.WaitOp) || isDeviceDirective(op);
}

export const convertToLlvm = definePass("convert-openacc-to-llvm", {
  summary: "Turns data directives, `wait`, `init`, `shutdown` and `set` into calls of the runtime.",
  description: `Data ops become \`__tgt_target_data_begin_mapper\`, \`end_mapper\` and \`update_mapper\` calls, with the bounds and
element sizes honoured; [the runtime's page](../runtime.md) gives the map types. A compute construct keeps its region and loses its
data operands. The calls are in the LLVM dialect, and the arithmetic and conditions around them in \`arith\` and \`scf\`.`,
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const ops: Operation[] = [];
    module.walkDialect("acc", (op) => {
      if (isConverted(op)) ops.push(op);
    });
    const converter = new Converter(new Runtime(module), options["device-type"], diagnostics);
    for (const op of ops) if (op.block) converter.convert(op);
    for (const op of ops.reverse()) if (op.block) eraseIfDone(op);
  },
});

/** Erases a data op that lowering no longer needs. An entry op that no construct uses is replaced by its variable. */
function eraseIfDone(op: Operation): void {
  const isHeld = (entry: Operation): boolean =>
    entry.result.uses.some(
      ({ owner, field }) =>
        (acc.isComputeOp(owner) || owner.is(acc.LoopOp) || firstPhases.has(owner.definition)) &&
        field.endsWith("Operands"),
    );
  if (acc.isExitOp(op)) op.erase();
  else if (acc.isEntryOp(op) && !isHeld(op)) op.replaceWith([op.fields.var]);
  else if (op.is(acc.BoundsOp) && !op.result.firstUse) op.erase();
}

class Converter {
  constructor(
    private readonly runtime: Runtime,
    private readonly device: DeviceType,
    private readonly diagnostics: Diagnostics,
  ) {}

  convert(op: Operation): void {
    this.runtime.construct = constructOf(op);
    if (op.is(acc.WaitOp) || isDeviceDirective(op)) return lowerExecutable(op, this.runtime, this.device);
    const firstPhase = firstPhases.get(op.definition);
    if (!firstPhase) return;
    const entries = dataEntriesOf(op).filter(isMapped);
    if (!entries.every((entry) => this.isLowerable(entry))) return;
    const at: Builders = { builder: Builder.before(op), stack: stackOf(op) };
    const isCompute = op.attributes?.has(ORIGIN) === true;
    if (isCompute) this.runtime.call(at.builder, "__acc_begin_construct", [queueOf(op, this.device) ?? ASYNC_SYNC]);
    if (isCompute) this.runtime.call(Builder.after(op), "__acc_end_construct", []);
    const call = entries.length > 0 ? new MapperCall(at, this.runtime, entries, op) : undefined;
    const condition = operandNamed(op, "ifCond");
    const queue = queueOf(op, this.device);

    // If code needs addresses whatever the condition, the call is always made, and returns the host's addresses when
    // the condition is false.
    const always = condition !== undefined && call?.givesAddresses === true;
    const target = always ? new Integers(at.builder).select(condition, CURRENT_DEVICE, HOST_DEVICE) : undefined;
    const perform = (builder: Builder, phase: Phase, waits: boolean): void => {
      conditionally(builder, always || (!call && !waits) ? undefined : condition, () => {
        if (waits) emitWaits(builder, this.runtime, op, this.device);
        call?.emit(builder, phase, queue, target);
      });
    };
    perform(at.builder, firstPhase, true);
    call?.takeAddresses(at);

    if (op.is(acc.DeclareEnterOp)) {
      for (const exit of op.result.users) {
        perform(Builder.before(exit), "end", false);
        exit.erase();
      }
    }
    if (op.regions.length === 0) return op.erase();
    if (!op.is(acc.HostDataOp)) perform(Builder.after(op), "end", false);
    if (acc.isComputeOp(op)) op.untyped.set({ dataClauseOperands: [] });
    else inlineRegion(op);
  }

  private isLowerable(entry: acc.EntryOp): boolean {
    const { var: variable, bounds } = entry.fields;
    const fault = !memoryOf(variable)
      ? `a data operand of type ${typeText(variable.type)}`
      : bounds.some(({ definingOp }) => !definingOp?.is(acc.BoundsOp)) && "a bound that no 'acc.bounds' gives directly";
    if (fault) this.diagnostics.unsupported(spanOf(entry), fault);
    return !fault;
  }
}
