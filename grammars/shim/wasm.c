/* What the shim needs beyond shim.c to run as WebAssembly; see src/syntax/wasm.ts. */
#include <stdint.h>
#include <stdlib.h>

/* Room for the next input. */
char *shim_input(uint32_t length) {
  static char *input;
  free(input);
  return input = malloc(length + 1);
}

/* Only the runtime's debugging output calls this, and WASI lacks it. */
int dup(int descriptor) { return -1; }
