// Source files of any size, for the benchmarks.
const times = (count, make, separator = "\n") =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

const cKernels = (n) => `
struct grid${n} { int nx, ny; double dx, *u, *v; };

#pragma acc routine seq
static double limit${n}(double a, double b) {
  if (a * b <= 0.0) return 0.0;
  return fabs(a) < fabs(b) ? a : b * ${n}.5;
}

double step${n}(struct grid${n} *g, int steps) {
  int nx = g->nx, ny = g->ny;
  double *restrict u = g->u, *restrict v = g->v, change = 0;
#pragma acc data copy(u[0:nx * ny]) create(v[0:nx * ny])
  for (int t = 0; t < steps; t++) {
    change = 0;
#pragma acc parallel loop collapse(2) reduction(max:change)
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++) {
        double east = u[AT(j, i + 1)] - u[AT(j, i)], west = u[AT(j, i)] - u[AT(j, i - 1)];
        v[AT(j, i)] = 0.25 * (u[AT(j - 1, i)] + u[AT(j + 1, i)]) + limit${n}(east, west);
        change = fmax(change, fabs(v[AT(j, i)] - u[AT(j, i)]));
      }
#pragma acc parallel loop
    for (int k = 0; k < nx * ny; k++) u[k] = v[k];
    if (change < 1e-${(n % 9) + 1}) break;
  }
  return change;
}

int run${n}(const char *mode, int size) {
  struct grid${n} g = {size, size + ${n}, 1.0 / size, NULL, NULL};
  g.u = malloc(sizeof *g.u * g.nx * g.ny);
  g.v = calloc(g.nx * g.ny, sizeof(double));
  if (!g.u || !g.v) return -1;
  for (int k = 0; k < g.nx * g.ny; k++) g.u[k] = sin(k * g.dx);
  switch (strlen(mode) % 3) {
  case 0:
    printf("%s: %g\\n", mode, step${n}(&g, 10));
    break;
  case 1:
    while (step${n}(&g, 1) > 1e-3 && size-- > 0) fputs(".", stderr);
    break;
  default:
    memset(g.v, 0, sizeof(double) * g.nx);
  }
  free(g.u);
  free(g.v);
  return 0;
}`;

const fortranKernels = (n) => `
  pure function limit${n}(a, b) result(c)
    !$acc routine seq
    real(wp), intent(in) :: a, b
    real(wp) :: c
    c = 0
    if (a * b > 0) c = sign(min(abs(a), abs(b) * ${n}.5_wp), a)
  end function

  subroutine step${n}(nx, ny, u, v, change)
    integer, intent(in) :: nx, ny
    real(wp), intent(inout) :: u(nx, ny), v(:, :)
    real(wp), intent(out) :: change
    real(wp) :: east, west
    integer :: i, j
    change = 0
    !$acc data copy(u) create(v)
    !$acc parallel loop collapse(2) reduction(max:change) private(east, west)
    do j = 2, ny - 1
      do i = 2, nx - 1
        east = u(i + 1, j) - u(i, j)
        west = u(i, j) - u(i - 1, j)
        v(i, j) = 0.25_wp * (u(i, j - 1) + u(i, j + 1)) + limit${n}(east, west)
        change = max(change, abs(v(i, j) - u(i, j)))
      end do
    end do
    !$acc kernels
    u(2:nx - 1, :) = v(2:nx - 1, :)
    !$acc end kernels
    !$acc end data
  end subroutine

  subroutine run${n}(mode, n)
    character(*), intent(in) :: mode
    integer, intent(in) :: n
    real(wp), allocatable :: u(:, :), v(:, :)
    real(wp) :: change
    allocate(u(n, n + ${n}), v(n, n + ${n}))
    u = 1
    select case (len_trim(mode))
    case (0)
      call step${n}(n, n + ${n}, u, v, change)
      print '(a, es12.4)', mode, change
    case default
      v = sqrt(u) + sum(u)
    end select
    deallocate(u, v)
  end subroutine`;

