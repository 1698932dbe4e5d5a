#include "bench.h"

struct Particle {
  double x[2], v[2];
};

__global__ void push(int count, int cells, double dt, const Particle *__restrict__ old, Particle *__restrict__ next, In field, double *charge) {
  int n = blockIdx.x * 256 + threadIdx.x, cell[2];
  if (n >= count) return;
  Particle p = old[n];
  const double *force = field + 2 * ((int)p.x[1] * (cells + 1) + (int)p.x[0]);
  double f[2];
  for (int d = 0; d < 2; d++) {
    p.v[d] += dt * force[d];
    p.x[d] += dt * p.v[d];
    if (p.x[d] >= cells) p.x[d] -= cells;
    cell[d] = (int)p.x[d];
    f[d] = p.x[d] - cell[d];
  }
  next[n] = p;
  for (int j = 0; j < 2; j++) {
    for (int i = 0; i < 2; i++) atomicAdd(charge + (cell[1] + j) * (cells + 1) + cell[0] + i, (i ? f[0] : 1 - f[0]) * (j ? f[1] : 1 - f[1]));
  }
}

int main(int argc, char **) {
  int cells = 1023 + argc, count = 16 * cells * cells, nodes = (cells + 1) * (cells + 1);
  Particle *start = (Particle *)doubles(4L * count, 1);
  for (int n = 0; n < count; n++) start[n].x[0] += n % cells, start[n].x[1] += n % (cells * cells) / cells;
  Particle *old = upload(start, count), *next = zeros<Particle>(count);
  double *field = upload(doubles(2 * nodes, 0), 2 * nodes), *charge = zeros<double>(nodes);
  while (bench_more()) {
    cudaMemsetAsync(charge, 0, nodes * sizeof *charge);
    push<<<(count + 255) / 256, 256>>>(count, cells, 0.5, old, next, field, charge);
    finish();
  }
  bench_report("deposit", digest(download(charge, nodes), nodes));
}
