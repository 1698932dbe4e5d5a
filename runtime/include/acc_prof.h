/* The name that the callback interface had before OpenACC 3.2. */
#include "acc_callback.h"
