/** The devices that a program can be built for. All that differs between them is a field here. */
import type { Device } from "../../openacc/devices.ts";
import type { PassOption } from "../pass.ts";

export interface TargetDevice {
  /** The device's name for `--device`. */
  readonly name: DeviceName;
  /** The runtime's number for the device; see `runtime/abi.h`. */
  readonly code: number;
  /** The `device_type` whose clauses it follows unless told otherwise. */
  readonly deviceType: Device;
  /** What runs its kernels. With `none` there are no kernels, and constructs become plain code. */
  readonly processor: "none" | "cpu" | "gpu";
  /** Whether its code works on the host's variables, so that nothing is copied or attached. */
  readonly sharesMemory: boolean;
  /** Whether its code may call any function of the host's, and throw exceptions. */
  readonly callsHostCode: boolean;
  /** Whether its code could reach all of the host's memory, the stack included, as `-funified-memory` asks. */
  readonly reachesHostStack: boolean;
  /** Whether `-fsanitize=openacc` can check its code. */
  readonly canSanitize: boolean;
  /** How `acc-cg-to-cpu` treats its code. */
  readonly cpuMapping?: "multicore" | "emulator";
}

export type DeviceName = "host" | "multicore" | "emulator" | "nvidia";

const onHost = { sharesMemory: true, callsHostCode: true, reachesHostStack: true, canSanitize: false };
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
  emulator: {
    name: "emulator",
    code: 2,
    deviceType: "nvidia",
    processor: "cpu",
    cpuMapping: "emulator",
    ...apart,
    reachesHostStack: true,
    canSanitize: true,
  },
  nvidia: {
    name: "nvidia",
    code: 3,
    deviceType: "nvidia",
    processor: "gpu",
    ...apart,
    reachesHostStack: false,
    canSanitize: false,
  },
};

/** What LLVM needs to know of a GPU. */
export interface GpuTarget {
  readonly triple: string;
  readonly dataLayout: string;
  /** The default architecture. The driver compiles its code for any later one. */
  readonly oldestArch: string;
  /** The greatest size of a launch's arguments. */
  readonly mostArgumentBytes: number;
}

/** The target of the devices whose processor is a GPU. */
export const gpuTarget: GpuTarget = {
  triple: "nvptx64-nvidia-cuda",
  dataLayout: "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
  // CUDA 13 supports no older architecture.
  oldestArch: "sm_75",
  mostArgumentBytes: 32760,
};

export function deviceWithCode(code: number): TargetDevice | undefined {
  return Object.values(targetDevices).find((device) => device.code === code);
}

export const defaultDevice = "emulator";

export const deviceOption: PassOption<DeviceName> = {
  summary: "the device that the module is lowered for",
  initial: defaultDevice,
  choices: Object.values(targetDevices).map(({ name }) => name),
};

/** The device that stands in for each `device_type` when only the passes' decisions are wanted, and no program. */
export const standIns: Readonly<Record<Device, DeviceName>> = {
  host: "multicore",
  multicore: "multicore",
  nvidia: "emulator",
  radeon: "emulator",
};

/** Returns the device whose decisions are shown for a `device_type`: the GPU, if we have one of that type. */
export function decidingDevice(type: Device): TargetDevice {
  const gpu = Object.values(targetDevices).find(
    ({ deviceType, processor }) => deviceType === type && processor === "gpu",
  );
  return gpu ?? targetDevices[standIns[type]];
}
