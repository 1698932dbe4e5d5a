// Under a false `if`, a directive's other operands are not evaluated.
// devices: host multicore emulator
#include <openacc.h>

#include "expect.h"

struct log { int n, queue, *line, tail[4]; struct log *next; };
static int calls, shared[4];

static int counted(int value) { return calls++, value; }

static int everywhere(struct log *l, int **rows, int step) {
  int sum = 0, local[4] = {1, 2, 3, 4}, *seen = 0;
#pragma acc enter data copyin(l->line[0:l->n], l->next->tail, rows[1][0:2]) if(l) async(l->queue) wait(l->queue)
#pragma acc wait(l->queue) if(l)
#pragma acc update device(l->line[0:4 / step]) if(l) wait(devnum: l->queue - 1: 2)
#pragma acc set default_async(l->queue) if(l)
#pragma acc init device_num(l->queue - 1) if(l)
#pragma acc data copyin(local[0:l->n], l[0:1]) copy(shared[0:counted(4)]) attach(l->line) if(l != 0)
#pragma acc parallel loop present(l->line[0:l->n]) num_gangs(l->n) reduction(+:sum) if(l) self(l->n < 0)
  for (int i = 0; i < 4; i++) sum += local[i] + (l ? l->line[i] : 0);
#pragma acc kernels copyout(l->tail[0:1]) if(l)
  if (l) l->tail[0] = sum;
#pragma acc host_data use_device(l->line) if(l)
  if (l) seen = l->line;
  EXPECT(seen == (l ? acc_deviceptr(l->line) : 0));
#pragma acc host_data use_device(l->line) if(step < 0)
  if (l) seen = l->line;
  EXPECT(seen == (l ? l->line : 0));
#pragma acc exit data delete(l->line[0:l->n], l->next->tail, rows[1][0:2]) if(l)
  return sum;
}

int main(void) {
  EXPECT(everywhere(0, 0, 0) == 10 && calls == 0);
  int line[4] = {10, 20, 30, 40}, row[2] = {0}, *rows[] = {0, row};
  struct log last = {0}, first = {4, 1, line, {0}, &last};
  EXPECT(everywhere(&first, rows, 1) == 110 && calls == 1 && first.tail[0] == 110);
  return verdict();
}
