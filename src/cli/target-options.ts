/** The options that choose a device. */
import { InvalidArgumentError, Option, type Command } from "commander";
import { DEFAULT_GPU_ARCH, type Target } from "../driver/target.ts";
import { targetDevices } from "../passes/lowering/targets.ts";

function gpuArch(name: string): string {
  if (/^sm_(?:7[05]|8\d|9\d|1\d\d)[af]?$/.test(name)) return name;
  throw new InvalidArgumentError("It must be sm_70 or later, such as sm_90.");
}

export function withTarget<C extends Command>(command: C): C {
  const types = ["host", "multicore", "nvidia", "radeon"];
  return command
    .addOption(
      new Option("--device <name>", "where compute constructs run")
        .choices(Object.keys(targetDevices))
        .default("emulator")
        .env("ACCLOWER_DEVICE"),
    )
    .addOption(
      new Option("--device-type <type>", "the device_type clauses to follow, if not the device's own").choices(types),
    )
    .addOption(
      new Option("--gpu-arch <sm_NN>", "the oldest NVIDIA GPU to build for")
        .default(DEFAULT_GPU_ARCH)
        .argParser(gpuArch),
    );
}

export function targetOf(command: Command): Target {
  const { device, deviceType } = command.opts<Pick<Target, "device"> & Partial<Target>>();
  return { device, deviceType: deviceType ?? targetDevices[device].deviceType };
}

/** As much of the target as the command line gives. */
export function askedTarget(command: Command): Partial<Target> {
  const { device, deviceType } = command.opts<Partial<Target>>();
  return { device: command.getOptionValueSource("device") === "default" ? undefined : device, deviceType };
}
