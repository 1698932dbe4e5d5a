// The compile command: wrong calls, diagnostics, flags and modules.
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { acclower, folderWith, read } from "../support/cli.ts";

const c = "void clear(int *a) {\n#pragma acc parallel copy(a[0:1])\n  *a = 0;\n}\n";

describe("exit status", () => {
  test.for([
    [["--emit", "wasm", "a.c"], 2, "Allowed choices"],
    [["--no-such-pass", "a.c"], 2, "no-such-pass"],
    [["--emit", "fir", "a.c"], 2, "is for Fortran"],
    [["biuld", "a.c"], 2, "did you mean 'build'?"],
    [["notes.txt"], 2, "cannot tell the language"],
    [["-std=c16", "a.c"], 2, "unknown standard"],
    [["a.c", "bad.c", "-o", "x"], 2, "--out-dir"],
    [["a.c", "-I"], 2, "argument missing"],
    [["missing.c"], 1, "cannot read 'missing.c'"],
    [["bad.c"], 1, "bad.c:1:16: error: "],
    [["wide.c"], 1, "UTF-16"],
    [["binary.c"], 1, "binary file"],
    [["a.c", "-o", "/dev/full"], 1, "no space left on device"],
    [["a.c", "-o", "a.c/x"], 1, "cannot write 'a.c/x'"],
    [["a.c", "-p", "a.c"], 1, "not a compilation database"],
  ] as const)("of %j is %i", ([args, status, message]) => {
    const cwd = folderWith({
      "a.c": c,
      "bad.c": "int f() { 1 +  x; }",
      "wide.c": Buffer.from(`\ufeff${c}`, "utf16le"),
      "binary.c": "\x7fELF\0\0",
    });
    const result = acclower([...args], { cwd });
    expect(result).toMatchObject({ status, stdout: "" });
    expect(result.stderr).toContain(message);
  });
});

test("a diagnostic shows the line, and the macro and include that led there", () => {
  const cwd = folderWith({
    "a.c": '#include "h.h"\n',
    "h.h": "#define BAD(x) (x + nothing)\nint f(void) {\n\t/* é */ return BAD(1);\n}\n",
  });
  expect(acclower(["a.c"], { cwd }).stderr.replace(/error: .*/, "error:")).toBe(`h.h:3:18: error:
    3 |     /* é */ return BAD(1);
      |                    ^~~~~~
h.h:1:21: note: expanded from macro 'BAD'
    1 | #define BAD(x) (x + nothing)
      |                     ^
a.c:1:10: note: included from here
    1 | #include "h.h"
      |          ^~~~~
`);
});

test("standard input and a compilation database give flags as a compiler takes them", () => {
  const cwd = folderWith({ "src/a.c": '#include "n.h"\nchar a[] = TEXT, b[N];', "my include/n.h": "#define N 9" });
  const command = `cc -O2 "-I../my include" -DTEXT='"a b"' -c ../src/a.c -o a.o`;
  writeFileSync(
    join(cwd, "compile_commands.json"),
    JSON.stringify([{ directory: join(cwd, "build"), file: "../src/a.c", command }]),
  );
  const { stdout } = acclower(["-p", ".", "src/a.c"], { cwd });
  expect(stdout).toMatch(/"a b\\00"[^]*array<9 x i8>/);
  const flags = ["-fopenacc", "-Wall", "-x", "c", "-I", "my include", '-DTEXT="a b"'];
  writeFileSync(join(cwd, "flags"), `-iquote "my include"\n'-DTEXT="a b"'`);
  expect(acclower(["@flags", "src"], { cwd }).stdout).toBe(stdout);
  expect(acclower([...flags, "-"], { cwd, input: read(cwd, "src/a.c") }).stdout).toBe(stdout);
});

test("a compilation database may wrap its flags, precompile a header, and name a processor", () => {
  const command =
    "icx -xHost -Wp,-DA=2,-DB=3 -Iinc -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h a.c";
  const cwd = folderWith({
    "a.c": "char a[A * B * C];",
    "inc/p.h": "#define C 5",
    "compile_commands.json": JSON.stringify([{ directory: ".", file: "a.c", command }]),
  });
  expect(acclower(["-p", ".", "a.c"], { cwd }).stdout).toContain("array<30 x i8>");
});

test("a struct that is passed in memory is first copied if it is less aligned than its stack slot", () => {
  const input = "struct S { float x[5]; }; void g(struct S); void f(struct S *p) { g(p[1]); }";
  const { stdout } = acclower(["-x", "c", "-"], { input });
  const [, argument] = /llvm.call @g\((%\w+)\).*llvm.align = 8/.exec(stdout)!;
  expect(stdout).toMatch(new RegExp(`${argument} = llvm.alloca .*alignment = 8`));
});

