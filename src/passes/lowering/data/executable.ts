/** Lowers the directives that move no data, and the `if`, `async` and `wait` clauses of those that do. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType } from "../../../dialects/acc/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { operandNamed, operandsNamed } from "../../../ir/fields.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ASYNC_NO_VALUE, ASYNC_SYNC, CURRENT_DEVICE, deviceTypeCodes } from "../abi.ts";
import type { Runtime } from "../runtime.ts";

export function conditionally(builder: Builder, condition: Value | undefined, emit: () => void): void {
  if (condition) scf.buildIf(builder, condition, emit);
  else emit();
}

/** Whether an op has a single `async` and a single `wait` for all device types. */
function hasOneQueue(op: Operation): boolean {
  return op.is(acc.EnterDataOp) || op.is(acc.ExitDataOp) || op.is(acc.WaitOp);
}

/** Returns the queue of a directive's `async` clause, if it has one on this device. */
export function queueOf(op: Operation, device: DeviceType): Term | undefined {
  if (hasOneQueue(op)) return op.fields.async ? ASYNC_NO_VALUE : operandNamed(op, "asyncOperand");
  const [group] = acc.perDevice.async.readFor(op.fields, device);
  return group && (group.values[0] ?? ASYNC_NO_VALUE);
}

function waitsOf(op: Operation, device: DeviceType): acc.Group[] {
  if (!hasOneQueue(op)) return acc.perDevice.wait.readFor(op.fields, device);
  const queues = operandsNamed(op, "waitOperands");
  const number = operandNamed(op, "waitDevnum");
  if (queues.length === 0 && !op.fields.wait && !op.is(acc.WaitOp)) return [];
  return [{ device, devnum: number !== undefined, values: number ? [number, ...queues] : queues }];
}

export function emitWaits(builder: Builder, runtime: Runtime, op: Operation, device: DeviceType): void {
  const waiter = queueOf(op, device) ?? ASYNC_SYNC;
  for (const { values, devnum } of waitsOf(op, device)) {
    const queues = values.slice(devnum ? 1 : 0);
    if (queues.length === 0) runtime.call(builder, "__acc_wait_all", [waiter]);
    const number = devnum ? values[0] : CURRENT_DEVICE;
    for (const [at, queue] of queues.entries())
      runtime.call(builder, at === 0 ? "__acc_wait" : "__acc_wait_further", [queue, waiter, number]);
  }
}

export function isDeviceDirective(op: Operation): boolean {
  return op.is(acc.InitOp) || op.is(acc.ShutdownOp) || op.is(acc.SetOp);
}

/** Lowers `wait`, `init`, `shutdown` or `set` to runtime calls. */
export function lowerExecutable(op: Operation, runtime: Runtime, device: DeviceType): void {
  const builder = Builder.before(op);
  conditionally(builder, operandNamed(op, "ifCond"), () => {
    if (op.is(acc.InitOp) || op.is(acc.ShutdownOp)) {
      for (const type of op.fields.device_types ?? ["none"]) {
        const name = op.is(acc.InitOp) ? "__acc_init" : "__acc_shutdown";
        runtime.call(builder, name, [deviceTypeCodes[type], op.fields.deviceNum ?? CURRENT_DEVICE]);
      }
    } else if (op.is(acc.SetOp)) {
      const { device_type, deviceNum, defaultAsync } = op.fields;
      const chosen = [deviceTypeCodes[device_type ?? "none"], deviceNum ?? CURRENT_DEVICE];
      if (device_type || deviceNum) runtime.call(builder, "__acc_set_device", chosen);
      if (defaultAsync) runtime.call(builder, "__acc_set_default_async", [defaultAsync]);
    } else {
      emitWaits(builder, runtime, op, device);
    }
  });
  op.erase();
}
