// A convolution layer of a neural network, on a tensor class with `operator()`.
#include <algorithm>

#include "bench.h"

class Tensor {
  int channels, rows, columns;
  long size;
  float *data;

public:
  Tensor(int count, int channels, int rows, int columns, int seed)
      : channels(channels), rows(rows), columns(columns), size((long)count * channels * rows * columns), data(floats(size, seed)) {
#pragma acc enter data copyin(this[0 : 1], data[0 : size])
  }
  float &operator()(int n, int c, int y, int x) const { return data[((n * channels + c) * rows + y) * columns + x]; }
  double checksum() const {
#pragma acc update self(data[0 : size])
    return digestf(data, size);
  }
};

int main(int argc, char **) {
  int batch = 15 + argc, channels = 31 + argc, side = 111 + argc;
  Tensor in(batch, channels, side + 2, side + 2, 0), weights(channels, channels, 3, 3, 1), out(batch, channels, side, side, 2);
  while (bench_more()) {
#pragma acc parallel loop collapse(4) present(in, weights, out)
    for (int n = 0; n < batch; n++)
      for (int o = 0; o < channels; o++)
        for (int y = 0; y < side; y++)
          for (int x = 0; x < side; x++) {
            float sum = -70;
            for (int c = 0; c < channels; c++)
              for (int dy = 0; dy < 3; dy++)
                for (int dx = 0; dx < 3; dx++) sum += weights(o, c, dy, dx) * in(n, c, y + dy, x + dx);
            out(n, o, y, x) = std::max(sum, 0.0f);
          }
  }
  bench_report("convolution", out.checksum());
}
