/** What a program is built for. */
import type { Device } from "../openacc/devices.ts";
import { targetDevices, type DeviceName } from "../passes/lowering/targets.ts";

export interface Target {
  readonly device: DeviceName;
  readonly deviceType: Device;
}

/** The device types for which routines must have device code. */
export function offloadedTypes({ device, deviceType }: Target): Device[] {
  return targetDevices[device].callsHostCode ? [] : [deviceType];
}

/** Whether all memory can be shared. A GPU cannot reach the host's stack, and the sanitizer exists to compare two copies. */
export function canUnifyMemory(device: Target["device"], sanitizes = false): boolean {
  return targetDevices[device].reachesHostStack && !sanitizes;
}