test("a file that fails does not stop the others, nor touch its old output", () => {
  const cwd = folderWith({ "bad.c": "int x = ;", "good.c": c, "out/bad.mlir": "old" });
  expect(acclower(["bad.c", "missing.c", "good.c", "--out-dir", "out"], { cwd }).status).toBe(1);
  expect(readdirSync(join(cwd, "out"))).toEqual(["bad.mlir", "good.mlir"]);
  expect(read(cwd, "out/bad.mlir")).toBe("old");
});

describe("Fortran modules", () => {
  const module = (name: string, uses: string[], value: string) =>
    `module ${name}\n${uses.map((used) => `use ${used}\n`).join("")}integer, parameter :: ${name}_n = ${value}\nend\n`;
  const user = (name: string) => `subroutine s(x)\nuse ${name}\ninteger x\nx = ${name}_n\nend\n`;

  test("are found in any order, with any number of threads, and hide stale module files", () => {
    const chain = Array.from({ length: 12 }, (_, n) => [
      `m${n}.f90`,
      n === 0 ? module("m0", [], "1000") : module(`m${n}`, [`m${n - 1}`], `m${n - 1}_n + 1`),
    ]);
    const users = Array.from({ length: 12 }, (_, n) => [`u${n}.f90`, user(`m${n}`)]);
    const files = Object.fromEntries([...users, ...chain.reverse(), ["z.c", "int x = y;"]]);
    const cwd = folderWith({ ...files, "m0.mod": "stale" });
    const [one, three] = ["1", "3"].map((ACCLOWER_JOBS) =>
      acclower(Object.keys(files), { cwd, env: { ACCLOWER_JOBS } }),
    );
    expect(one.stdout).toContain("constant 1011 : i32");
    expect(one.stderr).toMatch(/^z\.c:1:9: error/);
    expect(three).toEqual(one);
  });

  test("of one name go to the files nearest to them", () => {
    const files = {
      "a/m.f90": module("m", [], "111"),
      "b/m.f90": module("m", [], "222"),
      "b/u.f90": user("m"),
      "a/u.f90": user("m"),
    };
    const cwd = folderWith(files);
    acclower([...Object.keys(files), "--out-dir", "out"], { cwd });
    expect(
      [read(cwd, "out/a/u.mlir"), read(cwd, "out/b/u.mlir")].map((text) => /constant (\d+)/.exec(text)?.[1]),
    ).toEqual(["111", "222"]);
  });

  test("are written for later runs, and keep their date if unchanged", () => {
    const cwd = folderWith({ "m.f90": module("m", [], "42"), "u.f90": user("m") });
    acclower(["m.f90"], { cwd });
    expect(existsSync(join(cwd, "m.mod"))).toBe(false);
    const dates = [1, 2].map(
      () => (acclower(["m.f90", "-J", "mods"], { cwd }), statSync(join(cwd, "mods/m.mod")).mtimeMs),
    );
    expect(dates[1]).toBe(dates[0]);
    expect(acclower(["u.f90", "-Imods"], { cwd }).stdout).toContain("constant 42 : i32");
  });

  test("with errors keep the files that use them from being compiled", () => {
    const cwd = folderWith({ "m.f90": module("m", [], "1\ntype(nothing) x"), "u.f90": user("m") });
    const { stdout, stderr } = acclower(["u.f90", "m.f90"], { cwd });
    expect(stdout).toBe("");
    expect(stderr).toContain("'u.f90' is not compiled, since it uses 'm', whose file has errors");
  });

  test("in a cycle are an error", () => {
    const cwd = folderWith({ "a.f90": module("a", ["b"], "1"), "b.f90": module("b", ["a"], "1"), "c.c": c });
    const { status, stderr, stdout } = acclower(["a.f90", "b.f90", "c.c"], { cwd });
    expect(stderr).toMatch(/^a\.f90:2:5: error: .*'a\.f90' uses 'b', and 'b\.f90' uses 'a' \[module-cycle\]/);
    expect([status, stdout.includes("acc.parallel")]).toEqual([1, true]);
  });
});

test("a folder's sources do not include those that CMake and npm leave there", () => {
  const cwd = folderWith({ "a.c": c, "build/CMakeFiles/id.c": "?", "node_modules/x/y.c": "?" });
  expect(acclower(["check", "."], { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
});
