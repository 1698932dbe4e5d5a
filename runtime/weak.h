/* Marks a definition that a program's own may replace, or a declaration of something that need not be linked. */
#pragma once

#define WEAK __attribute__((weak))
