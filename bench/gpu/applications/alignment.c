/* Local alignment of many short reads with one reference. Each read keeps a private row of integer scores. */
#include "alignment.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

int main(int argc, char **argv) {
  int reads = 499999 + argc, length = 199 + argc, row[LENGTH];
  char *text = bases((long)reads * LENGTH, 0), *reference = bases(length, 5);
  double *scores = doubles(reads, 0);
#pragma acc data copyin(text[0 : reads * LENGTH], reference[0 : length]) copyout(scores[0 : reads])
  while (bench_more()) {
#pragma acc parallel loop gang vector private(row)
    for (int r = 0; r < reads; r++) {
      int best = 0;
      for (int i = 0; i < LENGTH; i++) row[i] = 0;
      for (int j = 0; j < length; j++) {
        int diagonal = 0, left = 0;
        for (int i = 0; i < LENGTH; i++) {
          int match = diagonal + (text[i * reads + r] == reference[j] ? 2 : -1), gap = MAX(row[i], left) - 2;
          diagonal = row[i];
          row[i] = left = MAX(MAX(match, gap), 0);
          best = MAX(best, left);
        }
      }
      scores[r] = best;
    }
  }
  bench_report("alignment", digest(scores, reads));
}
