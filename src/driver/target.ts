/** What a program is built for. */
import type { Device } from "../openacc/devices.ts";

/** For each device, the `device_type` whose clauses it follows unless told otherwise. */
export const devices = { host: "host", multicore: "multicore", emulator: "nvidia", nvidia: "nvidia" } as const;

export interface Target {
  readonly device: keyof typeof devices;
  readonly deviceType: Device;
}

/** The device types for which routines must have device code. */
export function offloadedTypes({ device, deviceType }: { device: string; deviceType: Device }): Device[] {
  return device === "host" || device === "multicore" ? [] : [deviceType];
}

/** The oldest that CUDA 13 supports. The driver compiles its PTX for any later GPU. */
export const DEFAULT_GPU_ARCH = "sm_75";