const cHead = `${["math", "openacc", "stdio", "stdlib", "string", "time"].map((name) => `#include <${name}.h>`).join("\n")}
#define AT(j, i) ((j) * nx + (i))`;

const linesOf = (kernels) => kernels(0).split("\n").length;

export function cFile(lines, seed = 0) {
  return `${cHead}\n${times(Math.ceil(lines / linesOf(cKernels)), (index) => cKernels(seed * 1000 + index))}\n`;
}

export function fortranFile(lines, seed = 0) {
  const body = times(Math.ceil(lines / linesOf(fortranKernels)), (index) => fortranKernels(seed * 1000 + index));
  return `module solver${seed}\n  implicit none\n  integer, parameter :: wp = kind(1d0)\ncontains\n${body}\nend module\n`;
}

const inC = (body) => ({ "a.c": `int f(int x, int *a) {\n${body}\nreturn x;\n}\n` });
const inFortran = (body) => ({ "a.f90": `subroutine f(x)\ninteger :: x\n${body}\nend\n` });
const files = (count, name, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), make(index)]));

/** For each way that input can grow: a size, and what makes the files for a size. */
export const dimensions = {
  "C functions": [2500, (n) => ({ "a.c": cFile(n) })],
  "C statements": [3000, (n) => inC(times(n, (i) => `if (a[${i}]) x += a[x] * ${i};`))],
  "C constructs": [
    500,
    (n) => inC(times(n, (i) => `#pragma acc parallel loop copy(a[0:x])\nfor (int i = 0; i < x; i++) a[i] = ${i};`)),
  ],
  "C clause operands": [
    1000,
    (n) => inC(`${times(n, (i) => `int v${i};`)}\n#pragma acc data copy(${times(n, (i) => `v${i}`, ", ")})\nx++;`),
  ],
  "C initializer": [30_000, (n) => ({ "a.c": `double t[] = {${times(n, (i) => `${i}.5`, ",\n")}};\n` })],
  "C macros": [10_000, (n) => inC(times(n, (i) => `#define M${i}(y) ((y) + ${i})\nx = M${i}(x);`))],
  "C else-if chain": [2000, (n) => inC(times(n, (i) => `if (x == ${i}) x = a[${i}];`, "\nelse "))],
  "C sum": [5000, (n) => inC(`x = ${times(n, (i) => `a[${i}]`, " +\n")};`)],
  "C cases": [3000, (n) => inC(`switch (x) {\n${times(n, (i) => `case ${i}: x = a[${i}]; break;`)}\n}`)],
  "C files": [
    40,
    (n) =>
      files(
        n,
        (i) => `f${i}.c`,
        (i) => cFile(100, i),
      ),
  ],
  "Fortran procedures": [2500, (n) => ({ "a.f90": fortranFile(n) })],
  "Fortran statements": [3000, (n) => inFortran(times(n, (i) => `if (x > ${i}) x = x * 3 + ${i}`))],
  "Fortran clause operands": [
    1000,
    (n) =>
      inFortran(
        `${times(n, (i) => `real v${i}(9)`)}\n!$acc enter data copyin(${times(n, (i) => `v${i}`, ", &\n!$acc ")})`,
      ),
  ],
  "Fortran data": [
    10_000,
    (n) => inFortran(`real t(${n})\ndata t / ${times(n, (i) => `${i}.5`, ", &\n")} /\nx = t(x)`),
  ],
  "Fortran else-if chain": [
    2000,
    (n) => inFortran(`${times(n, (i) => `if (x == ${i}) then\nx = -${i}`, "\nelse ")}\nend if`),
  ],
  "Fortran modules": [
    100,
    (n) =>
      files(
        n,
        (i) => `m${i}.f90`,
        (i) => `module m${i}\n${i > 0 ? `use m${i - 1}, only: v${i - 1}` : ""}\nreal v${i}\nend\n`,
      ),
  ],
  "Fortran files": [
    40,
    (n) =>
      files(
        n,
        (i) => `f${i}.f90`,
        (i) => fortranFile(100, i),
      ),
  ],
};
