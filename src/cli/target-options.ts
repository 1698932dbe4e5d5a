/** The options that choose a device. */
import { Option, type Command } from "commander";
import { devices, type Target } from "../driver/target.ts";

export function withTarget<C extends Command>(command: C): C {
  const types = ["host", "multicore", "nvidia", "radeon"];
  return command
    .addOption(
      new Option("--device <name>", "where compute constructs run").choices(Object.keys(devices)).default("emulator"),
    )
    .addOption(
      new Option("--device-type <type>", "the device_type clauses to follow, if not the device's own").choices(types),
    );
}

export function targetOf(command: Command): Target {
  const { device, deviceType } = command.opts<Pick<Target, "device"> & Partial<Target>>();
  return { device, deviceType: deviceType ?? devices[device] };
}
