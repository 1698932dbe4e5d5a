// The callback interface, and the profiler that is built on it.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, read, root, runProgram } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { standIn } from "../support/gpu.ts";
import { llvm, llvmTest } from "../support/llvm.ts";

function build(name: string, source: string, flags: string[] = []) {
  const cwd = folderWith({ [name]: source });
  const built = acclower(["build", name, ...flags], { cwd, env: standIn });
  expect(built.status, built.stderr).toBe(0);
  return {
    cwd,
    run: (env = {}, args: string[] = []) => runProgram("./a.out", args, { cwd, env: { ...standIn, ...env } }),
  };
}

const tool = join(import.meta.dirname, "tool.c");
const queued = `int main(int argc, char **argv) {
  float a[8] = {0};
#pragma acc parallel loop copy(a) num_gangs(2) async(3)
  for (int i = 0; i < 8; i++) a[i] = i;
#pragma acc wait
#pragma acc update self(a) if(argc > 1)
}`;
const events = `init
begin at 3
create at 3: a, 32 bytes
upload at 3: a, 32 bytes
launch at 3: 2 gangs, queue 3
download at 3: a, 32 bytes
delete at 3: a, 32 bytes
finish at 3, as begun
wait at 5
`;

llvmTest("a tool gets the events, whether it is linked in or named by ACC_PROFLIB", () => {
  expect(build("a.c", queued, [tool]).run().stdout).toBe(`${events}end\n`);
  const { cwd, run } = build("a.c", queued);
  const flags = ["-shared", "-fPIC", "-I", join(root, "runtime/include")];
  expect(llvm("clang", [...flags, tool, "-o", "tool.so"], { cwd }).status).toBe(0);
  expect(run({ ACC_PROFLIB: "./tool.so" }).stdout).toBe(`${events}end\n`);
  expect(run({ ACC_PROFLIB: "./tool.so" }, ["fail"]).stdout).toContain(`${events}error at 6: not present\n`);
  expect(run({ ACC_PROFLIB: "./none.so" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("'./none.so'"),
  });
  expect(run()).toEqual({ status: 0, stdout: "", stderr: "" });
});

const page = "docs/profiling.md";
const withoutTimes = (table: string) =>
  table
    .replace(/ +\d+\.\d{3}\b/g, " _")
    .split("\n")
    .sort();

llvmTest.for(["emulator", "nvidia"])("on %s, the table and the timeline are those of the docs", (device) => {
  const { cwd, run } = build("smooth.c", blocksOf(page, "c")[0], ["--device", device]);
  expect(withoutTimes(run({ ACCLOWER_PROFILE: "1" }).stderr)).toEqual(withoutTimes(blocksOf(page, "text")[0]));

  expect(run({ ACCLOWER_PROFILE: "run.json" })).toMatchObject({ status: 0, stderr: "" });
  const eventsIn = (...path: string[]) => JSON.parse(read(...path)).traceEvents;
  const names = (list) => list.map(({ name, cat, args }) => `${cat} ${name} ${args?.name ?? args?.bytes}`).sort();
  const timeline = eventsIn(cwd, "run.json");
  expect(names(timeline)).toEqual(names(eventsIn(root, "docs/timeline.json")));
  for (const { ph, dur } of timeline) if (ph === "X") expect(dur).toBeGreaterThanOrEqual(0);
});

llvmTest("a device that shares memory has kernels and no transfers, and a wrong setting is an error", () => {
  const { run } = build("a.c", queued, ["--device", "multicore"]);
  expect(run({ ACCLOWER_PROFILE: "1" }).stderr).toMatch(/^ +1 [\d. ]+ - +- {2}a\.c:3 parallel$/m);
  expect(run({ ACCLOWER_PROFILE: "yes" })).toMatchObject({ status: 1, stderr: expect.stringContaining("'.json'") });
});

llvmTest("a wait is one call however many queues it has, and a warning of the profile's is in our name", () => {
  const source = `int main(void) {
  for (int queue = 1; queue <= 3; queue++) {
#pragma acc serial async(queue)
    ;
  }
#pragma acc wait(1, 2)
#pragma acc wait
  for (int queue = 1; queue <= 3; queue++) {
#pragma acc wait(queue)
  }
}`;
  const { run } = build("a.c", source);
  const rows = run({ ACCLOWER_PROFILE: "1" }).stderr.matchAll(/^ +(\d+) .* a\.c:(\d+) wait$/gm);
  expect(Object.fromEntries([...rows].map(([, calls, line]) => [line, calls]))).toEqual({ 6: "1", 7: "1", 9: "3" });
  expect(run({ ACCLOWER_PROFILE: "missing/run.json" }).stderr).toMatch(/^acclower: warning: cannot write/);
});

llvmTest("each of several emulated devices has its own data and its own globals", () => {
  const source = `#include <openacc.h>
#include <stdio.h>
int scale = 1;
#pragma acc declare copyin(scale)
int main(void) {
  int count = acc_get_num_devices(acc_device_default), x = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int device = 0; device < count; device++) {
      acc_set_device_num(device, acc_device_default);
#pragma acc serial copyout(x)
      x = scale += device + 1;
      printf("%d%c ", x, acc_is_present(&count, sizeof count) ? '*' : '.');
      if (device == 1) acc_copyin(&count, sizeof count);
    }
}`;
  const { run } = build("a.c", source);
  expect(run().stdout).toBe("2. 3. ");
  expect(run({ ACCLOWER_EMULATOR_DEVICES: "3" }).stdout).toBe("2. 3. 4. 3. 5* 7. ");
  expect(run({ ACCLOWER_EMULATOR_DEVICES: "0" }).stderr).toContain("it must be from 1 to 64");
});
