/* -Mflushz and -Mdaz. A thread starts with the modes of the one that made it, so these hold for all. */
#include "processor.h"

void __acc_flush_to_zero(void) { add_float_modes(FLUSH_TO_ZERO); }
void __acc_read_denormals_as_zero(void) { add_float_modes(DENORMALS_ARE_ZERO); }
