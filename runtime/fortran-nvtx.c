/* Fortran's `nvtx` module. A range only labels a profile, so it goes to NVIDIA's library if that is linked, and else nowhere. */
#include <stdlib.h>
#include <string.h>

#include "abi.h"
#include "weak.h"

WEAK int nvtxRangePushA(const char *name);
WEAK int nvtxRangePop(void);

void __acc_f_nvtx_start(const Descriptor *name, const int *colour) {
  (void)colour;
  char *text = nvtxRangePushA ? strndup(name->base, name->element_size) : NULL;
  if (text) nvtxRangePushA(text);
  free(text);
}

void __acc_f_nvtx_end(void) {
  if (nvtxRangePop) nvtxRangePop();
}
