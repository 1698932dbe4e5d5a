// Managed and unified memory, where they meet libraries, links and other flags.
import { expect } from "vitest";
import { folderWith, shell } from "../support/cli.ts";
import { llvmTest, hasClangRuntime } from "../support/llvm.ts";

const HEAP = `#define _GNU_SOURCE
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  size_t size = 2;
  char **all = calloc(6, sizeof *all), *made;
  all[0] = malloc(size);
  if (getline(&all[0], &size, stdin) < 0 || asprintf(&made, "b") < 0) return 1;
  all[1] = realloc(made, 100);
  all[2] = strdup("c");
  all[3] = strcpy(memalign(64, 2), "d");
  all[4] = strcpy(valloc(2), "e");
  all[5] = strcpy(reallocarray(NULL, 2, 1), "f");
#pragma acc parallel loop
  for (int i = 0; i < 6; i++) all[i][0] += 'A' - 'a';
  printf("%zu %zu ", strlen(all[0]), (size_t)all[3] % 64 + (size_t)all[4] % 4096);
  void release(void *);
  for (int i = 0; i < 6; i++) putchar(all[i][0]), release(all[i]);
}
`;

llvmTest.for(["", "-static", "-fsanitize=address"])(
  "any library may enlarge or free a managed block %s",
  (flag, { skip }) => {
    skip(flag === "-fsanitize=address" && !hasClangRuntime);
    const library = "void free(void *);\nvoid release(void *block) { free(block); }\n";
    const cwd = folderWith({ "a.c": HEAP, "b.c": library, line: "a".repeat(500) });
    const other = flag === "-static" ? "b.c" : "./libb.so";
    const script = `acclower build -shared b.c -o libb.so; acclower build -gpu=managed ${flag} a.c ${other}; ./a.out < line`;
    const { stdout, stderr } = shell(script, { cwd });
    expect(stdout, stderr).toBe("500 0 ABCDEF");
  },
);

const UNIFIED = {
  "m.f90": `module m
    integer :: step = 1
    !$acc declare copyin(step)
  contains
    integer function stepped(i)
      !$acc routine seq
      stepped = i + step
    end function
  end module\n`,
  "a.f90": `use m
  use openacc
  integer a(4)
  logical offloaded
  a = 1
  !$acc enter data copyin(a)
  a = 2
  step = 5
  !$acc parallel loop async copyout(offloaded)
  do i = 1, 4
    a(i) = stepped(a(i))
    if (i == 1) offloaded = acc_on_device(acc_device_not_host)
  end do
  !$acc wait
  print '(4i1, l1)', a, offloaded
  end\n`,
};

llvmTest("under unified memory, a routine's globals need no declare, unless they are not shared", () => {
  const files = {
    "m.f90": UNIFIED["m.f90"].replace("!$acc declare copyin(step)", ""),
    "a.f90": UNIFIED["a.f90"],
    "b.c": "extern int step;\n#pragma acc routine seq\nint stepped(int i) { return i + step; }\n",
    "a.c": `int step, stepped(int), printf(const char *, ...);
      #pragma acc routine(stepped) seq
      int main(void) {
        int result;
        step = 5;
      #pragma acc serial copyout(result)
        result = stepped(1);
        printf("%d\\n", result);
      }\n`,
  };
  const cwd = folderWith(files);
  const { stdout, stderr } = shell("acclower run -gpu=unified m.f90 a.f90; acclower run -gpu=unified a.c b.c", { cwd });
  expect(stdout, stderr).toBe("7777T\n6\n");
  for (const flag of ["--device nvidia", "-fsanitize=openacc", "-gpu=nounified"])
    expect(shell(`acclower build -c -gpu=unified ${flag} b.c`, { cwd }).stderr).toContain("global-without-declare");
});

llvmTest("under unified memory, the emulator shares the stack and globals", () => {
  const script = "for m in unified managed; do acclower run -gpu=mem:$m m.f90 a.f90; done";
  const { stdout, stderr } = shell(script, { cwd: folderWith(UNIFIED) });
  expect(stdout, stderr).toBe("7777T\n2222T\n");
});

llvmTest("a declared global of a file without the flag stops a program with unified memory", () => {
  const script = "acclower build -c m.f90 a.f90; acclower build -gpu=mem:unified m.o a.o; ./a.out";
  const { status, stderr } = shell(script, { cwd: folderWith(UNIFIED) });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/\.f90:\d+:\d+: error: .*'step' has a device copy/)]);
});

llvmTest.for(["--device nvidia", "-fsanitize=openacc"])("with %s, unified memory gets a warning", (flag) => {
  const { stderr } = shell(`acclower build -fsyntax-only -gpu=mem:unified ${flag} m.f90`, { cwd: folderWith(UNIFIED) });
  expect(stderr).toContain("unified memory covers only the heap");
});

llvmTest("the sanitizer does not blame a program for an implied section that is longer than its array", () => {
  const source = `void *calloc(unsigned long, unsigned long);
    int printf(const char *, ...);
    int main(void) {
      int n = 10, size = 8, *a = calloc(n, sizeof *a);
    #pragma acc parallel loop
      for (int start = 0; start < n; start += size)
        for (int i = start; i < start + size && i < n; i++) a[i] = i;
      printf("%d", a[9]);
    }\n`;
  const { stdout, stderr } = shell("acclower run -fsanitize=openacc a.c", { cwd: folderWith({ "a.c": source }) });
  expect([stdout, stderr]).toEqual(["9", ""]);
});
