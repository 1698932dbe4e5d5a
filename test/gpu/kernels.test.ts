// Kernels at the edges of the GPU's mapping give the right values.
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { buildForGpu } from "../support/gpu.ts";
import { llvmTest } from "../support/llvm.ts";

function outputOf(name: string, source: string) {
  const { status, stdout, stderr } = buildForGpu({ [name]: source }, ["-O2"])();
  expect(status, stderr).toBe(0);
  return stdout.trim().split(/\s+/).join(" ");
}

llvmTest("lanes see what one of them stored through a dummy argument, though nothing else may alias it", () => {
  const source = `module m
contains
  subroutine step(s, a)
    !$acc routine vector
    integer s, a(64)
    s = s + 5
    !$acc loop vector
    do i = 1, 64
      a(i) = s
    end do
    s = s * 2
    !$acc loop vector
    do i = 1, 64
      a(i) = a(i) + s
    end do
  end subroutine
end module
use m
integer s(3), a(64, 3)
s = 1
!$acc parallel loop gang
do j = 1, 3
  call step(s(j), a(:, j))
end do
print *, minval(a), maxval(a)
end
`;
  expect(outputOf("a.f90", source)).toBe("18 18");
});

llvmTest("lanes see what one of them stored through a restrict pointer", () => {
  const source = `#include <stdio.h>
#pragma acc routine vector
void step(int *restrict s, int *restrict a) {
  *s += 5;
#pragma acc loop vector
  for (int i = 0; i < 64; i++) a[i] = *s;
  *s *= 2;
#pragma acc loop vector
  for (int i = 0; i < 64; i++) a[i] += *s;
}
int main(void) {
  int s[2] = {1, 1}, a[2][64];
#pragma acc parallel loop gang
  for (int j = 0; j < 2; j++) step(s + j, a[j]);
  printf("%d %d %d", a[0][0], a[0][33], a[1][63]);
}`;
  expect(outputOf("a.c", source)).toBe("18 18 18");
});

llvmTest("a routine's automatic array may be larger than a thread's stack", () => {
  const source = `module m
contains
  integer function column(n, seed)
    !$acc routine seq
    integer seed, work(n, 20)
    do k = 1, 20
      work(:, k) = seed + k
    end do
    column = work(1 + mod(seed, n), 1 + mod(seed, 20)) + work(n, 20)
  end function
end module
use m
integer got(300)
n = 900 + command_argument_count()
!$acc parallel loop
do i = 1, 300
  got(i) = column(n, i)
end do
print *, count(got /= [(2 * i + 21 + mod(i, 20), i = 1, 300)])
end
`;
  expect(outputOf("a.f90", source)).toBe("0");
});

llvmTest("the mask of a where construct takes nothing from the heap", () => {
  const source = `type flow
  real, allocatable :: h(:), f(:)
end type
type(flow) s
allocate (s%h(2000000), s%f(2000000))
s%h = 1
s%h(::4) = 0
!$acc kernels
where (s%h > 0.5)
  s%f = 2 * s%h
elsewhere
  s%f = -1
end where
!$acc end kernels
print '(i0)', nint(sum(s%f))
end
`;
  expect(buildForGpu({ "a.f90": source })({ ACCLOWER_GPU_HEAP_MB: "1" }).stdout).toBe("2500000\n");
});

llvmTest("blocks of the heap do not overlap, and freed ones join to make a large one", () => {
  const source = `#include <stdio.h>
#include <stdlib.h>
int main(void) {
  enum { N = 900 };
  int *blocks[N], wrong = 0, refused = 0, is_whole = 0;
  #pragma acc data create(blocks)
  {
    for (int round = 0; round < 4; round++) {
      #pragma acc parallel loop reduction(+:refused)
      for (int i = 0; i < N; i++) {
        if (round > 0 && (i + round) % 3 != 0) continue;
        if (round > 0) free(blocks[i]);
        blocks[i] = malloc(sizeof(int) * (1 + i * 37 % 400));
        refused += !blocks[i];
        for (int k = 0; blocks[i] && k <= i * 37 % 400; k++) blocks[i][k] = i;
      }
    }
    #pragma acc parallel loop reduction(+:wrong)
    for (int i = 0; i < N; i++) {
      for (int k = 0; k <= i * 37 % 400; k++) wrong += blocks[i][k] != i;
    }
    #pragma acc parallel loop
    for (int i = 0; i < N; i++) free(blocks[i]);
    #pragma acc serial copy(is_whole)
    {
      blocks[0] = malloc(1040000);
      blocks[1] = malloc(20000);
      is_whole = blocks[0] && !blocks[1];
    }
  }
  printf("%d %d %d", wrong, refused, is_whole);
}`;
  expect(buildForGpu({ "a.c": source })({ ACCLOWER_GPU_HEAP_MB: "1" }).stdout).toBe("0 0 1");
});

llvmTest("a kernel may use fifty arrays of rank four", () => {
  const names = Array.from({ length: 50 }, (_, at) => `a${at}`);
  const each = (line: (name: string, at: number) => string) => names.map(line).join("\n");
  const source = `${each((name) => `integer, allocatable :: ${name}(:, :, :, :)`)}
${each((name) => `allocate (${name}(2, 2, 2, 2))`)}
!$acc serial
${each((name, at) => `${name}(2, 1, 2, 1) = ${at}`)}
!$acc end serial
print *, a1(2, 1, 2, 1), a49(2, 1, 2, 1)
end
`;
  expect(outputOf("a.f90", source)).toBe("1 49");
});

