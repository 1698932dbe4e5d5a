/** Maps device code onto a GPU: gangs to blocks, workers to warps and vector lanes to threads. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType } from "../../../dialects/acc/index.ts";
import { kernelHostOf } from "../../../hosts/index.ts";
import { symbolsOf } from "../../../ir/module.ts";
import { deviceTypeOption } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { lowerAtomics } from "../device/atomics.ts";
import { deviceRoutines } from "../dimensions.ts";
import { Runtime } from "../runtime.ts";
import { Levels } from "../schedule/levels.ts";
import { chooseLaunchSizes } from "./launch.ts";
import { ThreadMapper } from "./modes.ts";
import { SharedMemory } from "./shared-memory.ts";
import { useWideCounters } from "./wide-counters.ts";

export const cgToGpu = definePass("acc-cg-to-gpu", {
  summary:
    "Maps the loops, reductions, atomics and private storage of device code onto a GPU's blocks, warps and threads.",
  description: `Outside a loop that is spread over them, a gang's threads all run the same code, and one of them makes its stores and
calls. It also chooses the launch sizes that the program leaves open. [The devices' page](../devices.md) gives the rules.`,
  options: { "device-type": { ...deviceTypeOption, initial: "nvidia" } },
  run(module, { options, diagnostics }) {
    const tools = {
      host: kernelHostOf(module),
      runtime: new Runtime(module),
      levels: new Levels(options["device-type"] as DeviceType, symbolsOf(module)),
      diagnostics,
    };
    const shared = new SharedMemory(module, tools);
    for (const code of [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)]) {
      const gathers = code.is(acc.ComputeRegionOp) && chooseLaunchSizes(code, tools);
      new ThreadMapper(code, tools, gathers).run();
      useWideCounters(code);
      shared.place(code);
      lowerAtomics(code, tools.host, tools.runtime, true);
    }
  },
});
