/* C17 7.3. libc defines the CMPLX macros only for recent versions of GCC. */
#include_next <complex.h>

#if !defined CMPLX && !defined __cplusplus
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
