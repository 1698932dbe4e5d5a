// For generated acc ops, mlir-opt and we must accept the same ones, and a trip through us must change nothing.
import fc from "fast-check";
import { expect, test } from "vitest";
import { registry } from "../../src/dialects/index.ts";
import { llvmTest } from "../support/llvm.ts";
import { accModules } from "./acc-generator.ts";
import { opt, stockOpt } from "./support.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 2025);
const modules = accModules.flatMap((kind, position) => fc.sample(kind, { seed: seed + position, numRuns: 25 }));
const valid = modules.filter((module) => opt(module).errors.length === 0);
const GENERIC = "--mlir-print-op-generic";

test("the valid samples hold every acc op of LLVM 22", () => {
  const newer = ["privatize", "private_local", "unwrap_private", "compute_region", "par_width"];
  const used = new Set(valid.join().match(/acc\.[\w.]+/g));
  const missing = [...registry.ops.keys()].filter((name) => name.startsWith("acc.") && !used.has(name));
  expect(missing.sort()).toEqual(newer.map((name) => `acc.${name}`).sort());
});

test("what we print, in either form, we read back unchanged", () => {
  for (const module of valid) {
    const { output } = opt(module);
    expect(opt(output).output).toBe(output);
    expect(opt(opt(module, [], { generic: true }).output).output).toBe(output);
  }
});

llvmTest("we reject exactly what mlir-opt rejects", () => {
  const accepted = stockOpt(modules).map(Boolean);
  modules.forEach((module, position) => expect(opt(module).errors.length === 0, module).toBe(accepted[position]));
  expect(valid.length).toBeLessThan(modules.length * 0.95);
});

llvmTest.for([
  ["custom", []],
  ["generic", [GENERIC]],
] as const)("mlir-opt's %s form of a module is the same after a trip through us", ([, flags]) => {
  const before = stockOpt(valid, [...flags]);
  for (const inputs of [valid, stockOpt(valid, [GENERIC])]) {
    for (const generic of [false, true]) {
      const printed = inputs.map((module) => opt(module, [], { generic }).output);
      stockOpt(printed, [...flags]).forEach((after, position) =>
        expect(after, printed[position]).toBe(before[position]),
      );
    }
  }
});
