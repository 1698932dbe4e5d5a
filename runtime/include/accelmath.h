/* NVIDIA's header for the functions that device code may call. Here those are <math.h>'s own. */
#include <math.h>
