// A hopping term of lattice QCD: each site sums complex 3 by 3 links times its neighbours' colour vectors.
#include <complex>

#include "bench.h"

using Complex = std::complex<double>;

static void hop(int side, const Complex *links, const Complex *in, Complex *out) {
  const int sites = side * side * side * side;
#pragma acc parallel loop present(links, in, out)
  for (int site = 0; site < sites; site++) {
    Complex sum[3] = {};
    for (int axis = 0, stride = 1; axis < 4; axis++, stride *= side) {
      int next = site / stride % side == side - 1 ? site - (side - 1) * stride : site + stride;
      for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) sum[row] += links[((axis * 3 + row) * 3 + column) * sites + site] * in[column * sites + next];
    }
    for (int row = 0; row < 3; row++) out[row * sites + site] = sum[row];
  }
}

int main(int argc, char **) {
  int side = 35 + argc, sites = side * side * side * side;
  Complex *links = (Complex *)doubles(72L * sites, 0), *in = (Complex *)doubles(6 * sites, 1), *out = new Complex[3 * sites];
#pragma acc data copyin(links[0 : 36 * sites], in[0 : 3 * sites]) copyout(out[0 : 3 * sites])
  while (bench_more()) hop(side, links, in, out);
  bench_report("dslash", digest((double *)out, 6 * sites));
}
