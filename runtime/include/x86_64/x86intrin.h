/* All the intrinsics of x86 that we have are in one header. */
#include <immintrin.h>
