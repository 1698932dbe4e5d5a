// Breadth-first search, with a queue that `atomic capture` fills and a count that the host reads after each level.
#include "frontier.h"

static void search(const Graph *graph, int *levels, int *seen, int *queue, int *next) {
#pragma acc parallel loop present(graph[0:1], levels, seen, queue)
  for (int v = 0; v < graph->vertices; v++) {
    levels[v] = v == 0 ? 0 : -1;
    seen[v] = v == 0;
    if (v == 0) queue[0] = 0;
  }
  for (int level = 1, count = 1; count > 0; level++) {
    int found = 0;
#pragma acc parallel loop gang vector present(graph[0:1], levels, seen, queue, next) copy(found)
    for (int q = 0; q < count; q++) {
      for (int e = graph->starts[queue[q]]; e < graph->starts[queue[q] + 1]; e++) {
        int target = graph->targets[e], before, slot;
        if (levels[target] >= 0) continue;
#pragma acc atomic capture
        { before = seen[target]; seen[target] = 1; }
        if (before) continue;
        levels[target] = level;
#pragma acc atomic capture
        slot = found++;
        next[slot] = target;
      }
    }
    int *done = queue;
    queue = next, next = done, count = found;
  }
}

int main(void) {
  int n = 1 << 23, *levels = malloc(n * sizeof(int)), *seen = malloc(n * sizeof(int));
  int *queue = malloc(n * sizeof(int)), *next = malloc(n * sizeof(int));
  Graph graph = make_graph(n);
#pragma acc data copyin(graph, graph.starts[0:n + 1], graph.targets[0:graph.starts[n]]) copyout(levels[0:n])
#pragma acc data create(seen[0:n], queue[0:n], next[0:n])
  while (bench_more()) search(&graph, levels, seen, queue, next);
  bench_report("frontier", weigh(levels, n));
}
