/**
 * Keeps a `tile` clause only where tiling is safe. Tiling reorders a nest's iterations, so it needs the same proof as
 * running them in parallel.
 *
 *     acc.loop auto tile(8, 8) { a[i][j] = b[i][j] }        ->      acc.loop independent tile(8, 8) { ... }
 *     acc.loop auto tile(8, 8) { a[i][j] = a[i-1][j+1] }    ->      acc.loop auto collapse(1) { ... }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import { deviceTypeOption } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { Levels } from "./levels.ts";
import { Verdicts } from "./verdicts.ts";

export const proveTiles = definePass("acc-prove-tiles", {
  summary:
    "Removes the `tile` clause of each loop whose iterations must stay in order, and marks the others `independent`.",
  description: `It runs after \`acc-implicit-data\` and before \`acc-loop-tiling\`, which tiles whatever has the clause. A loop that keeps
the clause is given the \`private\` and \`reduction\` clauses that \`acc-loop-schedule\` would give it.`,
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const device = options["device-type"];
    const tiled = module
      .collect(acc.LoopOp)
      .filter(({ fields }) => acc.perDevice.tile.readFor(fields, device).length > 0);
    if (tiled.length === 0) return;
    const levels = new Levels(device, symbolsOf(module));
    const verdicts = new Verdicts(module, levels, diagnostics);
    for (const loop of tiled.reverse()) {
      const { obstacle } = verdicts.judge(loop, loop.fields.step.length);
      if (obstacle === undefined) {
        loop.set({ independent: ["none"], auto_: undefined, seq: undefined });
        continue;
      }
      // Its outermost level may still be parallel.
      const collapsed = { collapse: [Math.max(levels.collapsedOf(loop), 1)], collapseDeviceType: ["none" as const] };
      loop.set({ ...acc.perDevice.tile.write([]), ...collapsed });
      const message = `not tiled, since ${obstacle || "it runs in order"}`;
      diagnostics.report({ rule: "loop-tiling", severity: "remark", span: spanOf(loop), message });
    }
  },
});
