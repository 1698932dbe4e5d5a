// Runs many small modules through `opt` and through LLVM's tools, each in one call.
import { optimize, type OptOptions } from "../../src/driver/opt.ts";
import { passes } from "../../src/passes/index.ts";
import { parsePassFlag } from "../../src/passes/pipeline.ts";
import { SourceFile } from "../../src/source/text.ts";
import { llvm } from "../support/llvm.ts";

export function opt(text: string, flags: string[] = [], options: Partial<OptOptions> = {}) {
  const steps = flags.map((flag) => parsePassFlag(flag, passes));
  const { output, diagnostics } = optimize(new SourceFile("input.mlir", text), { steps, ...options });
  return { output, errors: diagnostics.map(({ message }) => message), diagnostics };
}

const MARKER = "// -----\n";

/** What the tool prints for each module: nothing for one that it rejects. */
export function stockOpt(modules: string[], args: string[] = [], tool = "mlir-opt") {
  const input = modules.map((module) => `${module}\n`).join(MARKER);
  const { status, stdout, stderr } = llvm(tool, ["--split-input-file", "--mlir-disable-threading", ...args], { input });
  const outputs = stdout.split(MARKER);
  if ((status !== 0 && status !== 1) || outputs.length !== modules.length) throw new Error(`${tool} failed: ${stderr}`);
  return outputs;
}
