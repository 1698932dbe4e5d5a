#include "bench.h"

enum { SPECIES = 6 };

__device__ void advance(const double *from, const double *at, const double *k, double dt, double *to) {
  double flow[SPECIES];
  for (int s = 0; s < SPECIES; s++) flow[s] = k[s] * at[s] * at[(s + 1) % SPECIES];
  for (int s = 0; s < SPECIES; s++) to[s] = from[s] + dt * (flow[(s + SPECIES - 1) % SPECIES] - flow[s]);
}

__global__ void react(int n, In before, In temperature, Out after) {
  int c = blockIdx.x * 128 + threadIdx.x;
  if (c >= n) return;
  const double activation[] = {1, 1.5, 0.5, 2, 0.8, 1.2};
  double y[SPECIES], k[SPECIES], half[SPECIES], most = 0;
  for (int s = 0; s < SPECIES; s++) y[s] = before[s * n + c], most = fmax(most, k[s] = exp(-activation[s] / (1 + temperature[c])));
  int steps = 20 + (int)(20 * most);
  double dt = 1.0 / steps;
  for (int step = 0; step < steps; step++) advance(y, y, k, 0.5 * dt, half), advance(y, half, k, dt, y);
  for (int s = 0; s < SPECIES; s++) after[s * n + c] = y[s];
}

int main() {
  int n = 4000000;
  double *before = upload(doubles(SPECIES * n, 0), SPECIES * n), *temperature = upload(doubles(n, 1), n), *after = zeros<double>(SPECIES * n);
  while (bench_more()) {
    react<<<(n + 127) / 128, 128>>>(n, before, temperature, after);
    finish();
  }
  bench_report("chemistry", digest(download(after, SPECIES * n), SPECIES * n));
}
