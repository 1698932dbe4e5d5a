// For generated acc ops, mlir-opt and we must accept the same ones, and a trip through us must change nothing.
import fc from "fast-check";
import { expect, test } from "vitest";
import * as codegenOps from "../../src/dialects/acc/codegen-ops.ts";
import { MapInfoOp, OnDeviceOp } from "../../src/dialects/acc/index.ts";
import * as reductionOps from "../../src/dialects/acc/reduction-ops.ts";
import { registry } from "../../src/dialects/index.ts";
import { Registry } from "../../src/ir/dialect.ts";
import { llvmTest, verifyWith } from "../support/llvm.ts";
import { accModules } from "./acc-generator.ts";
import { opt, stockOpt } from "./support.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 2025);
const modules = accModules.flatMap((kind, position) => fc.sample(kind, { seed: seed + position, numRuns: 20 }));
const valid = modules.filter((module) => opt(module).errors.length === 0);
const all = valid.map((module) => `module {\n${module}\n}\n`).join("");
const GENERIC = "--mlir-print-op-generic";

test("the valid samples hold every acc op of LLVM 22", () => {
  const newer = new Registry([codegenOps, reductionOps, { MapInfoOp, OnDeviceOp }]).ops;
  const used = new Set(valid.join().match(/acc\.[\w.]+/g));
  const missing = [...registry.ops.keys()].filter((name) => name.startsWith("acc.") && !used.has(name));
  expect(missing.sort()).toEqual([...newer.keys()].filter((name) => name !== "acc.kernel_environment").sort());
});

test("what we print, in either form, we read back unchanged", () => {
  const { output, errors } = opt(all);
  expect(errors).toEqual([]);
  expect(opt(output).output).toBe(output);
  expect(opt(opt(all, [], { generic: true }).output).output).toBe(output);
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
  const lines = (module: string) => verifyWith("mlir-opt", module, [...flags]).split("\n");
  const before = lines(all);
  for (const input of [all, verifyWith("mlir-opt", all, [GENERIC])]) {
    for (const generic of [false, true]) {
      lines(opt(input, [], { generic }).output).forEach(
        (line, at) => line === before[at] || expect(line).toBe(before[at]),
      );
    }
  }
});
