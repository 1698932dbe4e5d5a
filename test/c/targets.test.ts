// What differs between the CPU targets, beyond the layouts and calls that are generated: compared with Clang, and run.
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { targets, targetTest } from "../support/targets.ts";
import { compilersFor, linkAndRun } from "./differential.ts";

function macrosIn(listing: string) {
  return new Map([...listing.matchAll(/^#define (\w+) ?(.*)$/gm)].map(([, name, value]) => [name, value]));
}

llvmTest.for(targets.flatMap((target) => ["", "-fsigned-char", "-funsigned-char"].map((flag) => [target, flag])))(
  "each macro that is predefined for %s %s has Clang's value",
  ([target, flag]) => {
    const args = [`--target=${target}`, "-dM", "-E", "-fPIC", ...(flag ? [flag] : []), "-x", "c", "-"];
    const [ours, theirs] = [acclower(["build", ...args], { input: "" }), llvm("clang", args, { input: "" })].map(
      ({ stdout }) => macrosIn(stdout),
    );
    const differing = [...ours].filter(([name, value]) => theirs.has(name) && theirs.get(name) !== value);
    expect(differing.map(([name]) => name).filter((name) => !/VERSION__|version|patchlevel/.test(name))).toEqual([]);
    const telling = /^__(?:x86_64|aarch64|amd64|CHAR_UNSIGNED|WCHAR_UNSIGNED|ARM_ARCH)_*$/;
    const named = (macros: Map<string, string>) => [...macros.keys()].filter((name) => telling.test(name)).sort();
    expect(named(ours)).toEqual(named(theirs));
  },
);

const HEADER = `#include <stdarg.h>
#include <stdio.h>
typedef float Four __attribute__((vector_size(16)));
typedef short Half __attribute__((vector_size(8)));
struct Vectors { Four a, b; };
struct Empty {};
struct Floats : Empty { float x, y; };
struct Holder { Empty none; double x; };
struct Owner { long n; Owner(long); Owner(const Owner &); };
struct Left { virtual int first(); virtual int second(); int plain(); int l = 1; };
struct Right { virtual int third(); int other(); int r = 20; };
struct Both : Left, Right { int first() override; int third() override; };
using Method = int (Both::*)();
Method method(int);
int call(Both &, Method);
bool same(Method, Method);
Owner made(long, Owner, Empty, long);
Vectors mixed(Half, Vectors, Floats, Holder, signed char);
int listed(const char *, va_list);
int next();
inline int once() { static int value = next(); return value; }
int onceThere();
`;

const LIBRARY = `
Owner::Owner(long n) : n(n) {}
Owner::Owner(const Owner &other) : n(other.n + 100) {}
int Left::first() { return l; }
int Left::second() { return l + 1; }
int Left::plain() { return l + 2; }
int Right::third() { return r; }
int Right::other() { return r + 1; }
int Both::first() { return 300; }
int Both::third() { return 400; }
Method method(int which) {
  int (Right::*none)() = nullptr;
  Method all[] = {&Both::first, &Left::second, &Left::plain, &Both::third, none, &Right::third, &Right::other};
  return all[which];
}
int call(Both &object, Method method) { return method ? (object.*method)() : -1; }
bool same(Method a, Method b) { return a == b; }
Owner made(long a, Owner b, Empty, long c) { return Owner(a + 10 * b.n + 10000 * c); }
Vectors mixed(Half h, Vectors v, Floats f, Holder d, signed char c) { return {v.b + f.y, v.a * float(h[3] + d.x + c)}; }
int listed(const char *format, va_list list) {
  va_list copy;
  va_copy(copy, list);
  printf("%d ", va_arg(copy, int));
  va_end(copy);
  return __builtin_vprintf(format, list);
}
int next() { static int count; return ++count; }
int onceThere() { return once(); }
`;

const MAIN = `
static int show(const char *format, ...) {
  va_list list;
  va_start(list, format);
  int count = listed(format, list);
  va_end(list);
  return count;
}
template <int (Left::*M)()> int fixed(Left &object) { return (object.*M)(); }
int main() {
  Both both;
  Method own[] = {&Both::first, &Left::second, &Left::plain, &Both::third, nullptr};
  for (int i = 0; i < 5; i++) {
    Method theirs = method(i);
    printf("%d %d %d %d;", call(both, own[i]), theirs ? (both.*theirs)() : -1, theirs == own[i], same(own[i], nullptr));
  }
  Method third = method(5), other = method(6);
  printf(" %d %d\\n", (both.*third)(), (both.*other)());
  printf("%d %d %d\\n", fixed<&Left::first>(both), fixed<&Left::second>(both), fixed<&Left::plain>(both));
  Owner (*indirect)(long, Owner, Empty, long) = made;
  printf("%ld %ld\\n", made(1, 2, {}, 3).n, indirect(4, 5, {}, 6).n);
  Vectors v = mixed(Half{1, 2, 3, 4}, {{1, 2, 3, 4}, {5, 6, 7, 8}}, {{}, 1, 2}, {{}, 3}, -2);
  printf("%g %g\\n", v.a[3], v.b[1]);
  show("%d %g %Lg %s\\n", 7, 0.5, 1.25L, "text");
  int first = once();
  printf("%d %d %d\\n", first, onceThere(), once());
}
`;

targetTest(
  "member pointers, guards, 'va_list', vectors and class results, between our objects and Clang's",
  (target) => {
    const folder = folderWith({ "library.cpp": HEADER + LIBRARY, "main.cpp": HEADER + MAIN });
    const compilers = compilersFor(target);
    const [ours, theirs] = [compilers.ours, compilers.clang].map((compile) => [
      compile(folder, "main.cpp"),
      compile(folder, "library.cpp"),
    ]);
    const expected = [
      "300 300 1 0;2 2 1 0;3 3 1 0;400 400 1 0;-1 -1 1 1; 400 21",
      "300 2 3",
      "30021 60054",
      "10 10",
      "7 7 0.5 1.25 text",
      "1 1 1",
      "",
    ];
    for (const objects of [theirs, [ours[0], theirs[1]], [theirs[0], ours[1]]])
      expect(linkAndRun(target, folder, objects).split("\n")).toEqual(expected);
  },
);

targetTest("'char' has the target's sign unless a flag chooses, in code and in the preprocessor", (target) => {
  const cwd = folderWith({
    "a.c": `#include <limits.h>\n#include <stdio.h>\nint main(void) {\n#if '\\377' < 0\n  printf("signed ");\n#endif
      volatile char c = 255;\n  printf("%d %d %d", c, CHAR_MIN, "\\377"[0]);\n}`,
  });
  const run = (...flags: string[]) => acclower(["run", `--target=${target}`, ...flags, "a.c"], { cwd }).stdout;
  const [signed, unsigned] = ["signed -1 -128 -1", "255 0 255"];
  const plain = target === "aarch64-linux-gnu" ? unsigned : signed;
  expect([run(), run("-fsigned-char"), run("-funsigned-char")]).toEqual([plain, signed, unsigned]);
});

targetTest("-Mflushz flushes a result that is too small to be normal", (target) => {
  const cwd = folderWith({ "a.c": "int main(void) { volatile float x = 0x1p-126f; x /= 4; return x == 0; }" });
  const run = (...flags: string[]) => acclower(["run", `--target=${target}`, ...flags, "a.c"], { cwd }).status;
  expect([run(), run("-Mflushz")]).toEqual([0, 1]);
});

targetTest("the sanitizer names a stale read", (target) => {
  const source =
    "int main(void) {\n  int a[4] = {0};\n#pragma acc data copyin(a)\n  {\n#pragma acc serial\n    a[1] = 2;\n    a[0] = a[1];\n  }\n}\n";
  const { stderr } = acclower(["run", `--target=${target}`, "-fsanitize=openacc", "a.c"], {
    cwd: folderWith({ "a.c": source }),
  });
  expect(stderr).toMatch(/^a\.c:7:\d+: error: .*\[stale-read\]/);
});

test.for([
  ["x86_64-linux-gnu", 10],
  ["aarch64-linux-gnu", 16],
] as const)("on %s, Fortran's kind for 'long double' is %d", ([target, kind]) => {
  const input = "subroutine s(k)\nuse iso_c_binding\nk = 1000 * c_long_double + selected_real_kind(17)\nend\n";
  expect(acclower(["--target", target, "-x", "f95", "-"], { input }).stdout).toContain(`constant ${1001 * kind} : i32`);
});

test.for(targets)("on %s, a template argument does not lose a member pointer's adjustment", (target) => {
  const input = `struct L { int l; }; struct R { int r; int f(); }; struct B : L, R {};
    template <int (B::*M)()> int g(B &b) { return (b.*M)(); }
    int h(B &b) { return g<static_cast<int (B::*)()>(&R::f)>(b); }`;
  const { stderr } = acclower(["--target", target, "-x", "c++", "-"], { input });
  expect(stderr).toMatch(/^<stdin>:3:\d+: error: .*member function of a later base is not supported/);
});
