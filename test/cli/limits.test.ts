// Past each limit that docs/commands.md states, there is a diagnostic, within a heap of 1 GB.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, shell } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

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
  ["ranges.c", "int a[1000000][1000] = {[0 ... 999999] = {[0 ... 999] = 1}};", "2097152 repeated elements"],
  ["inner-ranges.c", "int a[1000000][1000] = {[0 ... 999999][0 ... 999] = 1};", "2097152 repeated elements"],
  ["template.cpp", "template <int N> int f() { return f<N + 1>(); }\nint x = f<0>();", "more than 900 deep"],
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

test.for([
  "real, parameter :: s(20000, 20000) = 1",
  `real, parameter :: ${Array.from({ length: 99 }, (_, n) => `s${n}(4000000) = ${n}`).join(", ")}`,
  "real a(200000000); data a(200000000) /1/",
  "real a(20000, 20000); data ((a(i, j), i = 1, 20000), j = 1, 20000) /400000000*1/",
  "real a(200000000), b /1/; common b, a",
  "real :: a(20000, 20000) = reshape([1.], [20000, 20000], pad=[0.])",
  "real :: a(200000000) = transfer(1, [1.], 200000000)",
  "real, parameter :: a(1000, 1000) = 1, b(1000, 1000) = matmul(a, a)",
  "real, parameter :: a(1000000) = 1, b(*) = [(a, i = 1, 200)]",
  'character(2000000000) :: s = "a"',
  'character(1000) :: s(2000000) = "ab"',
  'character(*), parameter :: s = repeat("ab", 1000000000)',
])("'%s' is refused at its line", (declarations) => {
  const cwd = folderWith({ "a.f90": `module m\n${declarations}\nend` });
  const { status, stderr } = acclower(["a.f90"], { cwd, env: { NODE_OPTIONS: "--max-old-space-size=300" } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^a.f90:2:\d+: error: this is too large.*\[limit\]/)]);
});

test("the program computes what is too much to fold", () => {
  const statements = Array.from({ length: 9 }, (_, n) => `x = a * ${n}; x = a(1000000:1:-1); x(1) = sum(a)\n`).join("");
  const cwd = folderWith({ "a.f90": `real, parameter :: a(1000000) = 1\nreal x(1000000)\n${statements}end` });
  expect(acclower(["a.f90"], { cwd, env })).toMatchObject({ status: 0, stdout: expect.stringContaining("hlfir.sum") });
});

test("a sparse initializer takes as little room as its source", () => {
  const cwd = folderWith({
    "a.c":
      "struct { int i; double x; } a[20000][20000] = {[19999][19999].x = 1};\nchar b[] = {[4999999999] = 7, [5] = 2};",
  });
  const { stdout } = acclower(["a.c"], { cwd, env: { NODE_OPTIONS: "--max-old-space-size=100" } });
  expect(stdout.match(/(?<=array<)\d+(?= x i8>)/g)).toEqual(expect.arrayContaining(["6399999992", "4999999993"]));
  expect(stdout.length).toBeLessThan(2000);
});

llvmTest("large sparse arrays have their values", () => {
  const cwd = folderWith({
    "main.c": `#include <stdio.h>
int table[1000000] = {[999999] = 3, [70000 ... 70001] = 2, [1] = 1};
#pragma acc declare copyin(table)
void show(void);
int main(void) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 1000000; i++) sum += i * table[i];
  printf("%d\\n", sum);
  fflush(stdout);
  show();
}`,
    "show.f90": `subroutine show() bind(c)
  integer, parameter :: n = 1100000
  real(8) x(1100, 1000)
  integer(2) k(n), filled(n)
  logical l(n)
  common /c/ filled
  data x(2, 1000), k(n), l(7) /-1.5, -3, .true./, filled /n*258/
  print '(f0.1, *(1x, i0))', sum(x(2, :)), k(n), count(k /= 0), findloc(l, .true.), count(filled == 258)
end`,
  });
  expect(acclower(["run", "main.c", "show.f90"], { cwd }).stdout).toBe("3280000\n-1.5 -3 1 7 1100000\n");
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

test("templates may recur almost to their limit, though each instance nests within an expression", () => {
  const text = `template <int N> struct Sum { static const int value = Sum<N - 1>::value + 1; };
template <> struct Sum<0> { static const int value = 0; };
static_assert(Sum<890>::value == 890);`;
  expect(acclower(["a.cpp"], { cwd: folderWith({ "a.cpp": text }) })).toMatchObject({ status: 0, stderr: "" });
});
