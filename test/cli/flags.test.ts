// Each flag, attribute, pragma and directive has its effect or is an error. The programs in test/programs show more effects.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { acclower, folderWith, shell } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

function compile(name: string, text: string, ...flags: string[]) {
  return acclower(["compile", name, ...flags], { cwd: folderWith({ [name]: text }) });
}

function run(name: string, text: string, ...flags: string[]) {
  const { status, stdout, stderr } = acclower(["run", name, ...flags], { cwd: folderWith({ [name]: text }) });
  return { status, stderr, printed: stdout.trim().replace(/\s+/g, " ") };
}

const warned = '#warning "here"\nint f(void) { return g(); }\n';

test.for([
  ["", "warning warning"],
  ["-w", ""],
  ["-Werror", "error error"],
  ["-Werror -w", ""],
  ["-Werror -Wno-error", "warning warning"],
  ["-Werror -Wno-error=cpp", "warning error"],
  ["-Werror=implicit-function-declaration", "warning error"],
  ["-Werror=implicit-int -Wall", "warning warning"],
  ["-pedantic-errors -Wno-warning-directive", "error"],
])("the warnings under '%s' are: %s", ([flags, severities]) => {
  const { status, stderr } = compile("a.c", warned, ...flags.split(" ").filter(Boolean));
  expect([...stderr.matchAll(/: (warning|error):/g)].map(([, severity]) => severity).join(" ")).toBe(severities);
  expect(status).toBe(Number(severities.includes("error")));
});

llvmTest("-Werror keeps a build from making anything", () => {
  const cwd = folderWith({ "a.c": warned });
  expect(acclower(["build", "-c", "-Werror", "a.c"], { cwd }).status).toBe(1);
  expect(readdirSync(cwd)).toEqual(["a.c"]);
});

test.for([
  ["-fshort-wchar", /'-fshort-wchar' is not supported: it changes how values are stored/],
  ["-fno-underscoring", /not supported/],
  ["-fsome-new-flag", /unknown option/],
  ["-finit-real=one", /'-finit-real=' takes one of zero, inf/],
  ["-fvisibility=secret", /takes one of default, hidden/],
] as const)("%s is a wrong call", ([flag, message]) => {
  expect(compile("a.c", "", flag)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("a refused flag in a compilation database stops 'compile', but not 'check'", () => {
  const entry = { directory: ".", file: "a.c", command: "gcc -fshort-wchar -fother -c a.c" };
  const cwd = folderWith({ "a.c": "char c = 200;\n", "compile_commands.json": JSON.stringify([entry]) });
  expect(acclower(["compile", "-p", ".", "a.c"], { cwd }).stderr).toMatch(/'-fshort-wchar' is not supported/);
  expect(acclower(["check", "-p", ".", "a.c"], { cwd }).status).toBe(0);
});

test("a pass whose name starts with 'o' is not taken for an output", () => {
  const cwd = folderWith({ "a.mlir": "" });
  const { status, stderr } = acclower(["opt", "a.mlir", "-offload-no-such-pass"], { cwd });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/unknown .*offload-no-such-pass/) });
  expect(readdirSync(cwd)).toEqual(["a.mlir"]);
});

test("-x applies to the files after it", () => {
  const cwd = folderWith({ "a.c": "int class;\n", "b.c": "class B {};\n", "c.c": "int new;\n" });
  const args = ["check", "a.c", "-x", "c++", "b.c", "-x", "none", "c.c"];
  expect(acclower(args, { cwd })).toMatchObject({ status: 0 });
  expect(acclower(["check", "b.c", "-x", "c++"], { cwd })).toMatchObject({ status: 0 });
});

test("-fpreprocessed replaces no macro again", () => {
  expect(compile("a.i", "int linux, N;\n", "-DN=1", "-fpreprocessed").status).toBe(0);
});

test("'compile' takes the flags that bind the optimizer", () => {
  const text = "double f(int *n, double x) { return (*n + 1) * x + x; }\n";
  const liberties = /nsw|tbaa|contract/g;
  expect(new Set(compile("a.c", text).stdout.match(liberties)).size).toBe(3);
  const { status, stdout } = compile("a.c", text, "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off");
  expect([status, stdout.match(liberties)]).toEqual([0, null]);
});

