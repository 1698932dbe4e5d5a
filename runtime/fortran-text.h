/* Fortran's character variables. */
#pragma once
#include <string.h>

#include "abi.h"

/* Pads or cuts the text to fit. Null gives blanks. */
static inline void assign_text(Descriptor *variable, const char *text) {
  memset(variable->base, ' ', variable->element_size);
  if (text) memcpy(variable->base, text, strnlen(text, variable->element_size));
}
