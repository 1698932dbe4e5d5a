// One table says what device code may call, so the checker, the build and the GPU's library agree.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { noSourceFlags } from "../../src/driver/flags.ts";
import { optionsFor } from "../../src/driver/inputs.ts";
import type { Analysis } from "../../src/driver/job.ts";
import { runInOrder } from "../../src/driver/schedule.ts";
import { diskWorkspace } from "../../src/node/environment.ts";
import { listedFunctions } from "../../src/openacc/library.ts";
import { acclower, folderWith, read, root, runProgram } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";

const inC = (statement: string) => `#include <stdlib.h>
#include <string.h>
double erf(double);
int f(int n, char *s) {
#pragma acc serial copy(n, s[0 : 9])
  ${statement};
  return n;
}\n`;
const inCpp = (statement: string) => `#include <algorithm>
#include <array>
struct Base { virtual ~Base() {} };
#pragma acc routine seq
void f(int &n, std::array<int, 3> &a) { ${statement}; }\n`;
const inFortran = (statement: string) => `subroutine f(n, x)
  !$acc routine seq
  ${statement}
end subroutine\n`;

const cases: [file: string, statement: string, isAllowed: boolean][] = [
  ["a.c", 'n = strcmp(s, "ab") + erf(n)', true],
  ["a.c", "n = atoi(s)", false],
  ["a.cpp", "Base local; n = std::max(n, a[0])", true],
  ["a.cpp", "n = a.at(n)", true],
  ["a.cpp", "struct Derived : Base {} local; Base *base = &local; n = !dynamic_cast<Derived *>(base)", false],
  ["a.f90", "print *, n, erfc_scaled(x)", true],
  ["a.f90", "call random_number(x)", false],
  ["a.f90", "write (*, '(i3)') n", false],
  ["a.f90", "x = second()", false],
];

describe.each(cases)("in %s, %s", (file, statement, isAllowed) => {
  const text = { "a.c": inC, "a.cpp": inCpp, "a.f90": inFortran }[file]!(statement);

  llvmTest(`check and build both ${isAllowed ? "accept" : "refuse"} it for a GPU`, () => {
    const cwd = folderWith({ [file]: text });
    const checked = acclower(["check", "--strict", file], { cwd });
    const built = acclower(["build", "-c", "-O0", file], { cwd });
    const status = isAllowed ? 0 : 1;
    expect([checked.status, built.status], checked.stderr + built.stderr).toEqual([status, status]);
    expect(checked.stderr.includes("[host-library-call]")).toBe(!isAllowed);
    expect(built.stderr.includes("[no-device-version]")).toBe(!isAllowed);
    expect(acclower(["check", "--strict", "--device-type", "multicore", file], { cwd }).stderr).toBe("");
  });
});

llvmTest("a throw in device code is a warning, and builds", () => {
  const cwd = folderWith({ "a.cpp": inCpp("throw n") });
  const { status, stderr } = acclower(["build", "-c", "-O0", "a.cpp"], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/warning: device code cannot throw.*host-library-call/)]);
});

test("plain arithmetic in Fortran's device code is checked without being emitted", async () => {
  const hides = async (statement: string) => {
    const input = { path: "a.f90", options: optionsFor("a.f90", noSourceFlags()), text: inFortran(statement) };
    let found;
    const job = ({ unit }: Analysis) => unit.mayHideCalls!();
    await runInOrder([input], diskWorkspace(), job, undefined, ({ value }) => (found = value));
    return found;
  };
  expect(await hides("if (n > 0) call g(max(x, h(n)) ** 2)")).toBe(false);
  expect(await hides("call cpu_time(x)")).toBe(true);
});

test("what a module lacks does not stop the check of its users", () => {
  const cwd = folderWith({
    "a.f90": "module a\n  use absent\n  real(wp) :: level\nend module\n",
    "b.f90": "subroutine b\n  use a\n  !$acc serial\n  call random_number(level)\n  !$acc end serial\nend\n",
  });
  const { status, stderr } = acclower(["check", "."], { cwd });
  expect([status, stderr.match(/\[[a-z-]+\]$/gm)]).toEqual([0, ["[missing-module]"]]);
});

llvmTest("a GPU has every function that the table allows", () => {
  const defined = ["libc.c", "string.c", "threads.c"].flatMap((file) => {
    const flags = [
      "--target=nvptx64-nvidia-cuda",
      "-march=sm_75",
      "-ffreestanding",
      "-nostdlibinc",
      "-S",
      "-emit-llvm",
    ];
    const ptx = ["-Xclang", "-target-feature", "-Xclang", "+ptx81"];
    const { stdout } = llvm("clang", [...flags, ...ptx, join(root, "runtime/gpu", file), "-o", "-"]);
    return stdout.match(/(?<=^define [^@]*@)\w+/gm) ?? [];
  });
  const table = listedFunctions();
  const isLongDouble = (name: string) => name.endsWith("l") && table.has(`${name.slice(0, -1)}f`);
  const lacking = [...table].filter(
    ([name, { onDevice }]) => onDevice && !defined.includes(name) && !isLongDouble(name),
  );
  // The driver has these two.
  expect(lacking.map(([name]) => name)).toEqual(["malloc", "free"]);
});

llvmTest("the GPU's string functions give what the C library's give", () => {
  const source = read(root, "runtime/gpu/string.c");
  const names = source.match(/(?<=^\w.* \*?)\w+(?=\(.*\{)/gm)!;
  const cwd = folderWith({
    "a.c": `#define _GNU_SOURCE
#include <assert.h>
#include <string.h>
${source.replace(new RegExp(`\\b(?:${names.join("|")})(?=\\()`, "g"), "our_$&")}
#define SAME(name, ...) assert(our_##name(__VA_ARGS__) == name(__VA_ARGS__))
#define SIGN(x) (((x) > 0) - ((x) < 0))
#define SAME_SIGN(name, ...) assert(SIGN(our_##name(__VA_ARGS__)) == SIGN(name(__VA_ARGS__)))
#define SAME_COPY(name, ...) do { \\
    char ours[32], theirs[32]; \\
    strcpy(memset(ours, '?', 32), b), strcpy(memset(theirs, '?', 32), b); \\
    assert((char *)our_##name(ours, __VA_ARGS__) - ours == (char *)name(theirs, __VA_ARGS__) - theirs); \\
    assert(memcmp(ours, theirs, 32) == 0); \\
  } while (0)
int main(void) {
  static const char texts[][8] = {"", "a", "ab", "aab", "abab", "ba", "\\xe9", "a\\xe9"};
  for (int i = 0; i < 8 * 8 * 6; i++) {
    const char *a = texts[i % 8], *b = texts[i / 8 % 8];
    size_t n = i / 64;
    SAME(strlen, a); SAME(strnlen, a, n); SAME(memchr, a, *b, n); SAME(strchr, a, *b); SAME(strrchr, a, *b);
    SAME(strspn, a, b); SAME(strcspn, a, b); SAME(strpbrk, a, b); SAME(strstr, a, b);
    SAME_SIGN(strcmp, a, b); SAME_SIGN(strncmp, a, b, n); SAME_SIGN(memcmp, a, b, n);
    SAME_COPY(strcpy, a); SAME_COPY(stpcpy, a); SAME_COPY(strcat, a);
    SAME_COPY(strncpy, a, n); SAME_COPY(strncat, a, n); SAME_COPY(mempcpy, a, n);
  }
}\n`,
  });
  expect(llvm("clang", ["a.c"], { cwd })).toMatchObject({ status: 0 });
  expect(runProgram(join(cwd, "a.out"), [])).toMatchObject({ status: 0, stderr: "" });
});