llvmTest("a stated number of gangs is kept where the result depends on it", () => {
  const source = `#include <stdio.h>
int main(void) {
  int gangs = 0, a[999];
#pragma acc parallel num_gangs(7) reduction(+:gangs)
  {
    gangs++;
#pragma acc loop gang vector
    for (int i = 0; i < 999; i++) a[i] = i;
  }
  printf("%d %d", gangs, a[998]);
}`;
  expect(outputOf("a.c", source)).toBe("7 998");
});

llvmTest("rows that were swapped, or released within a construct, are still the right ones", () => {
  const source = `#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
static void add(int **a) {
#pragma acc parallel loop copy(a[0:40][0:8])
  for (int i = 0; i < 40; i++) a[i][0] += i;
}
int main(void) {
  int *a[40], **rows = a;
  for (int i = 0; i < 40; i++) a[i] = calloc(8, sizeof(int));
#pragma acc enter data copyin(rows[0:40][0:8])
  add(rows), add(rows);
#pragma acc data copy(rows[0:40][0:8])
  {
#pragma acc exit data delete(rows[0:40][0:8])
    add(rows);
  }
  printf("%d %d ", a[3][0], acc_is_present(a[3], 4));
  int *third = a[3];
  a[3] = a[5], a[5] = third;
  add(rows);
  printf("%d %d", a[3][0], a[5][0]);
}`;
  expect(outputOf("a.c", source)).toBe("9 0 18 14");
});

llvmTest("an inner loop's bound is not worked out if the outer loop is empty", () => {
  const source = `#include <stdio.h>
int a[200];
void add(int n, int total) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc loop
    for (int j = 0; j < total / n; j++) a[i * 50 + j] += i + j;
  }
}
int main(int argc, char **argv) {
  add(4, 100), add(argc - 1, 0);
  printf("%d", a[51]);
}`;
  expect(outputOf("a.c", source)).toBe("2");
});

const mirroring = (name: string, between = "") => `#pragma acc routine vector
void ${name}(int depth, int *x) {
  int t[16];
#pragma acc loop vector
  for (int i = 0; i < 16; i++) t[i] = x[i] + depth * 100;
  ${between}
#pragma acc loop vector
  for (int i = 0; i < 16; i++) x[i] += t[15 - i];
}
`;
const overRows = (calls: string) => `#include <stdio.h>
int main(void) {
  int a[8][16];
  for (int i = 0; i < 128; i++) a[i / 16][i % 16] = i % 16;
#pragma acc parallel loop gang worker
  for (int j = 0; j < 8; j++) { ${calls} }
  printf("%d %d", a[0][0], a[7][0]);
}`;

llvmTest("each call of a recursive routine has its own array for its lanes", () => {
  const source = mirroring("mirror", "if (depth > 0) mirror(depth - 1, x);") + overRows("mirror(2, a[j]);");
  expect(outputOf("a.c", source)).toBe("345 345");
});

llvmTest("the routines of many files fit in a block's shared memory", () => {
  const names = Array.from({ length: 14 }, (_, at) => `f${at}`);
  const declared = names.map((name) => `#pragma acc routine vector\nvoid ${name}(int, int *);\n`).join("");
  const files = Object.fromEntries(names.map((name) => [`${name}.c`, mirroring(name)]));
  const main = declared + overRows(names.map((name) => `${name}(0, a[j]);`).join(" "));
  expect(buildForGpu({ ...files, "main.c": main })().stdout).toBe("122880 122880");
  const built = acclower(["build", "--device", "nvidia", "main.c", ...Object.keys(files), "-o", "a"], {
    cwd: folderWith({ ...files, "main.c": main }),
  });
  expect(built).toMatchObject({ status: 0, stderr: "" });
});

llvmTest("an array in a branch that is not taken gets no room", () => {
  const source = `#include <stdio.h>
int main(int argc, char **argv) {
  long n = argc * 20000000000;
  int middle[40];
#pragma acc parallel loop gang
  for (int j = 0; j < 40; j++) {
    middle[j] = -1;
    if (n <= 1000) {
      double t[n];
#pragma acc loop vector
      for (int i = 0; i < n; i++) t[i] = i + j;
      middle[j] = t[n / 2];
    }
  }
  printf("%d", middle[3]);
}`;
  expect(outputOf("a.c", source)).toBe("-1");
});

llvmTest("a loop's bound may be behind a pointer, which is followed only where the program does", () => {
  const source = `integer a(40, 4)
integer, pointer :: p => null()
integer, allocatable :: k
a = 0
do n = 0, 3, 3
  !$acc parallel loop
  do j = 1, n
    !$acc loop
    do i = 1, p
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$acc parallel loop
  do j = 1, n
    !$acc loop
    do i = 1, k
      a(i, j) = a(i, j) + 1
    end do
  end do
  if (n == 0) allocate (p, k, source=10)
end do
!$acc parallel loop
do i = 1, k
  a(i, 4) = 1
end do
print *, sum(a)
end
`;
  expect(outputOf("a.f90", source)).toBe("70");
});

llvmTest(
  "a kernel has its own copy of a type's descriptor, since the host's points to a name that it cannot read",
  () => {
    const source = `#include <typeinfo>
struct Own {};
void f(char *names) {
#pragma acc serial copyout(names[0:2])
  names[0] = *typeid(int).name(), names[1] = *typeid(Own).name();
}`;
    const { status, stdout, stderr } = acclower(["remarks", "a.cpp"], { cwd: folderWith({ "a.cpp": source }) });
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining("explicit copyout")]);
    expect(stdout + stderr).not.toContain("implicit copyin");
  },
);
