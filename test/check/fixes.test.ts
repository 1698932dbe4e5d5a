// A fix that spans files mends all of them or none.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, shell } from "../support/cli.ts";

const caller = "subroutine s(a)\nreal a(9)\n!$acc parallel loop\ndo i = 1, 9\na(i) = f(a(i))\nend do\nend\n";
const callee = (declarations: string) => `real function f(x)\n${declarations}\nf = x\nend\n`;
const kernel = "void g(float *a) {\n#pragma acc serial\n  a[0] = f(a[0]);\n}\n";
const contentsOf = (cwd: string) => Object.fromEntries(readdirSync(cwd).map((name) => [name, read(cwd, name)]));

test.for<[string, Record<string, string>]>([
  ["the definition shares a line", { "s.f90": caller, "f.f90": callee("implicit none; real x") }],
  ["the caller shares a line", { "s.f90": caller.replace("\n", "; "), "f.f90": callee("real x") }],
  [
    "the place is in an included file",
    { "s.f90": caller, "f.f90": callee("include 'x.inc'"), "x.inc": "implicit none\nreal x\n" },
  ],
  [
    "a macro makes the definition",
    { "g.c": `float f(float);\n${kernel}`, "f.c": "#define F float f(float x)\nint i; F { return x; }" },
  ],
  [
    "the declaration shares a line",
    { "g.c": `int j; float f(float);\n${kernel}`, "f.c": "float f(float x) { return x; }" },
  ],
])("nothing changes if %s", ([, files]) => {
  const cwd = folderWith(files);
  expect(acclower(["check", ".", "--fix"], { cwd }).stderr.match(/\[[a-z-]+\]$/gm)).toEqual(["[missing-routine]"]);
  expect(contentsOf(cwd)).toEqual(files);
});

test("a directive goes before an include line, not into the file that others include too", () => {
  const cwd = folderWith({ "s.f90": caller, "f.f90": callee("include 'x.inc'"), "x.inc": "real x\n" });
  expect(acclower(["check", ".", "--fix"], { cwd }).status).toBe(0);
  expect(contentsOf(cwd)).toMatchObject({ "f.f90": callee("!$acc routine seq\ninclude 'x.inc'"), "x.inc": "real x\n" });
});

test.for(["a.f90", "src/g.f90"])("a file that is also %s, by a link, is mended once", (link) => {
  const cwd = folderWith({ "src/s.f90": caller, "src/f.f90": callee("real x") });
  symlinkSync(join(cwd, "src/f.f90"), join(cwd, link));
  expect(acclower(["check", ".", "--fix"], { cwd }).status).toBe(0);
  expect([read(cwd, link), read(cwd, "src/f.f90")]).toEqual(Array(2).fill(callee("!$acc routine seq\nreal x")));
  expect(acclower(["check", "."], { cwd })).toMatchObject({ status: 0, stderr: "" });
});

test("no file changes if one cannot be written", () => {
  const files = { "s.f90": `${caller}${"!\n".repeat(2000)}`, "f.f90": callee("real x") };
  const cwd = folderWith(files);
  const { status, stderr } = shell("ulimit -f 1; acclower check . --fix", { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot write '.*s\.f90'/)]);
  expect(contentsOf(cwd)).toEqual(files);
});
