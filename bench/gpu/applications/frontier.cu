#include <utility>

#include "frontier.h"

__global__ void start(int n, int *levels, int *seen, int *queue) {
  int v = blockIdx.x * 256 + threadIdx.x;
  if (v < n) levels[v] = v == 0 ? 0 : -1, seen[v] = v == 0;
  if (v == 0) queue[0] = 0;
}

__global__ void expand(const int *__restrict__ starts, const int *__restrict__ targets, int level, int count, int *levels, int *seen,
                       const int *__restrict__ queue, int *__restrict__ next, int *found) {
  int q = blockIdx.x * 128 + threadIdx.x;
  if (q >= count) return;
  for (int e = starts[queue[q]], end = starts[queue[q] + 1]; e < end; e++) {
    int target = targets[e];
    if (levels[target] >= 0 || atomicExch(seen + target, 1)) continue;
    levels[target] = level;
    next[atomicAdd(found, 1)] = target;
  }
}

int main() {
  int n = 1 << 23, *levels = zeros<int>(n), *seen = zeros<int>(n), *queue = zeros<int>(n), *next = zeros<int>(n), *found = zeros<int>(1);
  Graph graph = make_graph(n);
  int *starts = upload(graph.starts, n + 1), *targets = upload(graph.targets, graph.starts[n]);
  while (bench_more()) {
    start<<<(n + 255) / 256, 256>>>(n, levels, seen, queue);
    for (int level = 1, count = 1; count > 0; level++) {
      cudaMemsetAsync(found, 0, sizeof *found);
      expand<<<(count + 127) / 128, 128>>>(starts, targets, level, count, levels, seen, queue, next, found);
      finish(cudaMemcpy(&count, found, sizeof count, cudaMemcpyDeviceToHost));
      std::swap(queue, next);
    }
  }
  bench_report("frontier", weigh(download(levels, n), n));
}
