/* The failure of a check that `-fcheck=bounds` has added. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* `subject` is the place and the subscript's description. */
_Noreturn void __acc_bad_subscript(const char *subject, int64_t value, int64_t lower, int64_t upper) {
  fflush(stdout);
  fprintf(stderr, "%s is %ld, %s bound %ld\n", subject, value, value < lower ? "below its lower" : "above its upper", value < lower ? lower : upper);
  exit(EXIT_FAILURE);
}
