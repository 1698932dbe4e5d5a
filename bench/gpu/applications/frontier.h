/* A graph in compressed rows, whose vertices have from 1 to 15 edges. */
#include "bench.h"

typedef struct {
  int vertices, *starts, *targets;
} Graph;

static Graph make_graph(int vertices) {
  Graph graph = {vertices, (int *)calloc(vertices + 1, sizeof(int)), (int *)malloc(15L * vertices * sizeof(int))};
  unsigned long seed = 1;
  for (int v = 0, edges = 0; v < vertices; graph.starts[++v] = edges) {
    for (int left = 1 + v * 7L % 15; left > 0; left--) {
      seed = seed * 6364136223846793005u + 1;
      graph.targets[edges++] = (v + (seed >> 40) % (vertices / 16)) % vertices;
    }
  }
  return graph;
}

static double weigh(const int *levels, int vertices) {
  double sum = 0;
  for (int v = 0; v < vertices; v++) sum += levels[v] * (1.0 + v % 7);
  return sum;
}
