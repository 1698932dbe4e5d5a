#include <cuComplex.h>

#include "bench.h"

__global__ void hop(int side, int sites, const double2 *__restrict__ links, const double2 *__restrict__ in, double2 *__restrict__ out) {
  int site = blockIdx.x * 128 + threadIdx.x;
  if (site >= sites) return;
  double2 sum[3] = {};
  for (int axis = 0, stride = 1; axis < 4; axis++, stride *= side) {
    int next = site / stride % side == side - 1 ? site - (side - 1) * stride : site + stride;
    for (int row = 0; row < 3; row++)
      for (int column = 0; column < 3; column++) sum[row] = cuCfma(links[((axis * 3 + row) * 3 + column) * sites + site], in[column * sites + next], sum[row]);
  }
  for (int row = 0; row < 3; row++) out[row * sites + site] = sum[row];
}

int main(int argc, char **) {
  int side = 35 + argc, sites = side * side * side * side;
  double *links = upload(doubles(72L * sites, 0), 72L * sites), *in = upload(doubles(6 * sites, 1), 6 * sites), *out = zeros<double>(6 * sites);
  while (bench_more()) {
    hop<<<(sites + 127) / 128, 128>>>(side, sites, (double2 *)links, (double2 *)in, (double2 *)out);
    finish();
  }
  bench_report("dslash", digest(download(out, 6 * sites), 6 * sites));
}
