// `opt` reads what Flang emits, and a trip through it changes nothing that fir-opt can see, in either form.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { registry } from "../../src/dialects/index.ts";
import { opt, stockOpt } from "../opt/support.ts";
import { folderWith, root } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";

const GENERIC = "--mlir-print-op-generic";
const everyOp = readFileSync(join(root, "fixtures/dialects/fir.mlir"), "latin1");

function expectUnchanged(module: string) {
  const [generic] = stockOpt([module], [GENERIC], "fir-opt");
  const trips = [opt(module), opt(module, [], { generic: true }), opt(generic)];
  expect(trips.flatMap(({ errors }) => errors)).toEqual([]);
  const [before, ...after] = stockOpt([module, ...trips.map(({ output }) => output)], [], "fir-opt");
  expect(before).toContain("func.func");
  for (const each of after) expect(each.trim() === before.trim()).toBe(true);
}

test("the fixture holds every FIR and HLFIR op", () => {
  const used = new Set(opt(everyOp, [], { generic: true }).output.match(/(?<=")(hl)?fir\.[\w.]+/g));
  expect([...registry.ops.keys()].filter((name) => /^(hl)?fir\./.test(name) && !used.has(name))).toEqual([]);
});

llvmTest("every op survives", () => expectUnchanged(everyOp));

llvmTest.for(["applications/life_glider.f90", "applications/sparse_cg.f90", "fortran/array-intrinsics.f90"])(
  "Flang's HLFIR for %s survives",
  (path) => {
    const args = ["-fc1", "-fopenacc", "-emit-hlfir", "-o", "-", join(root, "test/programs", path)];
    expectUnchanged(llvm("flang", args, { cwd: folderWith() }).stdout);
  },
);
