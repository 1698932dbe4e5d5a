// PageRank of a small directed graph stored by incoming edges in CSR form.
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int n, nnz;
  int *start, *src;
  double *weight;
} graph_t;

static int out_degree(int v) { return 1 + v % 5; }
static int target(int v, int e, int n) { return (v * v + 7 * e + 1) % n; }

static void build(graph_t *g, int n) {
  g->n = n;
  g->nnz = 0;
  g->start = malloc((n + 1) * sizeof(int));
  g->src = malloc(5 * n * sizeof(int));
  g->weight = malloc(5 * n * sizeof(double));
  for (int w = 0; w < n; ++w) {
    g->start[w] = g->nnz;
    for (int v = 0; v < n; ++v)
      for (int e = 0; e < out_degree(v); ++e)
        if (target(v, e, n) == w) {
          g->src[g->nnz] = v;
          g->weight[g->nnz++] = 1.0 / out_degree(v);
        }
  }
  g->start[n] = g->nnz;
#pragma acc enter data copyin(g[0:1])
#pragma acc enter data copyin(g->start[0:n+1], g->src[0:g->nnz], g->weight[0:g->nnz])
}

static void sweep(const graph_t *g, const double *x, double *y) {
  int n = g->n;
#pragma acc parallel loop gang vector_length(32) present(g[0:1], x[0:n], y[0:n])
  for (int w = 0; w < n; ++w) {
    double s = 0;
#pragma acc loop vector reduction(+:s)
    for (int k = g->start[w]; k < g->start[w + 1]; ++k) s += g->weight[k] * x[g->src[k]];
    y[w] = 0.15 / n + 0.85 * s;
  }
}

#define N 211
int main(void) {
  graph_t graph, *g = &graph;
  double x[N], y[N], ref[N], next[N];
  build(g, N);
  int errors = !acc_is_present(g->src, g->nnz * sizeof(int));
  for (int v = 0; v < N; ++v) x[v] = ref[v] = 1.0 / N;

#pragma acc data copy(x) create(y)
  for (int it = 0; it < 10; ++it) {
    sweep(g, x, y);
    sweep(g, y, x);
  }
#pragma acc exit data delete(g->start[0:N+1], g->src[0:g->nnz], g->weight[0:g->nnz])
#pragma acc exit data delete(g[0:1])

  // Reference: push rank along outgoing edges instead of pulling it.
  for (int it = 0; it < 20; ++it) {
    for (int v = 0; v < N; ++v) next[v] = 0.15 / N;
    for (int v = 0; v < N; ++v)
      for (int e = 0; e < out_degree(v); ++e) next[target(v, e, N)] += 0.85 * ref[v] / out_degree(v);
    for (int v = 0; v < N; ++v) ref[v] = next[v];
  }
  for (int v = 0; v < N; ++v) errors += !(fabs(x[v] - ref[v]) < 1e-13);
  free(g->start); free(g->src); free(g->weight);
  if (errors) { printf("FAIL: %d errors\n", errors); return EXIT_FAILURE; }
  printf("PASS\n");
  return EXIT_SUCCESS;
}

// devices: host multicore emulator
