/* The checks of _FORTIFY_SOURCE stop only a faulty program, and device code could not call the functions that make them. */
#undef _FORTIFY_SOURCE
#include_next <features.h>
