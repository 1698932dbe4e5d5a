#include "bench.h"

__global__ void diagonal(int n, int d, const char *__restrict__ first, const char *__restrict__ second, const int *__restrict__ before,
                         const int *__restrict__ last, int *__restrict__ now, int *__restrict__ best) {
  int i = 1 + blockIdx.x * 256 + threadIdx.x;
  if (i > n) return;
  int match = before[i - 1] + (first[i - 1] == second[(n + d - i) % n] ? 2 : -1);
  int score = now[i] = max(max(match, max(last[i], last[i - 1]) - 2), 0);
  best[i] = max(best[i], score);
}

int main(int argc, char **) {
  int n = 400000, m = 599 + argc, *rows = zeros<int>(3 * (n + 1)), *best = zeros<int>(n + 1);
  char *first = (char *)malloc(n), *second = (char *)malloc(n);
  for (int i = 0; i < n; i++) first[i] = 4 * noise(i), second[i] = 4 * noise(3L * i + i / 7);
  first = upload(first, n), second = upload(second, n);
  while (bench_more()) {
    cudaMemsetAsync(rows, 0, 3 * (n + 1) * sizeof *rows);
    cudaMemsetAsync(best, 0, (n + 1) * sizeof *best);
    for (int d = 0; d < m; d++) {
      int *now = rows + d % 3 * (n + 1), *last = rows + (d + 2) % 3 * (n + 1), *before = rows + (d + 1) % 3 * (n + 1);
      diagonal<<<(n + 255) / 256, 256>>>(n, d, first, second, before, last, now, best);
    }
    finish();
  }
  double sum = 0;
  best = download(best, n + 1);
  for (int i = 0; i <= n; i++) sum += best[i] * (1.0 + i % 7);
  bench_report("wavefront", sum);
}
