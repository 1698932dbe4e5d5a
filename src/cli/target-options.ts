/** The options that choose a device. */
import { InvalidArgumentError, Option, type Command } from "commander";
import type { Target } from "../driver/target.ts";
import { devices } from "../openacc/devices.ts";
import { defaultDevice, gpuTarget, targetDevices } from "../passes/lowering/targets.ts";

function gpuArch(name: string): string {
  if (/^sm_(?:7[05]|8\d|9\d|1\d\d)[af]?$/.test(name)) return name;
  throw new InvalidArgumentError("It must be sm_70 or later, such as sm_90.");
}

export function withTarget<C extends Command>(command: C): C {
  return command
    .addOption(
      new Option("--device <name>", "where compute constructs run")
        .choices(Object.keys(targetDevices))
        .default(defaultDevice)
        .env("ACCLOWER_DEVICE"),
    )
    .addOption(
      new Option("--device-type <type>", "the device_type clauses to follow, if not the device's own").choices(devices),
    )
    .addOption(
      new Option("--gpu-arch <sm_NN>", "the oldest NVIDIA GPU to build for")
        .default(gpuTarget.oldestArch)
        .argParser(gpuArch),
    );
}

export function targetOf(command: Command): Target {
  const { device, deviceType } = command.opts<Pick<Target, "device"> & Partial<Target>>();
  return { device, deviceType: deviceType ?? targetDevices[device].deviceType };
}

/** Returns the parts of the target that the command line states. */
export function askedTarget(command: Command): Partial<Target> {
  const { device, deviceType } = command.opts<Partial<Target>>();
  return { device: command.getOptionValueSource("device") === "default" ? undefined : device, deviceType };
}
