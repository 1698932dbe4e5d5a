/** What a program is built for. */
import type { Device } from "../openacc/devices.ts";
import { targetDevices, type DeviceName } from "../passes/lowering/targets.ts";
import { programSettings, type ProgramSetting, type ProgramSettings } from "../source/options.ts";

export interface Target {
  readonly device: DeviceName;
  readonly deviceType: Device;
}

/** The device types for which routines must have device code. */
export function offloadedTypes({ device, deviceType }: Target): Device[] {
  return targetDevices[device].callsHostCode ? [] : [deviceType];
}

/** The facts about a build that decide which settings are possible. */
export interface Execution {
  readonly device: DeviceName;
  readonly sanitizes?: boolean;
}

/**
 * The settings that hold, of those that the flags ask for. Memory is not unified on a GPU, which cannot reach the host's stack, nor
 * under the sanitizer, which exists to compare two copies.
 */
export function settingsOn(asked: ProgramSettings, execution?: Execution): Set<ProgramSetting> {
  const settings = new Set(programSettings.filter((name) => asked[name]));
  if (execution && (!targetDevices[execution.device].reachesHostStack || execution.sanitizes))
    settings.delete("unifiesMemory");
  return settings;
}
