// Spells the statements of generated compute constructs in C and in Fortran. Subscripts count from zero in both.
export interface Language {
  file: string;
  at(array: string, ...subscripts: string[]): string;
  mod(value: string, by: number): string;
  max(a: string, b: string): string;
  set(target: string, value: string): string;
  call(name: string, ...values: string[]): string;
  acc(text: string): string;
  construct(name: string, clauses: string, body: string): string;
  loop(counter: string, first: string, last: string, step: number, body: string): string;
  repeat(condition: string, body: string): string;
  when(condition: string, body: string, otherwise?: string): string;
  leave: string;
  skip: string;
  /** Runs each case on the host and then on the device, from the same data, and prints the number of each that differs. */
  program(cases: string[]): string;
}

/** `a` to `c` have `4 * N` elements; `g` and `h` have `N` rows, and `cube` `N` of those. Each row and `row` has `N`. */
const N = 70;
const SCALARS = ["t", "u", "v", "x", "y", "z", "w", "p", "q"];

export const c: Language = {
  file: "main.c",
  at: (array, ...subscripts) => array + subscripts.map((each) => `[${each}]`).join(""),
  mod: (value, by) => `(${value}) % ${by}`,
  max: (a, b) => `(${a} > (${b}) ? ${a} : (${b}))`,
  set: (target, value) => `${target} = ${value};`,
  call: (name, ...values) => `${name}(${values.join(", ")});`,
  acc: (text) => `#pragma acc ${text}`,
  construct: (name, clauses, body) => `#pragma acc ${name} ${clauses}\n{\n${body}\n}`,
  loop: (i, first, last, step, body) =>
    `for (${i} = ${first}; ${i} ${step > 0 ? "<=" : ">="} ${last}; ${i} += ${step}) {\n${body}\n}`,
  repeat: (condition, body) => `while (${condition}) {\n${body}\n}`,
  when: (condition, body, otherwise) => `if (${condition}) {\n${body}\n}${otherwise ? ` else {\n${otherwise}\n}` : ""}`,
  leave: "break;",
  skip: "continue;",
  program: (cases) => `#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    enum { N = ${N} };
    int a[4 * N], b[4 * N], c[4 * N], g[N][N], h[N][N], cube[N][N][N], kept[3];
    #pragma acc routine vector
    static void scale(int n, int *line, int by) {
      int total = 0;
    #pragma acc loop vector reduction(+:total)
      for (int at = 0; at < n; at++) total += line[at] = (line[at] + by) % 97;
      line[0] = total % 89;
    }
    static void bump(int *value, int by) { *value = (*value + by) % 83; }
    ${cases
      .map(
        (body, at) => `static void case${at}(int n, int device) {
          int i, j, k, m, row[N] = {0}, ${SCALARS.map((name, value) => `${name} = ${value}`).join(", ")};
          ${body}
          kept[0] = t, kept[1] = u, kept[2] = v;
        }`,
      )
      .join("\n")}
    static unsigned sum(unsigned total, const void *data, size_t size) {
      for (size_t at = 0; at < size / sizeof(int); at++) total = total * 31 + ((const unsigned *)data)[at];
      return total;
    }
    static unsigned outcome(void (*run)(int, int), int device) {
      for (int i = 0; i < 4 * N; i++) a[i] = i * 7 % 11, b[i] = i % 5, c[i] = i * i % 23;
      for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) g[i][j] = (i * j + i) % 13, h[i][j] = (i + 3 * j) % 17;
      memset(cube, 0, sizeof cube);
      run(N - 3, device);
      unsigned total = 0;
      ${["a", "b", "c", "g", "h", "cube", "kept"].map((name) => `total = sum(total, ${name}, sizeof ${name});`).join("\n")}
      return total;
    }
    int main(void) {
      ${cases.map((_, at) => `if (outcome(case${at}, 0) != outcome(case${at}, 1)) puts("${at}");`).join("\n")}
      puts("done");
    }\n`,
};

export const fortran: Language = {
  file: "main.f90",
  at: (array, ...subscripts) => `${array}(${subscripts.toReversed().join(", ")})`,
  mod: (value, by) => `mod(${value}, ${by})`,
  max: (a, b) => `max(${a}, ${b})`,
  set: (target, value) => `${target} = ${value}`,
  call: (name, ...values) => `call ${name}(${values.join(", ").replaceAll("&", "")})`,
  acc: (text) => `!$acc ${text}`,
  construct: (name, clauses, body) => `!$acc ${name} ${clauses}\n${body}\n!$acc end ${name}`,
  loop: (i, first, last, step, body) => `do ${i} = ${first}, ${last}, ${step}\n${body}\nend do`,
  repeat: (condition, body) => `do while (${condition})\n${body}\nend do`,
  when: (condition, body, otherwise) =>
    `if (${condition}) then\n${body}\n${otherwise ? `else\n${otherwise}\n` : ""}end if`,
  leave: "exit",
  skip: "cycle",
  program: (cases) => `module cases
    implicit none
    integer, parameter :: last = ${N - 1}
    integer, dimension(0:4 * last + 3) :: a, b
    integer, allocatable :: c(:), h(:, :)
    integer :: g(0:last, 0:last), cube(0:last, 0:last, 0:last), kept(3)
    contains
    subroutine scale(n, line, by)
      !$acc routine vector
      integer :: n, line(n), by, total, at
      total = 0
      !$acc loop vector reduction(+:total)
      do at = 1, n
        line(at) = mod(line(at) + by, 97)
        total = total + line(at)
      end do
      line(1) = mod(total, 89)
    end subroutine
    subroutine bump(value, by)
      integer :: value, by
      value = mod(value + by, 83)
    end subroutine
    ${cases
      .map(
        (body, at) => `subroutine case${at}(n, device)
          integer :: n, i, j, k, m, row(0:last), ${SCALARS.join(", ")}
          logical :: device
          row = 0; ${SCALARS.map((name, value) => `${name} = ${value}`).join("; ")}
          ${body}
          kept = [t, u, v]
        end subroutine`,
      )
      .join("\n")}
    function outcome(run, device)
      procedure(case0) :: run
      logical :: device
      integer :: i, j
      integer, allocatable :: outcome(:)
      a = [(mod(i * 7, 11), i=0, 4 * last + 3)]
      b = [(mod(i, 5), i=0, 4 * last + 3)]
      c(:) = [(mod(i * i, 23), i=0, 4 * last + 3)]
      forall (i=0:last, j=0:last) g(j, i) = mod(i * j + i, 13)
      forall (i=0:last, j=0:last) h(j, i) = mod(i + 3 * j, 17)
      cube = 0
      call run(last - 2, device)
      outcome = [a, b, c, g, h, cube, kept]
    end function
    end module
    use cases
    allocate (c(0:4 * last + 3), h(0:last, 0:last))
    ${cases.map((_, at) => `if (any(outcome(case${at}, .false.) /= outcome(case${at}, .true.))) print '(i0)', ${at}`).join("\n")}
    print '(a)', 'done'
    end\n`,
};
