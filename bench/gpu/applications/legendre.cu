#include "bench.h"

__global__ void to_latitudes(int top, int modes, int fields, int latitudes, In polynomials, const double2 *__restrict__ coefficients,
                             double2 *__restrict__ fourier) {
  int f = blockIdx.x * 32 + threadIdx.x, j = blockIdx.y * 8 + threadIdx.y, m = blockIdx.z, start = m * (2 * top + 1 - m) / 2;
  if (f >= fields || j >= latitudes) return;
  double2 total = {};
  for (int n = start + m; n <= start + top; n++) {
    double p = polynomials[j * modes + n];
    double2 c = coefficients[n * fields + f];
    total.x += p * c.x, total.y += p * c.y;
  }
  fourier[(m * latitudes + j) * fields + f] = total;
}

int main(int argc, char **) {
  int top = 254 + argc, modes = (top + 1) * (top + 2) / 2, n = 2 * 96 * 192 * (top + 1);
  double *polynomials = upload(doubles(modes * 192, 0), modes * 192), *parts = upload(doubles(2 * 96 * modes, 1), 2 * 96 * modes);
  double *fourier = zeros<double>(n);
  while (bench_more()) {
    to_latitudes<<<dim3(3, 24, top + 1), dim3(32, 8)>>>(top, modes, 96, 192, polynomials, (double2 *)parts, (double2 *)fourier);
    finish();
  }
  bench_report("legendre", digest(download(fourier, n), n));
}
