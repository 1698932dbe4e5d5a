// The library's calls. The examples of docs/api.md run on the installed package, in package.test.ts.
import { expect, test } from "vitest";
import { check, compile, parse, print, resolveRoutines, runPasses, UsageError } from "../src/index.ts";

test("a file with an error has no module, and the others still compile", async () => {
  const { modules, diagnostics } = await compile({
    "user.f90": "program p\n  use sizes\n  print *, n\nend program\n",
    "sizes.f90": "module sizes\n  integer, parameter :: n = 3\nend module\n",
    "bad.c": "int f(void) { return missing; }\n",
  });
  expect(Object.keys(modules).sort()).toEqual(["sizes.f90", "user.f90"]);
  expect(diagnostics.map(({ site }) => site?.path)).toEqual(["bad.c"]);
});

test("one call's files are not seen by the next", async () => {
  const source = '#include "n.h"\nint n = N;\n';
  const errors = async (files: Record<string, string>) => (await compile({ "a.c": source, ...files })).diagnostics;
  expect(await errors({ "n.h": "#define N 1\n" })).toEqual([]);
  expect(await errors({ "n.h": "#error changed\n" })).not.toEqual([]);
  expect((await errors({}))[0].message).toContain("n.h");
});

test("a wrong call throws, and malformed text does not", async () => {
  await expect(compile({ "a.c": "" }, { flags: ["--nonsense"] })).rejects.toThrow(UsageError);
  await expect(compile({ "a.txt": "" })).rejects.toThrow(UsageError);
  await expect(resolveRoutines({ "a.c": "" }, "tpu" as never)).rejects.toThrow(UsageError);
  expect(() => runPasses(parse("").module!, "no-such-pass")).toThrow(UsageError);
  expect(parse("func.func", "x.mlir").diagnostics[0].site).toMatchObject({ path: "x.mlir", line: 1 });
});

test("calls may overlap, and leave the process as it was", async () => {
  const state = () => [
    Object.keys(globalThis),
    process.eventNames(),
    process.cwd(),
    process.exitCode,
    { ...process.env },
  ];
  const before = state();
  const lengths = [3, 4, 5].map(async (length) => {
    const { modules } = await compile({
      "a.c": '#include <stdlib.h>\n#include "n.h"\nint a[N];\n',
      "n.h": `#define N ${length}\n`,
      "user.f90": "subroutine s(b)\n  use sizes\n  integer b(n)\nend\n",
      "sizes.f90": `module sizes\n  integer, parameter :: n = ${length}\nend\n`,
    });
    return ["a.c", "user.f90"].map((path) => /array<(\d+)/.exec(print(modules[path]))![1]).join();
  });
  expect(await Promise.all(lengths)).toEqual(["3,3", "4,4", "5,5"]);
  expect(state()).toEqual(before);
});

test("compile says what the command says of several files, and check takes devices", async () => {
  const caller = "void f(void);\nvoid g(void) {\n#pragma acc serial\n  f();\n}\n";
  const { diagnostics } = await compile({ "a.c": caller, "b.c": "void f(void) {}\n" }, { flags: ["-O2", "-fopenacc"] });
  expect(diagnostics.map(({ rule }) => rule)).toEqual(["missing-routine"]);
  const files = { "a.c": `#pragma acc routine device_type(nvidia) seq\n${caller}` };
  expect(await check(files)).toEqual([]);
  expect(await check(files, { devices: ["radeon"] })).toMatchObject([{ rule: "routine-without-level" }]);
});
