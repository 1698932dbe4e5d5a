// What a device cannot do is refused with its cause.
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const serial = (statement: string) => `#include <stdio.h>\nint main(void) {\n#pragma acc serial\n${statement};\n}\n`;

llvmTest.for([
  ["nvidia", 'asm("pause")', "inline assembly"],
  ["emulator", 'asm volatile("mfence" ::: "memory")', "inline assembly"],
  ["nvidia", 'fprintf(stderr, "a")', "'fprintf'"],
])("on %s, %s is an error at its line", ([device, statement, cause]) => {
  const cwd = folderWith({ "a.c": serial(statement) });
  const { status, stderr } = acclower(["build", "-c", "--device", device, "a.c"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`a.c:4:1: error: .*${cause}`)]);
  expect(acclower(["run", "--device", "multicore", "a.c"], { cwd }).status).toBe(0);
});

llvmTest.for(["emulator", "nvidia"])("assembly without text builds for %s", (device) => {
  const cwd = folderWith({ "a.c": serial('asm volatile("" ::: "memory")') });
  expect(acclower(["build", "-c", "--device", device, "a.c"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});

llvmTest.for(["a.c", "a.cpp"])("the link of %s says which routines have no device version", (file) => {
  const declarations =
    "#include <stdlib.h>\nint own(int);\n#pragma acc routine(rand) seq\n#pragma acc routine(own) seq\n";
  const cwd = folderWith({ [file]: declarations + serial("own(rand())") });
  const { status, stderr } = acclower(["build", file], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/no file has a device version of .*'rand'/)]);
  expect(stderr).toMatch(/no file has a device version of .*'own/);
});

const captures = {
  "a.c": `int main(void) {
  int x = 1, seen;
#pragma acc data copyin(capture: x)
  {
    x = 2;
#pragma acc serial copyout(seen)
    seen = x;
  }
  return 10 + seen;
}\n`,
  "a.f90": "x = 1\n\n!$acc serial copy(capture: x)\nx = 2\n!$acc end serial\nend\n",
};

llvmTest.for([
  ["host", "a.c"],
  ["multicore", "a.c"],
  ["multicore", "a.f90"],
])("on %s, the modifier 'capture' in %s is an error at its line", ([device, file]) => {
  const { status, stderr } = acclower(["build", "--device", device, file], { cwd: folderWith(captures) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^${file}:3:\\d+: error: .*'capture'`)]);
});

llvmTest("'capture' keeps a value in separate memory, and stops a program that has chosen the host", () => {
  const cwd = folderWith(captures);
  expect(acclower(["run", "a.c"], { cwd }).status).toBe(11);
  const onHost = acclower(["run", "a.c"], { cwd, env: { ACC_DEVICE_TYPE: "host" } });
  expect([onHost.status, onHost.stderr]).toEqual([1, expect.stringMatching(/a\.c:3:.*'capture'/)]);
});
