/** `acclower remarks` reports the data movement, private variables, reductions and loop schedules of each line. */
import { Option, type Command } from "commander";
import { formatJson } from "../../check/formats/json.ts";
import { inOrder, type CheckedFile } from "../../driver/check.ts";
import { applyPolicy } from "../../check/policy.ts";
import type { Device } from "../../openacc/devices.ts";
import { defaultDeviceType } from "../../openacc/devices.ts";
import { renderDiagnostic } from "../../source/render.ts";
import type { ResolvedDiagnostic } from "../../source/resolved.ts";
import { runJobs } from "../jobs/run.ts";
import { print, printDiagnostics } from "../output.ts";
import { policyOf, withPolicy } from "../policy-options.ts";
import { deviceTypeOption, ProgramCommand } from "../program-command.ts";

interface Options {
  readonly format: "text" | "json";
  readonly deviceType: Device;
}

/** Renders a remark on one line, without a source excerpt. */
function briefly(remark: ResolvedDiagnostic): string {
  return renderDiagnostic({ ...remark, site: remark.site && { ...remark.site, lineText: "" }, trail: [] });
}

export function command(): Command {
  const remarks = new ProgramCommand("remarks").withPaths();
  return withPolicy(remarks)
    .description("say by line what is copied, what is private, and how loops are scheduled")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]).default("text"))
    .addOption(deviceTypeOption("the device to decide for").default(defaultDeviceType))
    .addHelpText("after", "\nExample:\n  acclower remarks jacobi.f90 --device-type multicore")
    .action(async (paths: string[], { format, deviceType: device }: Options) => {
      const policy = policyOf(remarks);
      const files: CheckedFile[] = [];
      await runJobs(await remarks.programInputs(paths), "remarks", { device, policy }, ({ diagnostics }, input) =>
        files.push({ input, diagnostics }),
      );
      const all = inOrder(
        files.flatMap(({ diagnostics }) => diagnostics),
        files,
      );
      const found = all.filter(({ severity }) => severity === "remark");
      printDiagnostics(applyPolicy(all, policy).filter(({ severity }) => severity === "error"));
      print(format === "json" ? formatJson(found) : found.map(briefly).join(""));
    });
}
