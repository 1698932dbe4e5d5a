// Inverts millions of small matrices, through a class template and a lambda.
#include "bench.h"

template <class T, int N> class Matrix {
public:
  T &operator()(int row, int column) { return values[row * N + column]; }

  void invert() {
    Matrix &m = *this;
    for (int p = 0; p < N; p++) {
      T scale = 1 / m(p, p);
      m(p, p) = 1;
      for (int c = 0; c < N; c++) m(p, c) *= scale;
      for (int r = 0; r < N; r++) {
        if (r == p) continue;
        T factor = m(r, p);
        m(r, p) = 0;
        for (int c = 0; c < N; c++) m(r, c) -= factor * m(p, c);
      }
    }
  }

private:
  T values[N * N];
};

template <class Body> void forEach(int n, Body body) {
#pragma acc parallel loop gang vector
  for (int i = 0; i < n; i++) body(i);
}

static void invertAll(int n, const double *in, double *out) {
#pragma acc host_data use_device(in, out)
  forEach(n, [=](int i) {
    Matrix<double, 5> m;
    for (int e = 0; e < 25; e++) m(e / 5, e % 5) = in[e * n + i] + (e % 6 == 0 ? 5 : 0);
    m.invert();
    for (int e = 0; e < 25; e++) out[e * n + i] = m(e / 5, e % 5);
  });
}

int main(int argc, char **) {
  int n = 2999999 + argc;
  double *in = doubles(25L * n, 0), *out = doubles(25L * n, 0);
#pragma acc data copyin(in[0:25 * n]) copyout(out[0:25 * n])
  while (bench_more()) invertAll(n, in, out);
  bench_report("inverses", digest(out, 25L * n));
}
