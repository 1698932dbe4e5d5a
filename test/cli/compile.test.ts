import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { acclower, executable, folderWith, root, runProgram } from "../support/cli.ts";

const c = `#include <stdio.h>
#define TWICE(x) \\
  ((x) * 2) /* comment */
void scale(int n, float *a) {
#pragma acc parallel loop \\
  copy(a[0:n])
\tfor (int i = 0; i < n; i++) a[i] = TWICE(a[i]); // comment
}
`;
const fortran = `subroutine scale(n, a) ! comment
  real :: a(n)
  !$acc parallel loop &
  !$acc copy(a)
  do i = 1, n
\ta(i) = &
      & 2 * a(i)
  end do
end
`;
const fixed = `c comment
      subroutine scale(n, a)
      real a(n)
c$acc parallel loop
      do 10 i = 1, n
      a(i) = 2 *
     &a(i)
   10 continue
      end
`;

const read = (...parts: string[]) => readFileSync(join(...parts), "latin1");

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

test("files as people save them compile as clean ones do", () => {
  const variants: Record<string, (text: string) => string> = {
    clean: (text) => text,
    crlf: (text) => text.replaceAll("\n", "\r\n"),
    "byte-order mark": (text) => `\xef\xbb\xbf${text}`,
    "no final newline": (text) => text.trimEnd(),
    "form feed": (text) => `${text}\f\n`.replace("\n", "\n\f\n"),
    "latin-1 é": (text) => text.replaceAll("comment", "caf\xe9"),
    "utf-8": (text) => text.replaceAll("comment", "caf\xc3\xa9 \xe2\x80\xa8"),
  };
  const sources = { "a.c": c, "b.f90": fortran, "c.F90": fortran, "d.f": fixed, "e.F": fixed };
  const files = Object.fromEntries(
    Object.entries(variants).flatMap(([variant, change]) =>
      Object.entries(sources).map(([name, text]) => [`${variant}/${name}`, Buffer.from(change(text), "latin1")]),
    ),
  );
  for (const name of ["d.f", "e.F"]) {
    files[`numbered/${name}`] = Buffer.from(fixed.replace(/^.+$/gm, (line) => `${line.padEnd(72)}SEQ00010`));
    files[`tabs/${name}`] = Buffer.from(fixed.replace(/^ {6}/gm, "\t").replace("     &", "\t1"));
  }
  const cwd = folderWith(files);
  expect(acclower([...Object.keys(files), "--out-dir", "out"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  for (const path of Object.keys(files)) {
    const output = path.replace(/\.\w+$/, ".mlir");
    expect(read(cwd, "out", output), path).toBe(read(cwd, "out", output.replace(/^[^/]*/, "clean")));
  }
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

test("a file that fails does not stop the others, nor touch its old output", () => {
  const cwd = folderWith({ "bad.c": "int x = ;", "good.c": c, "out/bad.mlir": "old" });
  expect(acclower(["bad.c", "missing.c", "good.c", "--out-dir", "out"], { cwd }).status).toBe(1);
  expect(readdirSync(join(cwd, "out"))).toEqual(["bad.mlir", "good.mlir"]);
  expect(read(cwd, "out/bad.mlir")).toBe("old");
});

test("an output never overwrites an input, under any name", () => {
  const cwd = folderWith({ "a.c": '#include "h.h"', "h.h": "int x;" });
  symlinkSync("a.c", join(cwd, "link.mlir"));
  for (const output of ["./a.c", "link.mlir", "h.h"]) {
    expect(acclower(["a.c", "-o", output], { cwd }).stderr).toContain("would overwrite an input");
  }
  expect([read(cwd, "a.c"), read(cwd, "h.h")]).toEqual(['#include "h.h"', "int x;"]);
});

test("a closed pipe is quiet", () => {
  const cwd = folderWith({ "a.c": Array.from({ length: 3000 }, (_, n) => `int v${n};`).join("") });
  const script = 'set -o pipefail; "$0" "$1" a.c | head -c 1';
  expect(runProgram("bash", ["-c", script, process.execPath, executable], { cwd })).toEqual({
    status: 0,
    stdout: "m",
    stderr: "",
  });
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

test("deep nesting compiles, or is an error", () => {
  const nested = (depth: number) => `int f(int x) { return ${"-(".repeat(depth)}x${")".repeat(depth)}; }`;
  const cwd = folderWith({ "deep.c": nested(250), "deeper.c": nested(200_000) });
  expect(acclower(["deep.c"], { cwd }).status).toBe(0);
  expect(acclower(["deeper.c"], { cwd })).toMatchObject({ status: 1, stderr: expect.stringContaining("[limit]") });
});

test("a file past the size limit is an error", () => {
  const cwd = folderWith({ "a.c": "" });
  truncateSync(join(cwd, "a.c"), 2 ** 30);
  expect(acclower(["a.c"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("larger than 64 MiB"),
  });
});

test("the cache sees edits, and may be damaged or unusable", () => {
  const cwd = folderWith({ "a.c": "#include <n.h>\nint a[N];", "system/n.h": "#ifndef N\n#define N 11\n#endif\n" });
  const length = (cache = "cache", ...flags: string[]) =>
    /array<(\d+)/.exec(
      acclower(["-isystem", "system", "-I.", ...flags, "a.c"], { cwd, env: { ACCLOWER_CACHE: cache } }).stdout,
    )?.[1];
  expect([length(), length(), length("cache", "-DN=5")]).toEqual(["11", "11", "5"]);
  expect(statSync(join(cwd, "cache")).mode & 0o77).toBe(0);
  writeFileSync(join(cwd, "system/n.h"), "#ifndef N\n#define N 12\n#endif\n");
  expect(length()).toBe("12");

  for (const entry of readdirSync(join(cwd, "cache"), { recursive: true, encoding: "utf8" })) {
    const status = statSync(join(cwd, "cache", entry));
    if (status.isFile()) truncateSync(join(cwd, "cache", entry), status.size - 9);
  }
  expect([length(), length("a.c/not-a-folder")]).toEqual(["12", "12"]);
  writeFileSync(join(cwd, "n.h"), "#define N 13");
  expect(length()).toBe("13");
});

test("an output keeps its permissions, and npm start runs from the caller's folder", () => {
  const cwd = folderWith({ "a.c": c, "a.mlir": "" });
  chmodSync(join(cwd, "a.mlir"), 0o600);
  expect(runProgram("npm", ["--prefix", root, "start", "--", "a.c", "-o", "a.mlir"], { cwd }).status).toBe(0);
  expect(read(cwd, "a.mlir")).toContain("acc.parallel");
  expect(statSync(join(cwd, "a.mlir")).mode & 0o777).toBe(0o600);
});
