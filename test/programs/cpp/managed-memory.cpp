// What is on the heap needs no clause, and a clause for it moves nothing. flags: -gpu=managed
// devices: multicore emulator
#include <openacc.h>

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "../c/expect.h"

struct Node {
  int value;
  Node *next;
};

std::vector<int> early(8, 3);

int main() {
  Node *list = nullptr;
  for (int i = 1; i <= 100; i++) list = new Node{i, list};
  int sum = 0;
#pragma acc serial copy(sum)
  for (Node *node = list; node; node = node->next) sum += node->value++;
  EXPECT(sum == 5050 && list->value == 101);

  std::vector<std::vector<double>> rows(20, std::vector<double>(30, 1));
  int *order = static_cast<int *>(calloc(10, sizeof(int)));
  order = static_cast<int *>(realloc(order, 20 * sizeof(int)));
  for (int j = 10; j < 20; j++) order[j] = j;
  const int *three = early.data();
#pragma acc parallel loop
  for (int j = 10; j < 20; j++)
    for (int i = 0; i < 30; i++) rows[order[j]][i] += three[order[0]];
  EXPECT(rows[19][29] == 4 && rows[9][29] == 1);

  const size_t count = 20 << 20;
  float *large = static_cast<float *>(aligned_alloc(4096, count * sizeof(float)));
  EXPECT(reinterpret_cast<uintptr_t>(large) % 4096 == 0 && acc_deviceptr(large) == large);
#pragma acc data create(large[0:count])
  {
    large[count - 1] = 2;
#pragma acc serial present(large[0:count]) async
    large[0] = large[count - 1];
#pragma acc update self(large[0:1]) async
#pragma acc wait
  }
  acc_shutdown(acc_device_default);
#pragma acc serial
  large[order[0]] += 1;
  EXPECT(large[0] == 3);

  free(large);
  free(order);
  for (Node *next; list; list = next) next = list->next, delete list;
  return verdict();
}
