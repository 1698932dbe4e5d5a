// <complex>, and libc's header without its macro `complex`.
#pragma once
extern "C++" {
#include <complex>
}
#include_next <complex.h>

#undef complex
