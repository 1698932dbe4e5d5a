// A process has one runtime and one device, however its objects and libraries come together.
import { expect } from "vitest";
import { folderWith, shell } from "../support/cli.ts";
import { hasLlvm, llvmTest } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const gccTest = testWith("gcc").runIf(hasLlvm);

const sources = {
  "inc.c": "void inc(int *a) {\n#pragma acc parallel loop copy(a[0:9])\n  for (int i = 0; i < 9; i++) a[i]++;\n}\n",
  "main.c": `#include <stdio.h>
void inc(int *);
int main(void) {
  int a[9] = {0};
#pragma acc data copy(a)
  inc(a);
  printf("%d\\n", a[5]);
}`,
  "opener.c": `#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **names) {
  int a[9] = {0};
#pragma acc data copy(a)
  for (int i = 1; i < count; i++) ((void (*)(int *))dlsym(dlopen(names[i], RTLD_NOW | RTLD_DEEPBIND), "inc"))(a);
  printf("%d\\n", a[5]);
}`,
  "only-inc.map": "{ global: inc; local: *; };",
};

function outputOf(script: string, files: Record<string, string> = {}) {
  const { stdout, stderr } = shell(script, { cwd: folderWith({ ...sources, ...files }) });
  return stdout + stderr;
}

llvmTest("a library shares the program's present table, whatever it exports", () => {
  const script = `acclower build -c inc.c
    acclower build -shared inc.o -o libinc.so
    acclower build -shared inc.o -s -Wl,--version-script=only-inc.map,-Bsymbolic,--gc-sections -o closed.so
    acclower build opener.c -o opener; ./opener ./libinc.so ./closed.so
    acclower run main.c ./closed.so
    needed=$(ldd opener libinc.so); [[ $needed != *libacclower* ]]`;
  expect(outputOf(script)).toBe("2\n1\n");
});

gccTest("libraries that another compiler's program opens share one, which outlasts dlclose", () => {
  const files = {
    "data.c": `static int own[4] = {5}, declared = 7;
#pragma acc declare copyin(declared)
void enter(int *a) {
#pragma acc enter data copyin(a[0:9])
}
void leave(int *a) {
#pragma acc exit data copyout(a[0:9])
}
/* It leaves data on the device, and work on a queue. */
void add(int *a) {
#pragma acc enter data copyin(own)
#pragma acc serial present(a[0:9], own) async(1)
  a[5] += own[0]++ * declared++;
}`,
    "host.c": `#include <dlfcn.h>
#include <stdio.h>
static void call(const char *path, const char *name, int *a) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  ((void (*)(int *))dlsym(library, name))(a);
  dlclose(library);
}
int main(void) {
  int a[9] = {0}, b[9] = {0};
  call("./inc.so", "inc", b);
  call("./data.so", "enter", a);
  call("./inc.so", "inc", a);
  call("./data.so", "add", a);
  call("./data.so", "add", a);
  printf("%d %d\\n", a[5], dlopen("./data.so", RTLD_NOW | RTLD_NOLOAD) != NULL);
  call("./data.so", "leave", a);
  printf("%d\\n", a[5]);
}`,
  };
  const script =
    "for name in inc data; do acclower build -shared $name.c -o $name.so; done; gcc host.c -o host; ./host";
  expect(outputOf(script, files)).toBe("0 0\n71\n");
});

gccTest("no library supplies a part of the program's runtime", () => {
  const files = { "other.c": "void __acc_find(void) { __builtin_trap(); }\nint __acc_emulator_driver[64];" };
  expect(outputOf("gcc -shared -fPIC other.c -o other.so; acclower run main.c inc.c ./other.so", files)).toBe("1\n");
});

llvmTest("constructs for different devices do not link, from objects, archives or libraries", () => {
  const files = {
    "twice.f90": "integer function twice(n) bind(c)\n!$acc routine seq\ninteger, value :: n\ntwice = 2 * n\nend\n",
    "caller.c":
      "#pragma acc routine seq\nint twice(int);\nint main(void) {\n  int x = 0;\n#pragma acc serial copy(x)\n  x = twice(x);\n  return x;\n}",
  };
  const script = `acclower build -c --device host inc.c twice.f90; acclower build -c main.c caller.c
    ar rc libinc.a inc.o; acclower build -shared inc.o -o libshared.so
    acclower build -c inc.c --device-type radeon -o radeon.o
    for inputs in "main.o inc.o" "main.o -L. -linc" "main.o -L. -lshared -fuse-ld=bfd" "caller.o twice.o" "main.o radeon.o"; do
      ! acclower build $inputs
    done
    test ! -e a.out`;
  const conflicts = [
    ...outputOf(script, files).matchAll(/error: '\w+\.c' was built with --device emulator, and (.*);/g),
  ];
  expect(conflicts.map(([, other]) => other)).toEqual([
    "'inc.c' with --device host",
    "'inc.c' with --device host",
    "'inc.c' in './libshared.so' with --device host",
    "'twice.f90' with --device host",
    "'inc.c' with --device emulator --device-type radeon",
  ]);
});

llvmTest("a link takes its objects' device, and refuses another", () => {
  const script = `acclower build -c --device multicore main.c inc.c
    acclower run main.o inc.o; acclower run --device multicore main.o inc.o; acclower run --device emulator main.o inc.o`;
  expect(outputOf(script)).toMatch(
    /^1\n1\n.*'main.c' was built with --device multicore, so it cannot be linked with --device emulator/,
  );
});

llvmTest("an object without constructs suits every device, and an archive's unused members do not count", () => {
  const files = {
    "ask.c": `#include <openacc.h>
#include <stdio.h>
#pragma acc routine seq
int puts(const char *);
int main(void) { puts(acc_get_property_string(0, acc_device_current, acc_property_name)); }`,
  };
  const script = `acclower build -c --device multicore ask.c main.c; acclower build -c inc.c; ar rc libmain.a main.o
    acclower run ask.o; acclower run ask.o inc.o libmain.a; acclower run --device host ask.o`;
  expect(outputOf(script, files)).toBe("multicore\nemulator\nhost\n");
});

llvmTest("a program stops if it opens a library for another device", () => {
  const script = `for device in host emulator; do
      acclower build --device $device -shared inc.c -o $device.so; acclower build --device $device opener.c -o $device
    done
    ./host ./host.so; ! ./emulator ./host.so; ! ./host ./emulator.so`;
  expect(outputOf(script)).toMatch(
    /^1\ninc.c:1:1: error: this file was built for host .*\ninc.c:1:1: error: this file was built for emulator .*\n$/,
  );
});
