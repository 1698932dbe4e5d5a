/* Several host threads share a device: each has data and a queue of its own, and all use one table. */
#include <pthread.h>
#include <string.h>

#include "support.h"

enum { THREADS = 4, ROUNDS = 100, LENGTH = 64 };

static int table[LENGTH];

typedef struct {
  const int *table;
  int *values, *total;
} Arguments;

static void kernel(void *given) {
  const Arguments *arguments = given;
  int sum = 0;
  for (int64_t i = __acc_gang_index(0); i < LENGTH; i += __acc_gang_count(0)) sum += arguments->values[i] += arguments->table[i];
  __acc_lock();
  *arguments->total += sum;
  __acc_unlock();
}

static void *work(void *number) {
  int queue = (intptr_t)number, values[LENGTH] = {0};
  acc_set_default_async(queue);
  for (int round = 1; round <= ROUNDS; round++) {
    int total = 0;
    Arguments arguments = {acc_copyin(table, sizeof table), acc_copyin(values, sizeof values), acc_copyin(&total, sizeof total)};
    __acc_launch(&here, kernel, &arguments, sizeof arguments, round % 8, 1, 1, 1, 1, acc_async_noval, NULL);
    acc_copyout_async(values, sizeof values, acc_async_noval);
    acc_copyout_async(&total, sizeof total, queue);
    if (round % 2) acc_wait(queue);
    else acc_wait_all();
    acc_delete(table, sizeof table);
    CHECK(total == round * LENGTH * (LENGTH - 1) / 2 && values[5] == 5 * round && acc_get_default_async() == queue);
  }
  return NULL;
}

int main(int count, char **arguments) {
  int multicore = count > 1 && !strcmp(arguments[1], "multicore");
  __acc_register_module(&here, multicore ? TARGET_MULTICORE : TARGET_EMULATOR, multicore ? acc_device_multicore : acc_device_nvidia, NULL);
  for (int i = 0; i < LENGTH; i++) table[i] = i;
  pthread_t threads[THREADS];
  for (intptr_t i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void *)i);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  CHECK(multicore || device_bytes_in_use() == 0);
  puts("PASS");
}
