#include "bench.h"

enum { LENGTH = 48 };

static char *bases(long n, long seed) {
  char *text = (char *)malloc(n);
  for (long i = 0; i < n; i++) text[i] = "ACGT"[(int)(4 * noise(i * i % 100003 + seed))];
  return text;
}
