// A build's lowering is a pipeline that can be shown, timed, verified and replayed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { printForLlvm } from "../../src/driver/lower.ts";
import { printModule } from "../../src/ir/print/index.ts";
import { parse } from "../../src/library/modules.ts";
import { passes as known } from "../../src/passes/index.ts";
import { runPipeline } from "../../src/passes/manager.ts";
import { definePass } from "../../src/passes/pass.ts";
import { parsePipeline } from "../../src/passes/pipeline.ts";
import { Diagnostics } from "../../src/source/diagnostic.ts";
import { acclower, folderWith, read } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const sources = {
  "a.c": `static double scale = 2;
#pragma acc declare copyin(scale)
#pragma acc routine seq nohost
static double twice(double x) { return scale * x; }
double sum(int n, double *restrict a) {
  double total = 0;
#pragma acc init
#pragma acc parallel loop reduction(+ : total) copy(a[0 : n]) if (n > 4)
  for (int i = 0; i < n; i++) total += twice(a[i]);
#pragma acc kernels copy(a[0 : n]) async(1)
  for (int i = 0; i < n; i++) a[i] = i;
  return total;
}
`,
  "b.cpp": `struct Guard { int &count; ~Guard() { count++; } };
template <class T> T larger(T x, T y) { return x > y ? x : y; }
int counted(int x) { int count = 0; { Guard guard{count}; x = larger(x, 1); } return x + count; }
void fill(int (&a)[8][8]) {
#pragma acc parallel loop tile(2, 2)
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) a[i][j] = counted(i - j);
}
`,
  "c.f90": `module grid
  real :: weights(4)
  !$acc declare create(weights)
contains
  subroutine relax(a, total)
    real :: a(:), total, row(4)
    !$acc parallel loop gang private(row) reduction(max:total)
    do i = 1, size(a)
      row = weights * a(i)
      total = max(total, sum(row))
      if (total < 0) print *, i
    end do
  end subroutine
end module
`,
};

const DUMP = /^\/\/ -----\/\/ IR Dump (?:Before|After) (\S+) \/\/----- \/\/\n/m;

function pipelineIn(stderr: string) {
  return /^builtin\.module\($[^]*?^\)$/m.exec(stderr)![0];
}

function moduleOf(text: string) {
  const { module, diagnostics } = parse(text);
  expect(diagnostics).toEqual([]);
  return module!;
}

describe.each(Object.keys(sources))("%s", (file) => {
  llvmTest.for(["host", "multicore", "emulator", "nvidia"])("opt replays the build for %s", (device) => {
    const cwd = folderWith(sources);
    const shown = ["--dump-pass-pipeline", "--mlir-print-ir-before-all", "--mlir-print-debuginfo", "--save-temps"];
    const { status, stderr } = acclower(["build", "-c", "-O0", "--device", device, ...shown, file], { cwd });
    expect(status, stderr.slice(-2000)).toBe(0);
    const pipeline = pipelineIn(stderr);
    const passes = pipeline.split(/,?\n/).slice(1, -1);
    const parts = stderr.split(DUMP).slice(1);
    const prints = parts.filter((_, at) => at % 2 === 1);
    expect(parts.filter((_, at) => at % 2 === 0)).toEqual(passes.map((pass) => /[\w-]+/.exec(pass)![0]));

    const replayed = acclower(["opt", `--pass-pipeline=${pipeline}`, "--mlir-print-debuginfo"], { input: prints[0] });
    expect(replayed.stderr).toBe("");
    const files = printForLlvm({ module: moduleOf(replayed.stdout) }, true, { debug: false, keepsMlir: true });
    const [host, gpu] = [files.get(".mlir")!, files.get(".gpu.mlir")];
    const withoutPtx = (text: string) => text.replace(/"(?:\/\/ acclower |\\01PTX).*"/, "PTX");
    expect(withoutPtx(host)).toBe(withoutPtx(read(cwd, `${file[0]}.mlir`)));
    expect(gpu !== undefined).toBe(device === "nvidia");
    expect(existsSync(join(cwd, `${file[0]}.gpu.mlir`))).toBe(device === "nvidia");
    // A terminator that the custom form leaves out loses its own location.
    const withoutLocations = (text: string) => printModule(moduleOf(text));
    if (gpu) expect(withoutLocations(gpu)).toBe(withoutLocations(read(cwd, `${file[0]}.gpu.mlir`)));

    const steps = parsePipeline(pipeline, known);
    const result = withoutLocations(replayed.stdout);
    for (const [at, print] of prints.entries()) {
      if (print === prints[at - 1]) continue;
      const module = moduleOf(print);
      runPipeline(module, steps.slice(at), new Diagnostics(), { verifyEach: false });
      expect(printModule(module), `from ${passes[at]}`).toBe(result);
    }
  });
});

llvmTest.for([["build", "-c"], ["run"], ["compile", "--emit", "llvm", "--out-dir", "out"]])(
  "%s prints each file's passes in turn, and one report of the times",
  (command) => {
    const files = { "a.c": "int main(void) {}\n", "b.c": "int b;\n", "c.f90": "subroutine c\nend\n" };
    const args = [...command, "--mlir-print-ir-after-all", "--mlir-timing", ...Object.keys(files)];
    const { status, stderr } = acclower(args, { cwd: folderWith(files), env: { ACCLOWER_JOBS: "3" } });
    expect(status, stderr).toBe(0);
    const marks = stderr.match(/(?<=^\/\/ File: ").*(?=")|(?<=After )(?:cir-to-llvm|acc-hoist-allocations)/gm);
    const [first, last] = ["cir-to-llvm", "acc-hoist-allocations"];
    expect(marks).toEqual(["a.c", first, last, "b.c", first, last, "c.f90", last]);
    const timed = stderr.match(/(?<=%\) {2}).*/g);
    expect(timed).toEqual(expect.arrayContaining(["Emit", first, "convert-scf-to-fir", last, "flang", "Total"]));
    expect(new Set(timed).size).toBe(timed!.length);
  },
);

llvmTest("the times that workers measure are in the report, and a build verifies only if it is asked to", () => {
  const cwd = folderWith(sources);
  const timed = (...flags: string[]) =>
    acclower(["build", "-c", "-O0", "--mlir-timing", ...flags, ...Object.keys(sources)], {
      cwd,
      env: { ACCLOWER_JOBS: "3", ACCLOWER_VERIFY_EACH: "false" },
    }).stderr.match(/(?<=%\) {2}).*/g);
  const plain = timed();
  expect(plain).toEqual(expect.arrayContaining(["cir-to-llvm", "convert-scf-to-fir"]));
  expect(plain).not.toContain("Verifier");
  expect(timed("--verify-each")).toContain("Verifier");
});

test("invalid IR after a pass of a build is our bug, and the pass is named", () => {
  const module = moduleOf("func.func @f() {\n  return\n}\n");
  const pass = definePass("drop-return", { summary: "", run: (root) => root.body.first!.body.last!.erase() });
  const diagnostics = new Diagnostics();
  expect(runPipeline(module, [{ pass }], diagnostics, { isOwnInput: true })).toBe(false);
  expect(diagnostics.all).toMatchObject([
    { rule: "internal-error", message: expect.stringContaining("'drop-return'") },
  ]);
});
