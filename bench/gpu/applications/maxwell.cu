#include "bench.h"

__global__ void update(int n, const signed char *__restrict__ material, const float *__restrict__ table, const float *__restrict__ e,
                       const float *__restrict__ h, float *__restrict__ next) {
  int i = blockIdx.x * 64 + threadIdx.x, j = blockIdx.y * 4 + threadIdx.y, k = 1 + blockIdx.z, plane = n * n, cube = plane * n;
  if (i < 1 || j < 1 || i >= n || j >= n) return;
  int at = k * plane + j * n + i, m = material[at];
  float loss = table[m], gain = table[8 + m];
  const float *x = h + at, *y = x + cube, *z = y + cube;
  next[at] = loss * e[at] + gain * (z[0] - z[-n] - y[0] + y[-plane]);
  next[at + cube] = loss * e[at + cube] + gain * (x[0] - x[-plane] - z[0] + z[-1]);
  next[at + 2 * cube] = loss * e[at + 2 * cube] + gain * (y[0] - y[-1] - x[0] + x[-n]);
}

int main(int argc, char **) {
  int n = 319 + argc, cube = n * n * n;
  signed char *material = (signed char *)malloc(cube);
  for (int i = 0; i < cube; i++) material[i] = 8 * noise(i);
  material = upload(material, cube);
  float given[16];
  for (int m = 0; m < 8; m++) given[m] = 1 - m / 16.0, given[8 + m] = m / 8.0;
  float *table = upload(given, 16), *e = upload(floats(3 * cube, 0), 3 * cube), *h = upload(floats(3 * cube, 1), 3 * cube), *next = zeros<float>(3 * cube);
  while (bench_more()) {
    update<<<dim3((n + 63) / 64, (n + 3) / 4, n - 1), dim3(64, 4)>>>(n, material, table, e, h, next);
    finish();
  }
  bench_report("maxwell", digestf(download(next, 3 * cube), 3 * cube));
}
