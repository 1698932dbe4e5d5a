// Past each limit that docs/commands.md states, there is a diagnostic, within a heap of 1 GB.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, shell } from "../support/cli.ts";

const env = { NODE_OPTIONS: "--max-old-space-size=1024" };
const nested = (open: string, inner: string, close: string, depth = 20_000) =>
  open.repeat(depth) + inner + close.repeat(depth);
const doubling = Array.from({ length: 50 }, (_, n) => `#define A${n + 1} A${n} A${n}\n`).join("");

test.for([
  ["self.c", '#include "self.c"\n#include "self.c"\n', "includes nest more than 200 deep"],
  ["self.f90", "include 'self.f90'\n", "includes itself"],
  ["endless.c", '#include "/dev/zero"\n', "larger than 64 MiB"],
  ["doubling.c", `#define A0\n${doubling}A50`, "more than 10000000 tokens"],
  ["arguments.c", `#define F(x) x\nint a = ${nested("F(", "1", ")", 300)};`, "nest more than 256 deep"],
  ["more-arguments.c", `#define F(x) x\nint a = ${nested("F(", "1", ")", 200_000)};`, "more than 10000000 tokens"],
  ["condition.c", `#if ${nested("(", "1", ")")}\n#endif`, "more than 512 deep"],
  ["blocks.c", `void f(void) ${nested("{", "", "}")}`, "more than 1000 deep"],
  ["expression.cpp", `int f(int x) { return ${nested("-(", "x", ")")}; }`, "more than 1000 deep"],
  ["declarator.c", `int a${"[1]".repeat(20_000)};`, "more than 1000 deep"],
  ["range.c", "int a[1000000000] = {[0 ... 999999999] = 1};", "at most 1048576 elements"],
  ["template.cpp", "template <int N> int f() { return f<N + 1>(); }\nint x = f<0>();", "more than 256 deep"],
  ["constructs.f90", `${nested("do\n", "", "end do\n")}end`, "more than 250 deep"],
  ["expression.f90", `x = ${nested("(", "x", ")")}\nend`, "more than 400 deep"],
  ["constant.f90", "integer, parameter :: a(*) = [(i, i = 1, 1000000000)]\nend", "more than 1048576 elements"],
  ["regions.mlir", nested('"a.b"() ({', "", "}) : () -> ()"), "nested too deeply"],
  ["table.c", "north east 17\n".repeat(50_000), "too many syntax errors"],
  ["prose.f90", "@ ` ?\n".repeat(20_000), "more than 10000 errors"],
  ["binary.c", "\x7fELF\0\0", "binary file"],
])("%s is an error", ([name, text, message]) => {
  const { status, stderr } = acclower([name.endsWith("mlir") ? "opt" : "compile", name], {
    cwd: folderWith({ [name]: text }),
    env,
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test("a file that needs more than the heap is an error, and the others are compiled", () => {
  const cwd = folderWith({ "sum.c": `int a = ${"1+".repeat(1_000_000)}1;`, "b.c": "int b;" });
  expect(acclower(["sum.c", "b.c"], { cwd, env: { NODE_OPTIONS: "--max-old-space-size=100" } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("ran out of memory on 'sum.c'"),
    stdout: expect.stringContaining("@b("),
  });
});

test("nesting far beyond real code still compiles", () => {
  const cwd = folderWith({
    "a.c": `int f(int x) { ${nested("if (x) {", `return ${nested("-(", "x", ")", 200)};`, "}", 200)} return 0; }`,
    "b.f90": `${nested("if (x > 0) then\n", `x = ${nested("-(", "x", ")", 150)}\n`, "end if\n", 200)}end`,
  });
  expect(acclower(["a.c", "b.f90"], { cwd, env }).status).toBe(0);
});

test.for(["acclower a.c", "acclower opt a.c", "acclower - < /dev/zero"])(
  "'%s' reads no more than the limit",
  (command) => {
    const cwd = folderWith({ "a.c": "" });
    truncateSync(join(cwd, "a.c"), 2 ** 30);
    expect(shell(command, { cwd, env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/larger than \d+ MiB \[limit/),
    });
  },
);
