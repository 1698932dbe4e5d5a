// libc's header, with C++'s overloads.
#pragma once
#include_next <stdlib.h>

#include <__lean/abs>
