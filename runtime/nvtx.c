/* NVTX's marks and ranges, for a program that is linked without NVIDIA's library. They do nothing, as there with no profiler. */
#include <stdint.h>

#include "weak.h"

/* What the library answers when nothing counts the levels of ranges. */
enum { NO_TRACKING = -2 };

#define IN_FORM(form)                                                                   \
  WEAK void nvtxMark##form(const void *label) { (void)label; }                          \
  WEAK int nvtxRangePush##form(const void *label) { return (void)label, NO_TRACKING; }  \
  WEAK uint64_t nvtxRangeStart##form(const void *label) { return (void)label, 0; }

IN_FORM(A)
IN_FORM(W)
IN_FORM(Ex)
WEAK int nvtxRangePop(void) { return NO_TRACKING; }
WEAK void nvtxRangeEnd(uint64_t range) { (void)range; }
WEAK void nvtxNameOsThreadA(uint32_t thread, const char *name) { (void)thread, (void)name; }
