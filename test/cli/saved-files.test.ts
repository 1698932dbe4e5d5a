// Files as people save them.
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read } from "../support/cli.ts";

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

test("they compile as clean ones do", () => {
  const variants: Record<string, (text: string) => string> = {
    clean: (text) => text,
    crlf: (text) => text.replaceAll("\n", "\r\n"),
    cr: (text) => text.replaceAll("\n", "\r"),
    "byte-order mark": (text) => `\xef\xbb\xbf${text}`,
    "no final newline": (text) => text.trimEnd(),
    "form feed": (text) => `${text}\f\n`.replace("\n", "\n\f\n"),
    "latin-1 é": (text) => text.replaceAll("comment", "caf\xe9"),
    "utf-8": (text) => text.replaceAll("comment", "caf\xc3\xa9 \xe2\x80\xa8"),
  };
  const sources = { "a.c": c, "f.cpp": c, "b.f90": fortran, "c.F90": fortran, "d.f": fixed, "e.F": fixed };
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

test("included files and files of flags may be saved in the same ways", () => {
  const files = {
    "a.c": '#include "né.h"\nint a[N + M];\n',
    "né.h": "#define N \\\n  40\n",
    "b.f90": "include 'k é.inc'\ninteger :: b(k)\ncommon b\nend\n",
    "k é.inc": "integer, parameter :: k = &\n  7\n",
    flags: "-DM=2\na.c\nb.f90\n",
  };
  const windows = Object.entries(files).map(([name, text]) => [name, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  const [clean, saved] = [files, Object.fromEntries(windows)].map((all) =>
    acclower(["@flags"], { cwd: folderWith(all) }),
  );
  expect(clean.stdout).toMatch(/array<42 x i32>[^]*array<28xi8>/);
  expect(saved).toEqual(clean);
});

test("the bytes of a string stay as they are, in any encoding", () => {
  const text = "\xe9\xc3\xa9\t";
  const cwd = folderWith({
    "a.c": Buffer.from(`char s[] = "${text}";`, "latin1"),
    "b.f90": Buffer.from(`print *, '${text}'\nend`, "latin1"),
  });
  for (const name of ["a.c", "b.f90"]) expect(acclower([name], { cwd }).stdout).toContain('"\\E9\\C3\\A9\\09');
});

test.for(["a.c", "b.f90", "wide.mlir"])("UTF-16 is named, also in what %s includes", (name) => {
  const wide = Buffer.from("\ufeff\n\n", "utf16le");
  const cwd = folderWith({ "a.c": '#include "wide"', "b.f90": "include 'wide'\nend", wide, "wide.mlir": wide });
  const { status, stderr } = acclower([name.endsWith("mlir") ? "opt" : "compile", name], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining("UTF-16")]);
});

test("output depends on neither the folder nor the number of threads, and has paths as they were typed", () => {
  const sources = Array.from({ length: 9 }, (_, n) => [
    `my src/${n}.${["c", "F90", "cpp"][n % 3]}`,
    [c, `module m${n}\ncontains\n${fortran}end\n`, `${c}void f() {\n#pragma acc data\n;\n}`][n % 3],
  ]);
  const [here, there] = [0, 1].map(() => folderWith(Object.fromEntries(sources)));
  for (const args of [["--mlir-print-debuginfo"], ["check", "--format", "sarif"], ["remarks"]]) {
    const one = acclower([...args, "my src"], { cwd: here, env: { ACCLOWER_JOBS: "1" } });
    expect([one.status, one.stdout]).toEqual([0, expect.stringMatching(/my( |%20)src\/2\.cpp/)]);
    const other = acclower([...args, "my src"], { cwd: there, env: { ACCLOWER_JOBS: "3" } });
    // SARIF says once where its relative paths start.
    expect({ ...other, stdout: other.stdout.replace(`file://${there}/`, `file://${here}/`) }).toEqual(one);
  }
  expect(acclower(["check", "./my src/../my src/2.cpp"], { cwd: here }).stderr).toMatch(/^\.\/my src\/\.\.\/my src\/2/);
  expect(acclower(["check", join(here, "my src/2.cpp")]).stderr.startsWith(here)).toBe(true);
});