test.for([
  [
    "a.c",
    "int x __attribute__((novel));",
    "",
    /1:22: error: the attribute 'novel' is not supported: we do not know it/,
  ],
  ["a.c", "int *__attribute__((address_space(1))) *p;", "", /1:21: error: the attribute 'address_space'/],
  ["a.cpp", "template <class T> struct [[gnu::ms_struct]] S {};", "", /1:29: error: the attribute 'ms_struct'/],
  ["a.c", 'void f(void) { register long r asm("r10"); }', "", /1:30: error: a variable in a named register/],
  ["a.c", "#pragma clang attribute pop", "", /1:9: error: '#pragma clang attribute' is not supported/],
  ["a.c", "#pragma GCC novel", "", /1:9: error: '#pragma GCC novel' is not supported/],
  ["a.c", '#pragma GCC optimize("trapv")', "", /1:\d+: error: the option 'trapv'/],
  ["a.c", "void f(void) { auto x; }", "-std=c23", /1:21: error: an inferred type needs an initializer/],
  [
    "a.c",
    "void f(int s) {\n#pragma omp parallel reduction(own : s)\ns++; }",
    "-fopenmp",
    /2:22: error: .*own reduction/,
  ],
  [
    "a.c",
    "void f(void) {\n#pragma omp masked filter(1)\nf(); }",
    "-fopenmp",
    /2:20: error: the OpenMP clause 'filter'/,
  ],
  ["a.f90", "!$omp novel\nend", "-fopenmp", /1:7: error: the OpenMP directive 'novel'/],
  ["a.f90", "!$omp parallel\nx = 1\nend", "-fopenmp", /1:7: error: this OpenMP 'parallel' has no 'end parallel'/],
  ["a.f90", "!GCC$ attributes weak :: f\nend", "", /1:1: error: 'weak' in a directive for gfortran/],
  ["a.f90", "!DIR$ fixed\nend", "", /1:1: error: a change of source form/],
  ["a.f90", "total = 5\nend", "-fimplicit-none", /1:1: error: 'total' is not declared/],
  ["a.f90", "x = 1d0 / 3\nend", "-fdefault-real-8", /1:5: error: .*real\(16\).*add -fdefault-double-8/],
] as const)("%s: '%s' is an error at its line", ([name, text, flag, message]) => {
  const flags = flag === "" ? [] : [flag];
  expect(compile(name, `${text}\n`, ...flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});

llvmTest("-fdefault-real-8 widens double precision, unless -fdefault-double-8 is given", () => {
  const text = "print *, kind(1.0), kind(1d0)\nend\n";
  expect(run("a.f90", text, "-fdefault-real-8").printed).toBe("8 16");
  expect(run("a.f90", text, "-fdefault-real-8", "-fdefault-double-8").printed).toBe("8 8");
});

llvmTest("-ffpe-trap stops at a division by zero, but not at one that a test guards", () => {
  const guarded =
    "real :: a(8)\ncall random_number(a)\na = aint(a)\nwhere (a /= 0) a = 1 / a\nprint *, 'safe'\nflush(6)\n";
  const { status, printed } = run("a.f90", `${guarded}print *, 1 / a(1)\nend\n`, "-ffpe-trap=zero");
  expect({ status, printed }).toEqual({ status: 136, printed: "safe" });
  expect(run("a.c", "volatile double x;\nint main(void) { x = 1 / x; }\n", "-Ktrap=fp").status).toBe(136);
});

llvmTest("the flags for C's layout and constants have their effects", () => {
  const text = `enum E { e }; struct S { char c; double d; };
    int main(void) { __builtin_printf("%zu %zu %zu", sizeof(enum E), sizeof(struct S), sizeof 1.0); }`;
  expect(run("a.c", text, "-fshort-enums", "-fpack-struct=2", "-fsingle-precision-constant").printed).toBe("1 10 4");
});

llvmTest("hidden symbols stay within their shared library, and -fcommon merges tentative ones", () => {
  const library = `
    __attribute__((visibility("hidden"))) int marked = K;
    int flagged = K;
    #pragma GCC visibility push(default)
    int exported = K;
    #pragma GCC visibility pop
    struct __attribute__((visibility("default"))) API { virtual int digits(); };
    int API::digits() { return 100 * marked + 10 * flagged + exported; }`;
  const main = `
    struct One { virtual int digits(); };
    struct Two { virtual int digits(); };
    extern "C" int first(), second();
    int main() { __builtin_printf("%d %d %d", One().digits(), Two().digits(), first() + second()); }`;
  const cwd = folderWith({
    ...{ "library.cpp": library, "main.cpp": main },
    ...{ "first.c": "int count; int first(void) { return ++count; }" },
    ...{ "second.c": "int count; int second(void) { return ++count; }" },
  });
  const script = `
    acclower build -shared -fvisibility=hidden -DK=1 -DAPI=One library.cpp -o libone.so
    acclower build -shared -fvisibility=hidden -DK=2 -DAPI=Two library.cpp -o libtwo.so
    acclower run -fcommon main.cpp first.c second.c -L. -lone -ltwo -Wl,-rpath,.`;
  expect(shell(script, { cwd })).toMatchObject({ status: 0, stdout: "111 221 3" });
});

llvmTest("-fvisibility=hidden applies to Fortran too", () => {
  const cwd = folderWith({
    "state.F90":
      "module state\ninteger, bind(c) :: count = K\nend\ninteger function get() bind(c)\nuse state\nget = count\nend\n",
    "api.c": 'int get(void); __attribute__((visibility("default"))) int API(void) { return get(); }',
    "main.c": "int one(void), two(void); int main(void) { return 10 * one() + two(); }",
  });
  const script = `
    acclower build -shared -fvisibility=hidden -DK=1 -DAPI=one state.F90 api.c -o libone.so
    acclower build -shared -fvisibility=hidden -DK=2 -DAPI=two state.F90 api.c -o libtwo.so
    acclower run main.c -L. -lone -ltwo -Wl,-rpath,.`;
  expect(shell(script, { cwd }).status).toBe(12);
});

llvmTest("a function of a C library may throw what its callback throws", () => {
  const cwd = folderWith({
    "system/events.h": 'extern "C" void dispatch(void);\n',
    "events.cpp": 'extern "C" void dispatch(void) { throw 7; }\n',
    "main.cpp": "#include <events.h>\nint main() { try { dispatch(); } catch (int code) { return code; } }\n",
  });
  expect(acclower(["run", "-isystem", "system", "main.cpp", "events.cpp"], { cwd }).status).toBe(7);
});
