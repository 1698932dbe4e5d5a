// What `-g` tells gdb, and the flags that stop a faulty program.
import { join } from "node:path";
import { expect } from "vitest";
import { acclower, folderWith, root, runProgram } from "../support/cli.ts";
import { clangRuntimeTest, hasLlvm, llvmTest } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

function build(name: string, source: string, flags: string[]) {
  const cwd = folderWith({ [name]: source });
  expect(acclower(["build", "-w", name, ...flags], { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
  return (...args: string[]) => runProgram("./a.out", args, { cwd });
}

/** The values of expressions at the first stop on each line. */
function inspect(name: string, source: string, stops: Record<number, string[]>) {
  const cwd = folderWith({ [name]: source });
  expect(acclower(["build", "-g", "-O0", name], { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
  const commands = Object.entries(stops).flatMap(([line, expressions], at) => [
    `tbreak ${name}:${line}`,
    at === 0 ? "run" : "continue",
    ...expressions.map((expression) => `print ${expression}`),
  ]);
  const { stdout } = runProgram("gdb", ["-nx", "-batch", ...commands.flatMap((each) => ["-ex", each]), "a.out"], {
    cwd,
  });
  return [...stdout.matchAll(/^\$\d+ = (.*)/gm)].map(([, value]) => value);
}

const gdbTest = hasLlvm ? testWith("gdb") : llvmTest;

gdbTest("gdb sees C's variables, on the host and in a kernel", () => {
  const source = `struct node { int n; unsigned flag : 3; struct node *next; };
enum colour { RED, GREEN = 5 } colour = GREEN;
void fill(int n, double *x, struct node node) {
  double table[2] = {1.5, 2.5}, scale = 2, t = -1, row[n];
  static long calls = 9;
  row[0] = row[1] = 4;
#pragma acc serial loop copy(x[0:n]) private(t)
  for (int i = 0; i < n; i++) {
    t = table[i] * scale + node.flag;
    x[i] += t;
  }
  for (int i = 7; i < 8; i++)
    calls += i;
}
int main(void) { fill(2, (double[]){10, 20}, (struct node){1, 5}); }`;
  const stops = {
    10: ["i", "t", "table", "scale", "x[1]", "node.flag"],
    13: ["i", "t", "n", "row", "node", "calls", "colour"],
  };
  expect(inspect("a.c", source, stops)).toEqual([
    ...["0", "8", "{1.5, 2.5}", "2", "20", "5"],
    ...["7", "-1", "2", "{4, 4}", "{n = 1, flag = 5, next = 0x0}", "9", "GREEN"],
  ]);
});

gdbTest("gdb sees C++'s classes and references", () => {
  const source = `struct Base { int id = 3; Base() {} Base(const Base &other) : id(other.id) {} };
struct Box : Base {
  float side = 2;
  float scaled(const float &by, Base copy) {
    return side * by * copy.id;
  }
};
int main() { return Box().scaled(4, Base()) != 24; }`;
  expect(inspect("a.cpp", source, { 5: ["*this", "by + 1", "copy.id"] })).toEqual([
    "{<Base> = {id = 3}, side = 2}",
    "5",
    "3",
  ]);
});

gdbTest("gdb sees Fortran's arrays, on the host and in a kernel", () => {
  const source = `program p
  real, allocatable :: b(:)
  real :: a(2, 2), t
  allocate (b(0:2), source=7.)
  a = 1; n = 2
  !$acc serial loop copy(a) private(t)
  do i = 1, n
    t = b(1) * n
    a(i, 1) = t
  end do
  print *, a
end`;
  expect(inspect("a.f90", source, { 9: ["i", "t", "b", "a(2, 2)", "n"], 11: ["a", "lbound(b, 1)"] })).toEqual([
    ...["1", "14", "(7, 7, 7)", "1", "2"],
    ...["((14, 14) (1, 1))", "0"],
  ]);
});

const faulty = `program p
  real :: a(0:3, 2), x
  real, pointer :: q(:) => null()
  character(8) :: what
  call get_command_argument(1, what)
  n = command_argument_count(); a = 0
  if (what == 'element') x = a(3 + n, 1)
  if (what == 'section') a(0, 1:2 + n) = 1
  if (what == 'empty') a(9:n, 1) = 1
  !$acc serial copy(a)
  if (what == 'kernel') a(-n, 2) = 1
  !$acc end serial
  if (what == 'null') call fill(q)
contains
  subroutine fill(v)
    real, pointer :: v(:)
    v(1) = 1
  end subroutine
end`;

llvmTest("-fcheck=bounds stops at a bad subscript", () => {
  const run = build("a.f90", faulty, ["-fcheck=bounds"]);
  expect(run("empty")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(["element", "section", "kernel"].map((what) => run(what).stderr.replace(/:\d+: error/, ""))).toEqual([
    "a.f90:7: subscript 1 of 'a' is 4, above its upper bound 3\n",
    "a.f90:8: subscript 2 of 'a' is 3, above its upper bound 2\n",
    "a.f90:11: subscript 1 of 'a' is -1, below its lower bound 0\n",
  ]);
  expect(run("element").status).toBe(1);
});

llvmTest("-fcheck=bounds checks the subscripts in 'forall'", () => {
  const source = "real a(3)\nn = 4 + command_argument_count()\nforall (i = 1:n) a(i) = i\nprint *, a\nend\n";
  expect(build("a.f90", source, ["-fcheck=bounds"])().stderr).toMatch(/^a\.f90:3:.*subscript 1 of 'a' is 4, above/);
});

llvmTest.for(["arrays.f90", "objects.f90"])("-fcheck=bounds changes no result of %s", (name) => {
  const { status, stdout, stderr } = acclower([
    "run",
    "-w",
    "-fcheck=bounds",
    join(root, "test/programs/fortran", name),
  ]);
  expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/PASS\n$/)]);
});

llvmTest("a crash prints its file and line", () => {
  const { status, stderr } = build("a.f90", faulty, ["-O0", "-fbacktrace"])("null");
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/Segmentation fault\nfill at \S*a\.f90:17\n.*a\.f90:13\n/);
});

clangRuntimeTest.for([
  ["a.c", "#include <stdlib.h>\nint main(int n, char **v) {\n  int *p = calloc(4, 4);\n  return p[3 + n];\n}"],
  ["a.f90", "real, allocatable :: p(:)\nallocate (p(4))\nn = command_argument_count()\nprint *, p(5 + n) + 1\nend"],
])("-fsanitize=address finds an overflow in %s", ([name, source]) => {
  expect(build(name, source, ["-g", "-O0", "-fsanitize=address"])().stderr).toMatch(/heap-buffer-overflow[^]*a\.\w+:4/);
});

clangRuntimeTest(
  "-fsanitize=address finds a kernel's read outside a section, and its read of freed device memory",
  () => {
    const source = `#include <openacc.h>
int main(int count, char **words) {
  double a[16] = {0}, x, *block = acc_malloc(8);
  int at = words[1][0] == 'o' ? 0 : 1;
  acc_memcpy_to_device(block, a, 8);
  if (words[1][0] == 'f') acc_free(block);
#pragma acc serial copyin(a[1:14]) copyout(x) deviceptr(block)
  x = a[at] + *block;
  return x != 0;
}`;
    const run = build("a.c", source, ["-g", "-O0", "-fsanitize=address"]);
    expect(run("right")).toEqual({ status: 0, stdout: "", stderr: "" });
    for (const mistake of ["outside", "freed"]) expect(run(mistake).stderr).toMatch(/use-after-poison[^]*a\.c:8/);
  },
);

llvmTest("-finit-real starts private copies too", () => {
  const source = `real :: a(2), scalar, array(2)
scalar = 1; array = 1
!$acc parallel loop private(scalar, array) copyout(a)
do i = 1, 2
  if (i > 9) scalar = 2
  a(i) = merge(scalar, array(2), i == 1)
end do
print '(2z9)', a
end`;
  expect(build("a.f90", source, ["-finit-real=snan"])().stdout).toBe(" 7FA00000 7FA00000\n");
});

gdbTest("gdb sees a variable that a gang's threads share", () => {
  const source = `int main(void) {
  int out;
#pragma acc parallel num_gangs(1) copyout(out)
  {
    int row[3];
#pragma acc loop vector
    for (int i = 0; i < 3; i++) row[i] = i + 4;
    out = row[2];
  }
}`;
  expect(inspect("a.c", source, { 8: ["row"] })).toEqual(["{4, 5, 6}"]);
});
