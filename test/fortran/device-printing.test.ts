// What device code may print.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

function withStatement(statement: string) {
  return folderWith({ "main.f90": `!$acc parallel loop\ndo i = 1, 4\n  if (i == 2) ${statement}\nend do\nend\n` });
}

const LIST = "print *, '5% of', 40_8, i, 1.5, i > 0";

llvmTest("the emulator prints a list", () => {
  const outcome = acclower(["run", "main.f90"], { cwd: withStatement(LIST) });
  expect(outcome).toMatchObject({ status: 0, stdout: " 5% of 40 2 1.5 T\n" });
});

llvmTest.for(["print '(i3)', i", "read *, j", "write (*, *, iostat=j) i"])(
  "%s is an error at its line",
  (statement) => {
    const { status, stderr } = acclower(["run", "main.f90"], { cwd: withStatement(statement) });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^main\.f90:3:\d+: error: .*\[no-device-version\]/)]);
  },
);

llvmTest("a GPU prints a list with one printf", () => {
  const cwd = withStatement(LIST);
  const { status, stderr } = acclower(["build", "-c", "--save-temps", "--device", "nvidia", "main.f90"], { cwd });
  expect(status, stderr).toBe(0);
  expect(readFileSync(join(cwd, "main.gpu.mlir"), "latin1")).toContain('" 5%% of %lld %d %.8g %c\\0A\\00"');
});

llvmTest("arrays and string variables can be written, to a unit that turns out to be standard output", () => {
  const cwd = withStatement("write (i + 4, *) achar(95 + i), [i, 3], (-j, j = 1, i), cmplx(i, 1), .true._1");
  const { stdout, stderr } = acclower(["run", "main.f90"], { cwd });
  expect(stdout, stderr).toBe(" a 2 3 -1 -2 (2.,1.) T\n");
  const built = acclower(["build", "-c", "--save-temps", "--device", "nvidia", "main.f90"], { cwd });
  expect(built).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(cwd, "main.gpu.mlir"), "latin1")).toContain("this is another unit");
});

llvmTest("a unit that turns out to be another stops the program, except on multicore", () => {
  const cwd = withStatement("write (i + 8, *) i");
  expect(acclower(["run", "main.f90"], { cwd })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("main.f90:3: device code can write only to standard output"),
  });
  expect(acclower(["run", "--device", "multicore", "main.f90"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "fort.10"), "latin1")).toBe(" 2\n");
});

llvmTest("another constant unit stops the program only if the statement is reached", () => {
  expect(acclower(["run", "main.f90"], { cwd: withStatement("continue\n  if (i < 0) write (21, *) i") }).status).toBe(
    0,
  );
  expect(acclower(["run", "main.f90"], { cwd: withStatement("write (0, *) i") })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("main.f90:3: device code can write only to standard output"),
  });
});

llvmTest("on a GPU, a gang can print outside its vector loops", () => {
  const text =
    "real a(99)\n!$acc parallel\n!$acc loop vector\ndo i = 1, 99\na(i) = i\nend do\nprint *, achar(int(a(65))), a(1:2)\n!$acc end parallel\nend\n";
  const cwd = folderWith({ "main.f90": text });
  expect(acclower(["build", "-c", "--device", "nvidia", "main.f90"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});
