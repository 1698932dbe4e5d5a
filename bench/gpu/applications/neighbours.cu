#include "bench.h"

__global__ void find_forces(int n, double cutoff, In position, const int *__restrict__ count, const int *__restrict__ list, Out force, Out energy) {
  int i = blockIdx.x * 256 + threadIdx.x;
  double e = 0;
  if (i < n) {
    double x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2], fx = 0, fy = 0, fz = 0;
    for (int k = 0, last = count[i]; k < last; k++) {
      int j = list[k * n + i];
      double dx = x - position[3 * j], dy = y - position[3 * j + 1], dz = z - position[3 * j + 2], r2 = dx * dx + dy * dy + dz * dz + 0.5;
      if (r2 > cutoff) continue;
      r2 = 1 / r2;
      double r6 = r2 * r2 * r2, scale = r6 * (r6 - 0.5) * r2;
      fx += dx * scale, fy += dy * scale, fz += dz * scale, e += r6 * (r6 - 1);
    }
    force[3 * i] = 48 * fx, force[3 * i + 1] = 48 * fy, force[3 * i + 2] = 48 * fz;
  }
  e = reduce_block(e, Add());
  if (threadIdx.x == 0) atomicAdd(energy, e);
}

int main(int argc, char **) {
  int n = 999999 + argc, *counts = new int[n], *lists = new int[64 * n];
  for (int i = 0; i < n; i++) counts[i] = 56 + i % 9;
  for (int k = 1; k <= 64; k++)
    for (int i = 0; i < n; i++) lists[(k - 1) * n + i] = (i + k * k) % n;
  int *count = upload(counts, n), *list = upload(lists, 64 * n);
  double *position = upload(doubles(3 * n, 0), 3 * n), *force = zeros<double>(3 * n), *total = zeros<double>(1), energy;
  while (bench_more()) {
    cudaMemsetAsync(total, 0, sizeof energy);
    find_forces<<<(n + 255) / 256, 256>>>(n, 1.6, position, count, list, force, total);
    finish(cudaMemcpy(&energy, total, sizeof energy, cudaMemcpyDeviceToHost));
  }
  bench_report("neighbours", digest(download(force, 3 * n), 3 * n) + energy);
}
