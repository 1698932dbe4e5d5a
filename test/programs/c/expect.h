/* Counts the expectations that fail, and prints the verdict. */
#include <stdio.h>

static int failures;

#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

static int verdict(void) {
  puts(failures ? "FAIL" : "PASS");
  return failures != 0;
}
