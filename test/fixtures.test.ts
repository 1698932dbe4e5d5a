// Runs everything in fixtures/ as `acclower test` does, and has LLVM's tools verify the modules that were recorded.
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, expect, test } from "vitest";
import { findTests, GOLDEN } from "../src/golden/find.ts";
import { renderVerdict } from "../src/golden/report.ts";
import { Runner } from "../src/golden/runner.ts";
import { root } from "./support/cli.ts";
import { llvmTest, verifyWith } from "./support/llvm.ts";

const { tests, orphans } = findTests([join(root, "fixtures")]);
const runner = new Runner({ jobs: 1, update: false, timeout: 100 });
afterAll(() => runner.close());

test.for(tests.map((each) => [relative(root, each.path), each] as const))("%s", async ([, fixture]) => {
  const verdict = await runner.run(fixture);
  expect(verdict.outcome, renderVerdict(verdict, false)).toBe("passed");
});

test("every golden file belongs to a fixture", () => expect(orphans).toEqual([]));

const unknownToLlvm22 =
  /\bcir\.|\bacc\.(privatize|private_local|private_type|unwrap_private|compute_region|par_|reduction_)|#acc<par_/;
const fortran = /\b(fir|hlfir|cuf)\./;

llvmTest.for(["mlir-opt", "fir-opt"] as const)("%s accepts the golden modules", (tool) => {
  const modules = tests
    .filter(({ path, runs }) => existsSync(path + GOLDEN) && runs.every(([command]) => /compile|opt/.test(command)))
    .flatMap(({ path }) => {
      const pieces = readFileSync(path + GOLDEN, "utf8").split("// -----\n");
      return pieces.map((text) => ({ path, text }));
    })
    .filter(({ text }) => /^(module|"builtin.module")/m.test(text) && !unknownToLlvm22.test(text))
    .filter(({ text }) => fortran.test(text) === (tool === "fir-opt"));
  expect(modules.length).toBeGreaterThan(0);
  const text = modules.map((module) => module.text).join("// -----\n");
  verifyWith(tool, text, ["--split-input-file", "--allow-unregistered-dialect"]);
});
