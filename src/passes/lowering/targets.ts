/** The devices that a program can be built for. All that differs between them is a field here. */
import type { Device } from "../../openacc/devices.ts";

export interface TargetDevice {
  /** What `--device` calls it. */
  readonly name: DeviceName;
  /** What the runtime calls it: see `runtime/abi.h`. */
  readonly code: number;
  /** The `device_type` whose clauses it follows unless told otherwise. */
  readonly deviceType: Device;
  /** What runs its kernels. With `none` there are no kernels, and constructs become plain code. */
  readonly processor: "none" | "cpu" | "gpu";
  /** Whether its code works on the host's variables, so that nothing is copied or attached. */
  readonly sharesMemory: boolean;
  /** Whether its code may call any function of the host's, and throw exceptions. */
  readonly callsHostCode: boolean;
  /** How `acc-cg-to-cpu` treats its code. */
  readonly cpuMapping?: "multicore" | "emulator";
}

export type DeviceName = "host" | "multicore" | "emulator" | "nvidia";

const onHost = { sharesMemory: true, callsHostCode: true };
const apart = { sharesMemory: false, callsHostCode: false };

export const targetDevices: Readonly<Record<DeviceName, TargetDevice>> = {
  host: { name: "host", code: 0, deviceType: "host", processor: "none", ...onHost },
  multicore: {
    name: "multicore",
    code: 1,
    deviceType: "multicore",
    processor: "cpu",
    cpuMapping: "multicore",
    ...onHost,
  },
  emulator: { name: "emulator", code: 2, deviceType: "nvidia", processor: "cpu", cpuMapping: "emulator", ...apart },
  nvidia: { name: "nvidia", code: 3, deviceType: "nvidia", processor: "gpu", ...apart },
};

export const deviceOption = {
  summary: "the device that the module is lowered for",
  initial: "emulator",
  choices: Object.keys(targetDevices),
};

/** The device that stands for each `device_type`, where decisions are wanted and no program. */
export const standIns: Readonly<Record<Device, DeviceName>> = {
  host: "multicore",
  multicore: "multicore",
  nvidia: "emulator",
  radeon: "emulator",
};
