/* Explicit 2-D heat equation: decay of one sine mode against its exact discrete rate. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846
#define CELLS(a, b) ((a) * (b))
#define AT(i, j) ((i) * nx + (j))

static void step(int ny, int nx, double r, const double *restrict u, double *restrict v)
{
#pragma acc parallel loop collapse(2) \
        present(u[0:CELLS(ny, nx)], v[0:CELLS(ny, nx)])
    for (int i = 1; i < ny - 1; i++)
        for (int j = 1; j < nx - 1; j++)
            v[AT(i, j)] = u[AT(i, j)] + r * (u[AT(i - 1, j)] + u[AT(i + 1, j)]
                        + u[AT(i, j - 1)] + u[AT(i, j + 1)] - 4.0 * u[AT(i, j)]);
}

static double mode(int i, int j, int ny, int nx)
{
    return sin(PI * i / (ny - 1)) * sin(PI * j / (nx - 1));
}

int main(void)
{
    const int ny = 49, nx = 65, nsteps = 60;
    const double r = 0.2;
    double *u = calloc(CELLS(ny, nx), sizeof *u);
    double *v = calloc(CELLS(ny, nx), sizeof *v);
    double peak = 0.0;
    if (!u || !v)
        return 2;

    for (int i = 1; i < ny - 1; i++)
        for (int j = 1; j < nx - 1; j++)
            u[AT(i, j)] = mode(i, j, ny, nx);

#pragma acc data copy(u[0:CELLS(ny, nx)]) copyin(v[0:CELLS(ny, nx)])
    {
        for (int t = 0; t < nsteps; t += 2) {
            step(ny, nx, r, u, v);
            step(ny, nx, r, v, u);
        }
#pragma acc parallel loop reduction(max:peak) present(u[0:ny * nx])
        for (int k = 0; k < ny * nx; k++)
            peak = fmax(peak, u[k]);
    }

    double sy = sin(PI / (2 * (ny - 1))), sx = sin(PI / (2 * (nx - 1)));
    double amp = pow(1.0 - 4.0 * r * (sx * sx + sy * sy), nsteps);
    int bad = !(fabs(peak - amp) < 1e-12);
    for (int i = 0; i < ny; i++)
        for (int j = 0; j < nx; j++)
            bad += !(fabs(u[AT(i, j)] - amp * mode(i, j, ny, nx)) < 1e-12);

    printf("peak %.8f, expected %.8f\n", peak, amp);
    free(u);
    free(v);
    puts(bad ? "FAIL" : "PASS");
    return bad != 0;
}

// devices: host multicore emulator
