// Local alignment of two long sequences, an anti-diagonal at a time.
#include "bench.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

int main(int argc, char **argv) {
  int n = 400000, m = 599 + argc, *rows = malloc(3 * (n + 1) * sizeof *rows), *best = malloc((n + 1) * sizeof *best);
  char *first = malloc(n), *second = malloc(n);
  for (int i = 0; i < n; i++) first[i] = 4 * noise(i), second[i] = 4 * noise(3L * i + i / 7);
#pragma acc data copyin(first[0:n], second[0:n]) create(rows[0:3 * (n + 1)]) copyout(best[0:n + 1])
  while (bench_more()) {
#pragma acc parallel loop async(1)
    for (int i = 0; i <= n; i++) best[i] = rows[i] = rows[n + 1 + i] = rows[2 * (n + 1) + i] = 0;
    for (int d = 0; d < m; d++) {
      int *now = rows + d % 3 * (n + 1), *last = rows + (d + 2) % 3 * (n + 1), *before = rows + (d + 1) % 3 * (n + 1);
#pragma acc parallel loop async(1)
      for (int i = 1; i <= n; i++) {
        int match = before[i - 1] + (first[i - 1] == second[(n + d - i) % n] ? 2 : -1);
        int gap = MAX(last[i], last[i - 1]) - 2;
        now[i] = MAX(MAX(match, gap), 0);
        best[i] = MAX(best[i], now[i]);
      }
    }
#pragma acc wait(1)
  }
  double sum = 0;
  for (int i = 0; i <= n; i++) sum += best[i] * (1.0 + i % 7);
  bench_report("wavefront", sum);
}
