#include "alignment.h"

__global__ void align(int reads, int length, const char *__restrict__ text, const char *__restrict__ reference, Out scores) {
  int r = blockIdx.x * 128 + threadIdx.x, best = 0, row[LENGTH] = {};
  if (r >= reads) return;
  for (int j = 0; j < length; j++) {
    int diagonal = 0, left = 0;
#pragma unroll
    for (int i = 0; i < LENGTH; i++) {
      int match = diagonal + (text[i * reads + r] == reference[j] ? 2 : -1), gap = max(row[i], left) - 2;
      diagonal = row[i];
      row[i] = left = max(max(match, gap), 0);
      best = max(best, left);
    }
  }
  scores[r] = best;
}

int main(int argc, char **) {
  int reads = 499999 + argc, length = 199 + argc;
  char *text = upload(bases((long)reads * LENGTH, 0), reads * LENGTH), *reference = upload(bases(length, 5), length);
  double *scores = zeros<double>(reads);
  while (bench_more()) {
    align<<<(reads + 127) / 128, 128>>>(reads, length, text, reference, scores);
    finish();
  }
  bench_report("alignment", digest(download(scores, reads), reads));
}
