// The check and routines commands, as a user runs them.
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { describe, expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";
import { readSarif } from "../support/sarif.ts";

const kernel = (call: string, name = "run") =>
  `void ${name}(float *a) {\n#pragma acc parallel loop\n  for (int i = 0; i < 8; i++) a[i] = ${call}(a[i]);\n}\n`;

/** `path:line rule`, for each diagnostic. */
function findings(cwd: string, ...args: string[]) {
  const { stdout, stderr } = acclower(["check", "--format", "json", ...args], { cwd });
  expect(stderr).toBe("");
  const entries: { file: string; line: number; rule: string; severity: string }[] = JSON.parse(stdout);
  return entries.map(({ file, line, rule, severity }) => `${file}:${line} ${severity} ${rule}`);
}

describe("a program of several files", () => {
  test("the notes follow the calls back to the compute construct, across languages", () => {
    const cwd = folderWith({
      "main.f90": `program main
  interface
    real function outer(x) bind(c)
      !$acc routine seq
      real, value :: x
    end function
  end interface
  !$acc serial
  x = outer(1.0)
  !$acc end serial
end program
`,
      "outer.c":
        "float leaf(float);\nstatic float inner(float x) { return leaf(x); }\n#pragma acc routine seq\nfloat outer(float x) { return inner(x); }\n",
      "leaf.c": "float leaf(float x) { return x; }\n",
    });
    const { status, stderr } = acclower(["check", "."], { cwd });
    expect(stderr.split("\n").filter((line) => /^\w/.test(line))).toEqual([
      "outer.c:2:38: error: 'leaf' is called on the device, but has no device version [missing-routine]",
      "leaf.c:1:7: note: 'leaf' is defined here, with no 'routine' directive",
      "outer.c:4:31: note: 'inner' is called here, in 'outer'",
      "main.f90:9:7: note: 'outer' is called here, in 'main'",
      "main.f90:8:9: note: the call is in this 'serial' construct",
    ]);
    expect(status).toBe(1);
  });

  test("each program of a folder is linked with the nearest variant, and one good variant is enough", () => {
    const caller = `#pragma acc routine seq\nfloat f(float);\n${kernel("f")}int main(void) {}\n`;
    const [good, bad] = ["#pragma acc routine seq\n", ""].map(
      (directive) => `${directive}float f(float x) { return x; }\n`,
    );
    const cwd = folderWith({
      ...{ "gpu/main.c": caller, "gpu/f.c": good, "gpu/f_serial.c": bad },
      ...{ "old/main.c": caller, "old/f.c": bad, "old/other.c": `${good}int main(void) {}\n` },
    });
    expect(findings(cwd, ".")).toEqual(["old/main.c:1 error routine-on-declaration-only"]);
  });

  test("levels, bind names and nohost are compared between files", () => {
    const cwd = folderWith({
      "a.c": `#pragma acc routine seq bind("one")\nvoid f(void);\n#pragma acc routine gang\nvoid g(void);\nvoid h(void);\nvoid k(void) { h(); }\n`,
      "b.c": `#pragma acc routine seq bind("two")\nvoid f(void) {}\n#pragma acc routine gang(dim:2)\nvoid g(void) {}\n#pragma acc routine seq nohost\nvoid h(void) {}\n`,
    });
    expect(findings(cwd, ".")).toEqual([
      "a.c:1 error routine-mismatch",
      "a.c:3 error routine-mismatch",
      "a.c:6 error nohost-call",
    ]);
  });

  test("a missing header or module gives one warning, and what depends on it is not faulted", () => {
    const c = `#include <no_such_mpi.h>\n#if VERSION < 3\n#error too old\n#endif\nvoid NAME(Comm *c) {\n#pragma acc parallel loop default(none) copy(c->data[0:SIZE]) async(QUEUE)\n  for (Index i = 0; i < SIZE; i++) c->data[i] = rank_of(c, WORLD);\n}\n`;
    const fortran = `subroutine NAME(a)\n  use no_such_netcdf\n  implicit none\n  real(wp) :: a(nx)\n  integer :: i\n  !$acc parallel loop collapse(depth) default(none) copy(a) reduction(+:total)\n  do i = 1, nx\n    call put(a(i), fill(i))\n  end do\nend subroutine\n`;
    const files = { "a.c": c, "b.c": c, "c.f90": fortran, "d.f90": fortran };
    const cwd = folderWith(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace("NAME", name[0] + "1")])),
    );
    expect(findings(cwd, ".")).toEqual(["a.c:1 warning missing-include", "c.f90:2 warning missing-module"]);
  });

  test("the folders that hold missing headers are named, and a length from one is not faulted", () => {
    const cwd = folderWith({
      "src/a.c": '#include "n.h"\n#include <lib/m.h>\n#include "two.h"\nvoid f(void) { int a[N] = {1}; }\n',
      ...{ "my base/n.h": "", "include/lib/m.h": "", "x/two.h": "", "y/two.h": "" },
    });
    const { status, stderr } = acclower(["check", "."], { cwd });
    expect([status, stderr]).toEqual([0, expect.stringContaining("add -Iinclude '-Imy base', or")]);
  });

  test("what comes through a Fortran module is shown in the module's source", () => {
    const cwd = folderWith({
      "m.f90":
        "module m\nreal :: g\ninterface\nsubroutine s\n!$acc routine vector bind(gone)\nend\nend interface\nend\n",
      "u.f90": "subroutine u\nuse m\n!$acc routine seq\nx = g\ncall s\nend\n",
    });
    const places = acclower(["check", "."], { cwd }).stderr.match(/^\S+:\d+(?=:\d+:)/gm);
    expect(places).toEqual([
      "m.f90:5",
      "u.f90:5",
      "u.f90:3",
      "u.f90:4",
      "m.f90:2",
      "u.f90:3",
      "u.f90:5",
      "m.f90:5",
      "u.f90:3",
    ]);
  });

  test("a piece of code that another file includes is checked only there", () => {
    const cwd = folderWith({
      "main.f90": "real :: a(4)\ninclude 'body.f90'\nend\n",
      "body.f90": "!$acc update self(a(1:5))\n",
    });
    expect(findings(cwd, ".")).toEqual(["body.f90:1 warning section-out-of-bounds"]);
  });

  test("-p gives the files and their flags", () => {
    const cwd = folderWith({ "src/a.c": "#pragma acc routine LEVEL\nvoid f(void);\n", "src/unlisted.c": "?" });
    const database = JSON.stringify([
      { directory: join(cwd, "src"), file: "a.c", command: "cc '-DLEVEL=seq gang' -c a.c" },
      { directory: cwd, file: "kernel.cu", command: "nvcc kernel.cu" },
    ]);
    expect(findings(cwd, "-p", folderWith({ "compile_commands.json": database }))).toEqual([
      "src/a.c:1 error conflicting-clauses",
    ]);
  });

  test("--device-type says which devices call the routines", () => {
    const cwd = folderWith({
      "a.c": `#pragma acc routine device_type(nvidia) seq\nfloat f(float x) { return x; }\n${kernel("f")}`,
    });
    expect(findings(cwd, ".")).toEqual([]);
    expect(findings(cwd, ".", "--device-type", "Radeon")).toEqual(["a.c:5 error routine-without-level"]);
  });

  test("compile only warns of what another file could put right, and applies the rules to all that it is given", () => {
    const cwd = folderWith({ "a.c": `float f(float);\n${kernel("f")}`, "f.c": "float f(float x) { return x; }\n" });
    expect(acclower(["a.c"], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/warning.*routine-not-visible/),
    });
    const both = acclower(["a.c", "f.c", "--out-dir", "out"], { cwd });
    expect(both.stderr.match(/\[[a-z-]+\]$/gm)).toEqual(["[missing-routine]"]);
    expect(both.status).toBe(1);
  });
});

