/* The operands of an atomic builtin are evaluated even where the result does not depend on them. */
#include "expect.h"

static int calls;

static int order(void) {
  calls++;
  return __ATOMIC_SEQ_CST;
}

int main(void) {
  int x = 1, expected = 5, weak = 0;
  EXPECT(__atomic_load_n(&x, order()) == 1 && calls == 1);
  __atomic_store_n(&x, 2, order());
  EXPECT(x == 2 && calls == 2);
  EXPECT(__atomic_add_fetch(&x, 3, order()) == 5 && calls == 3);
  EXPECT(__atomic_compare_exchange_n(&x, &expected, 6, weak++, order(), order()));
  EXPECT(x == 6 && weak == 1 && calls == 5);
  __atomic_thread_fence(order());
  EXPECT(calls == 6);
  return verdict();
}
