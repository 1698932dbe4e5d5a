#include "ising.h"

__global__ void sweep(int n, int number, const float *__restrict__ odds, const signed char *__restrict__ from, signed char *__restrict__ to) {
  int x = blockIdx.x * 256 + threadIdx.x, y = blockIdx.y;
  if (x >= n) return;
  int up = y ? y - 1 : n - 1, down = y < n - 1 ? y + 1 : 0, left = x ? x - 1 : n - 1, right = x < n - 1 ? x + 1 : 0;
  int spin = from[y * n + x], field = from[up * n + x] + from[down * n + x] + from[y * n + left] + from[y * n + right];
  to[y * n + x] = chance(y * n + x, number) < odds[spin * field / 2 + 2] ? -spin : spin;
}

int main(int argc, char **) {
  int n = 8191 + argc;
  float table[5] = {1, 1, 0.5f, 0.17f, 0.03f}, *odds = upload(table, 5);
  signed char *start = upload(lattice(n * n), n * n), *a = zeros<signed char>(n * n), *b = zeros<signed char>(n * n);
  while (bench_more()) {
    for (int s = 0; s < 4; s++) sweep<<<dim3((n + 255) / 256, n), 256>>>(n, s, odds, s == 0 ? start : s % 2 ? a : b, s % 2 ? b : a);
    finish();
  }
  bench_report("ising", magnetisation(download(b, n * n), n * n));
}