test("warnings are turned off by flag or comment, and --strict makes portability an error", () => {
  const cwd = folderWith({
    "a.c": `float a[4];
void f(void) {
#pragma acc enter data pcopyin(a[0:5])
#pragma acc enter data pcopyin(a[0:5]) // acclower-ignore(portability)
#pragma acc enter data pcopyin(a[0:5]) /* acclower-ignore */
#pragma acc enter data copy(a) // acclower-ignore
}
`,
  });
  const always = "a.c:6 error clause-not-allowed";
  const bounds = (line: number) => `a.c:${line} warning section-out-of-bounds`;
  expect(findings(cwd, "a.c")).toEqual(["a.c:3 warning portability", bounds(3), bounds(4), always]);
  expect(findings(cwd, "a.c", "--strict", "--disable", "section-out-of-bounds")).toEqual([
    "a.c:3 error portability",
    always,
  ]);
  expect(acclower(["check", "a.c", "--disable", "clause-not-allowed"], { cwd }).status).toBe(2);
});

llvmTest("default(none) can be waived, and unlisted variables then get their implicit attributes", () => {
  const cwd = folderWith({
    "a.f90": `real :: a(4), b(4) = 1
scale = 3
!$acc parallel loop default(none) copyout(a)
do i = 1, 4
  a(i) = scale * b(i) ! acclower-ignore
  b(i) = 2
end do
print '(2i3)', nint(sum(a)), nint(sum(b))
end
`,
  });
  for (const command of ["compile", "check", "remarks", "run"]) {
    const { status, stdout, stderr } = acclower([command, "a.f90"], { cwd });
    expect([status, /func|12/.test(stdout), stderr.match(/error: .*\[default-none/g)?.length], command).toEqual([
      1,
      false,
      2,
    ]);
  }
  expect(acclower(["remarks", "--disable", "default-none", "a.f90"], { cwd }).stdout).toContain("implicit copy(b)");
  expect(acclower(["run", "-O0", "--disable", "default-none", "a.f90"], { cwd })).toEqual({
    status: 0,
    stdout: " 12  8\n",
    stderr: "",
  });
});

describe("calls that are chosen at run time", () => {
  test("a procedure whose address device code takes needs a device version, and the pointer is then good", () => {
    const cwd = folderWith({
      "c/main.c": `float far(float);\nstatic float apply(float (*f)(float), float x) { return f(x); }\n${kernel("apply(far, 1) + (float)")}`,
      "c/far.c": "float far(float x) { return x; }\n",
      "f/main.f90": `module m
contains
  subroutine apply(f)
    external f
    call f()
  end
end
subroutine run(given)
  use m
  external far, given
  !$acc serial
  call apply(far)
  !$acc end serial
end
`,
      "f/far.f90": "subroutine far\nend\n",
      "host.f90": "subroutine run(given)\n!$acc serial\ncall given()\n!$acc end serial\nend\n",
    });
    expect(findings(cwd, "c")).toEqual(["c/main.c:5 error missing-routine"]);
    expect(findings(cwd, "f")).toEqual(["f/main.f90:12 error missing-routine"]);
    expect(findings(cwd, "host.f90")).toEqual(["host.f90:3 warning indirect-call"]);
    expect(findings(cwd, "host.f90", "--device-type", "multicore")).toEqual([]);
  });

  llvmTest("the virtual functions of an object that the device makes run there without a directive", () => {
    const source = `struct B { virtual int f() { return 1; } };
struct D : B { int f() override { return 7; } };
int main() {
  int result;
#pragma acc serial copyout(result)
  { D d; B &b = d; result = b.f(); }
  return result;
}`;
    expect(acclower(["run", "-O0", "a.cpp"], { cwd: folderWith({ "a.cpp": source }) })).toEqual({
      status: 7,
      stdout: "",
      stderr: "",
    });
  });

  test("a virtual call needs an object that the device made, all of whose virtual functions have device versions", () => {
    const classes =
      "struct B { virtual float f(float x) { return x; } };\nstruct D : B { float f(float) override; };\n";
    const cwd = folderWith({
      "host.cpp": `${classes}B *b;\n${kernel("b->f")}`,
      "device.cpp": `${classes}static float made(float x) { D d; B &b = d; return b.f(x); }\n${kernel("made")}`,
      "d.cpp": `${classes}float D::f(float x) { return 2 * x; }\n`,
    });
    expect(findings(cwd, "host.cpp", "d.cpp")).toEqual(["host.cpp:6 warning indirect-call"]);
    expect(findings(cwd, "device.cpp", "d.cpp")).toEqual([
      expect.stringMatching(/^device.cpp:\d error missing-routine/),
    ]);
  });
});

describe("formats", () => {
  const files = { "a, b%.c": "void f(int n) {\n#pragma acc wait /* é😀 */ if(n) if(0)\n}\n" };

  test("SARIF has encoded paths, UTF-16 columns, notes and fixes", () => {
    const { status, stdout } = acclower(["check", ".", "--format", "sarif"], { cwd: folderWith(files) });
    const { tool, results } = readSarif(stdout);
    const region = { startLine: 2, startColumn: 34, endColumn: 39 };
    expect([status, tool.driver.rules[0].id]).toEqual([1, "repeated-clause"]);
    expect(results).toMatchObject([
      {
        ...{ ruleId: "repeated-clause", ruleIndex: 0, level: "error" },
        locations: [{ physicalLocation: { artifactLocation: { uri: "a%2C%20b%25.c" }, region } }],
        relatedLocations: [{ message: { text: "it first appears here" } }],
        fixes: [{ artifactChanges: [{ replacements: [{ deletedRegion: region, insertedContent: { text: "" } }] }] }],
      },
    ]);
  });

  test("GitHub's commands are escaped", () => {
    expect(acclower(["check", ".", "--format", "github"], { cwd: folderWith(files) }).stdout).toBe(
      "::error file=a%2C b%25.c,line=2,col=34,endColumn=39,title=repeated-clause::'if' may appear only once on this directive%0Aa, b%25.c:2: note: it first appears here\n",
    );
  });
});

describe("fixes", () => {
  const latin1 = (text: string) => Buffer.from(text, "latin1");
  const before = {
    "math.h": "\xef\xbb\xbffloat first(float);\r\n\tfloat second(float); /* caf\xe9 */",
    "first.c": '#include "math.h"\nfloat first(float x) { return second(x); }\n',
    "second.c": '#include "math.h"\nfloat\nsecond(float x) { return x; }\n',
    "main.c": `#include "math.h"\n${kernel("first").replace("loop", "loop pcopy(a[0:8])")}`,
    "old.f": "      subroutine s(x)\r\n      implicit none\r\n      real x\r\n      end\r\n",
    "use.f90": "!$acc serial\ncall s(x)\n!$acc end serial\nend\n",
  };
  const R = "#pragma acc routine seq";
  const after = {
    "math.h": `\xef\xbb\xbf${R}\r\nfloat first(float);\r\n\t${R}\r\n\tfloat second(float); /* caf\xe9 */`,
    "first.c": before["first.c"].replace("float first", `${R}\nfloat first`),
    "second.c": before["second.c"].replace("float\n", `${R}\nfloat\n`),
    "main.c": before["main.c"].replace("pcopy", "copy"),
    "old.f": before["old.f"].replace("      real", "!$acc routine seq\r\n      real"),
    "use.f90": `!$acc routine(s) seq\n${before["use.f90"]}`,
  };
  const project = () =>
    folderWith(Object.fromEntries(Object.entries(before).map(([name, text]) => [name, latin1(text)])));
  const contents = (cwd: string) =>
    Object.fromEntries(Object.keys(before).map((name) => [name, readFileSync(join(cwd, name), "latin1")]));

  test("--fix goes on until the program is clean, and keeps every other byte and the permissions", () => {
    const cwd = project();
    chmodSync(join(cwd, "main.c"), 0o640);
    expect(acclower(["check", ".", "--fix"], { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^acclower: applied \d fixes.*\n$/),
    });
    expect(contents(cwd)).toEqual(after);
    expect(statSync(join(cwd, "main.c")).mode & 0o777).toBe(0o640);
  });

  test("--diff prints the same changes as a patch, and writes nothing", () => {
    const cwd = project();
    const { status, stdout } = acclower(["check", ".", "--diff"], { cwd });
    const asText = (bytes: string) => latin1(bytes).toString();
    const patched = parsePatch(stdout).map((patch) => {
      const name = patch.newFileName as keyof typeof before;
      return [name, applyPatch(asText(before[name]), patch)];
    });
    expect(Object.fromEntries(patched)).toEqual(
      Object.fromEntries(Object.entries(after).map(([name, text]) => [name, asText(text)])),
    );
    expect([status, contents(cwd)]).toEqual([1, before]);
  });

  test("a fix that needs the author is not applied", () => {
    const files = {
      "f.c": "float f(float x) {\n#pragma acc loop vector\n  for (int i = 0; i < 8; i++);\n  return x;\n}\n",
      "g.f": `      subroutine g\n${"!$acc routine".padEnd(72)}00000020\n      end\n`,
      "main.c": `float f(float);\n${kernel("f")}`,
    };
    const cwd = folderWith(files);
    expect(acclower(["check", ".", "--fix"], { cwd }).status).toBe(1);
    for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  });
});

describe("routines", () => {
  const files = {
    "a.c": `#pragma acc routine device_type(nvidia) gang(dim:2) bind("wide_gpu") device_type(host) seq\nfloat wide(float);\nstatic float helper(float x) { return x; }\n${kernel("helper")}`,
    "b.f90": "subroutine wide_gpu()\n  !$acc routine gang nohost\nend subroutine\n",
  };

  test("JSON for one device", () => {
    const { stdout } = acclower(["routines", ".", "--device-type", "nvidia", "--format", "json"], {
      cwd: folderWith(files),
    });
    const rest = { gangDim: null, bind: null, nohost: false, implicit: false };
    expect(JSON.parse(stdout)).toEqual([
      { ...rest, name: "wide", level: "gang", gangDim: 2, bind: "wide_gpu", file: "a.c", line: 1 },
      { ...rest, name: "helper", level: "seq", implicit: true, file: "a.c", line: 6 },
      { ...rest, name: "wide_gpu", level: "gang", gangDim: 1, nohost: true, file: "b.f90", line: 2 },
    ]);
  });

  test("a table for all devices", () => {
    expect(acclower(["routines", "."], { cwd: folderWith(files) }).stdout).toMatchInlineSnapshot(`
      "routine   host  multicore  nvidia                      radeon  nohost  directive  from
      wide      seq   -          gang(dim:2) bind(wide_gpu)  -       no      explicit   a.c:1
      helper    seq   seq        seq                         seq     no      implicit   a.c:6
      wide_gpu  gang  gang       gang                        gang    yes     explicit   b.f90:2
      "
    `);
  });

  test("a Graphviz graph", () => {
    expect(acclower(["routines", ".", "--format", "dot"], { cwd: folderWith(files) }).stdout).toMatchInlineSnapshot(`
      "digraph routines {
        rankdir=LR;
        n0 [label="wide\\ngang(dim:2) bind(wide_gpu)", style="filled", fillcolor=lightsalmon];
        n1 [label="helper\\nseq", style="filled,dashed", fillcolor=lightblue];
        n2 [label="wide_gpu\\ngang nohost", style="filled", fillcolor=lightsalmon];
        n3 [label="run", shape=box];
        n3 -> n1;
        n0 -> n2 [style=dotted, label=bind];
      }
      "
    `);
  });
});
