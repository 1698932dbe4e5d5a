// What the emulator shows of mistakes that shared memory hides, and the runtime's environment variables.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, runProgram } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

function build(source: string, device = "emulator") {
  const program = join(folderWith(), "program");
  const { status, stderr } = acclower(["build", "--device", device, source, "-o", program], {
    cwd: import.meta.dirname,
  });
  expect(status, stderr).toBe(0);
  return (which: string, env = {}) => runProgram(program, [which], { env });
}

/** What each mistake leads to: wrong output, or a message. */
const mistakes: Record<string, Record<string, string | RegExp>> = {
  "mistakes.c": {
    "no-copyout": "1",
    "no-copyin": "nan",
    "no-update": "3",
    "no-update-of-declared": "1",
    "no-wait": "1",
    "not-attached": /error: device code followed a pointer in 'field' that is not attached/,
    "rows-not-copied": /error: device code followed a pointer in 'rows' that is not attached/,
    "not-independent": "1",
    "short-section": /^mistakes\.c:\d+:13: error: device code used memory \d+ bytes past the end of 'a\[0:N \/ 2\]'/,
    "one-short": /error: device code wrote memory 0 bytes past the end of 'a\[0:N - 1\]', of which 7992 bytes/,
    "undeclared-copy":
      /error: device code used 'a', whose data is not present on the device\npresent table:\n {2}'factor'/,
    "not-present": /error: 'a\[0:N\]' \(8000 bytes at \w+\) is not present on the device/,
    "partly-present":
      /is only partly present on the device, as .a\[0:N \/ 2\].\n[^]*'a\[0:N \/ 2\]': 4000 bytes .* from mistakes\.c:\d+/,
  },
  "mistakes.f90": {
    "no-copyout": "1",
    "no-update": "1",
    "not-attached": /error: device code followed a pointer in 'field' that is not attached/,
    "no-wait": "1",
    "short-section": /^mistakes\.f90:\d+:5: error: device code used memory \d+ bytes past the end of 'a\(:500\)'/,
    "not-present": /error: 'a' \(8000 bytes at \w+\) is not present on the device\npresent table:\n {2}\(empty\)/,
  },
};

llvmTest.for(Object.keys(mistakes))("the emulator exposes each mistake of %s, and the host hides it", (source) => {
  const run = build(source);
  for (const [which, outcome] of Object.entries(mistakes[source])) {
    expect(run(which, { ACC_DEVICE_TYPE: "host" }), which).toEqual({ status: 0, stdout: "2\n", stderr: "" });
    const { status, stdout, stderr } = run(which);
    if (typeof outcome === "string") expect([status, stdout.replace("-", "")], which).toEqual([0, `${outcome}\n`]);
    else expect([status, stderr], which).toEqual([1, expect.stringMatching(outcome)]);
  }
  expect(run("no-wait").stderr).toMatch(/^mistakes\.\w+:\d+:\d+: warning: the program ended without waiting/);
});

llvmTest("the environment chooses the device, and turns the trace on", () => {
  const run = build("mistakes.c");
  expect(run("correct")).toEqual({ status: 0, stdout: "2\n", stderr: "" });
  const trace = run("correct", { ACCLOWER_TRACE: "1" }).stderr.replace(/^mistakes\.c:\d+:\d+: trace: /gm, "");
  expect(trace.trimEnd().split("\n")).toEqual([
    "upload 'a[0:N]', 8000 bytes",
    "launch 4 x 1 x 1 gangs of 1 workers with 1 lanes",
    "download 'a[0:N]', 8000 bytes",
  ]);
  const onHost = (type: string) => run("where", { ACC_DEVICE_TYPE: type, ACC_DEVICE_NUM: "0" }).stdout;
  expect(["HOST", "nvidia", "emulator", "not_host", "default", ""].map(onHost).join("")).toBe("1\n0\n0\n0\n0\n0\n");
  for (const [env, message] of [
    [{ ACC_DEVICE_TYPE: "radeon" }, "ACC_DEVICE_TYPE is 'radeon', but this program was built for emulator"],
    [{ ACC_DEVICE_NUM: "1" }, "there is no device 1; the last is 0"],
    [{ ACC_DEVICE_NUM: "first" }, "ACC_DEVICE_NUM is 'first', which is no device"],
  ] as const) {
    expect(run("correct", env)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  }
});

llvmTest("ACC_NUM_CORES sets the number of gangs on multicore", () => {
  const run = build("mistakes.c", "multicore");
  const trace = (which: string) => run(which, { ACC_NUM_CORES: "3", ACCLOWER_TRACE: "1" }).stderr;
  expect(trace("no-update-of-declared")).toContain("launch 3 x 1 x 1 gangs");
  expect(trace("correct"), "a short loop").toContain("launch 1 x 1 x 1 gangs");
  expect(run("correct", { ACC_NUM_CORES: "0" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no number of cores"),
  });
});
