#include "bench.h"

enum { P = 8, NODES = P * P * P };

/* A thread for each node, with the element and the derivatives in shared memory. */
__global__ void laplacian(In u, In metric, In matrix, Out w) {
  __shared__ double d[P][P + 1], v[P][P][P], ur[P][P][P], us[P][P][P], ut[P][P][P];
  int i = threadIdx.x, j = threadIdx.y, k = threadIdx.z, node = (k * P + j) * P + i;
  if (k == 0) d[j][i] = matrix[node];
  v[k][j][i] = u[blockIdx.x * NODES + node];
  __syncthreads();
  double r = 0, s = 0, t = 0;
  for (int l = 0; l < P; l++) r += d[l][i] * v[k][j][l], s += d[l][j] * v[k][l][i], t += d[l][k] * v[l][j][i];
  const double *m = metric + blockIdx.x * 3 * NODES + node;
  ur[k][j][i] = m[0] * r, us[k][j][i] = m[NODES] * s, ut[k][j][i] = m[2 * NODES] * t;
  __syncthreads();
  r = 0;
  for (int l = 0; l < P; l++) r = r + d[i][l] * ur[k][j][l] + d[j][l] * us[k][l][i] + d[k][l] * ut[l][j][i];
  w[blockIdx.x * NODES + node] = r;
}

int main(int argc, char **) {
  int elements = 32767 + argc, n = elements * NODES;
  double *u = upload(doubles(n, 0), n), *metric = upload(doubles(3 * n, 1), 3 * n), *d = upload(doubles(P * P, 2), P * P), *w = zeros<double>(n);
  while (bench_more()) {
    laplacian<<<elements, dim3(P, P, P)>>>(u, metric, d, w);
    finish();
  }
  bench_report("elements", digest(download(w, n), n));
}
