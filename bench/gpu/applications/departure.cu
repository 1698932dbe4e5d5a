#include "bench.h"

__global__ void advect(int n, In u, In v, In w, In old, Out fresh) {
  int i = blockIdx.x * 64 + threadIdx.x, j = blockIdx.y * 4 + threadIdx.y, k = blockIdx.z, at = (k * n + j) * n + i;
  if (i >= n || j >= n) return;
  double x = i + 2 * u[at], y = j + 2 * v[at], z = k + 2 * w[at], total = 0;
  int a = min(max((int)floor(x), 1), n - 1), b = min(max((int)floor(y), 1), n - 1), c = min(max((int)floor(z), 1), n - 1);
  for (int dk = 0; dk < 2; dk++)
    for (int dj = 0; dj < 2; dj++)
      for (int di = 0; di < 2; di++)
        total += (di ? x - a : 1 - (x - a)) * (dj ? y - b : 1 - (y - b)) * (dk ? z - c : 1 - (z - c)) * old[((c + dk - 1) * n + b + dj - 1) * n + a + di - 1];
  fresh[at] = total;
}

int main(int argc, char **) {
  int n = 319 + argc, cells = n * n * n;
  double *u = upload(doubles(cells, 0), cells), *v = upload(doubles(cells, 1), cells), *w = upload(doubles(cells, 2), cells);
  double *old = upload(doubles(cells, 3), cells), *fresh = zeros<double>(cells);
  while (bench_more()) {
    advect<<<dim3((n + 63) / 64, (n + 3) / 4, n), dim3(64, 4)>>>(n, u, v, w, old, fresh);
    finish();
  }
  bench_report("departure", digest(download(fresh, cells), cells));
}
