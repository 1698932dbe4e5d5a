// The part of the Itanium ABI's interface that programs call themselves.
#pragma once
#include <cstddef>

namespace __cxxabiv1 {
extern "C" char *__cxa_demangle(const char *__mangled, char *__buffer, std::size_t *__length, int *__status);
}

namespace abi = __cxxabiv1;
