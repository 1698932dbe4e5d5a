/**
 * Keeps the effect of the directives that choose a device, in a program that offloads nothing.
 *
 *     acc.init device_num(%n)      ->      __acc_init(<the site>, <the device type>, %n)
 */
import { definePass } from "../../pass.ts";
import { isDeviceDirective, lowerExecutable } from "../data/executable.ts";
import { Runtime } from "../runtime.ts";

export const deviceDirectivesToLlvm = definePass("acc-device-directives-to-llvm", {
  summary: "Turns `init`, `shutdown` and `set` into calls of the runtime, and leaves all other directives.",
  run(module) {
    const runtime = new Runtime(module);
    module.walk((op) => {
      if (isDeviceDirective(op)) lowerExecutable(op, runtime, "host");
    });
  },
});
