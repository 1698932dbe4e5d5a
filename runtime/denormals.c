/* -Mflushz and -Mdaz. A thread starts with the modes of the one that made it, so these hold for all. */
#include <xmmintrin.h>

enum { DENORMALS_ARE_ZERO = 1 << 6, FLUSH_TO_ZERO = 1 << 15 };

void __acc_flush_to_zero(void) { _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO); }
void __acc_read_denormals_as_zero(void) { _mm_setcsr(_mm_getcsr() | DENORMALS_ARE_ZERO); }
