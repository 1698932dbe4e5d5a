// libc's header, with C++'s overloads. Each function has one template for all types but double.
#pragma once
#include_next <math.h>

#include <__lean/abs>

#undef fpclassify
#undef isfinite
#undef isgreater
#undef isgreaterequal
#undef isinf
#undef isless
#undef islessequal
#undef isnan
#undef isnormal
#undef isunordered
#undef signbit

extern "C++" {
namespace std {
inline namespace __lean {

// The type in which a function of numbers is computed. A class has none.
template <class _T, bool = __is_class(_T)> struct __floating {};
template <class _T> struct __floating<_T, false> { typedef double type; };
template <> struct __floating<float, false> { typedef float type; };
template <> struct __floating<long double, false> { typedef long double type; };
template <class _T> using __real1 = typename __floating<_T>::type;
template <class _T, class _U> using __real2 = decltype(__real1<_T>() + __real1<_U>());

} // namespace __lean
} // namespace std

#define _LEAN_CALL(__f, ...) { \
    if constexpr (sizeof(_R) == 4) return ::__f##f(__VA_ARGS__); \
    else if constexpr (sizeof(_R) == 8) return ::__f(__VA_ARGS__); \
    else return ::__f##l(__VA_ARGS__); }
#define _LEAN_ONE template <class _T, class _R = std::__real1<_T>>
#define _LEAN_TWO template <class _T, class _U, class _R = std::__real2<_T, _U>>
#define _LEAN_TO(_Result, __f) _LEAN_ONE _Result __f(_T __x) _LEAN_CALL(__f, _R(__x))
#define _LEAN_1(__f) _LEAN_TO(_R, __f)
#define _LEAN_2(__f) _LEAN_TWO _R __f(_T __x, _U __y) _LEAN_CALL(__f, _R(__x), _R(__y))
#define _LEAN_TEST(__f) _LEAN_ONE bool __f(_T __x) { return __builtin_##__f(_R(__x)); }
#define _LEAN_ORDER(__f) _LEAN_TWO bool __f(_T __x, _U __y) { return __builtin_##__f(_R(__x), _R(__y)); }

_LEAN_1(acos) _LEAN_1(acosh) _LEAN_1(asin) _LEAN_1(asinh) _LEAN_1(atan) _LEAN_1(atanh) _LEAN_1(cbrt) _LEAN_1(ceil)
_LEAN_1(cos) _LEAN_1(cosh) _LEAN_1(erf) _LEAN_1(erfc) _LEAN_1(exp) _LEAN_1(exp2) _LEAN_1(expm1) _LEAN_1(fabs)
_LEAN_1(floor) _LEAN_1(lgamma) _LEAN_1(log) _LEAN_1(log10) _LEAN_1(log1p) _LEAN_1(log2) _LEAN_1(logb)
_LEAN_1(nearbyint) _LEAN_1(rint) _LEAN_1(round) _LEAN_1(sin) _LEAN_1(sinh) _LEAN_1(sqrt) _LEAN_1(tan) _LEAN_1(tanh)
_LEAN_1(tgamma) _LEAN_1(trunc)
_LEAN_TO(int, ilogb) _LEAN_TO(long, lrint) _LEAN_TO(long, lround) _LEAN_TO(long long, llrint)
_LEAN_TO(long long, llround)
_LEAN_2(atan2) _LEAN_2(copysign) _LEAN_2(fdim) _LEAN_2(fmax) _LEAN_2(fmin) _LEAN_2(fmod) _LEAN_2(hypot)
_LEAN_2(nextafter) _LEAN_2(pow) _LEAN_2(remainder)
_LEAN_TEST(isfinite) _LEAN_TEST(isinf) _LEAN_TEST(isnan) _LEAN_TEST(isnormal) _LEAN_TEST(signbit)
_LEAN_ORDER(isgreater) _LEAN_ORDER(isgreaterequal) _LEAN_ORDER(isless) _LEAN_ORDER(islessequal)
_LEAN_ORDER(isunordered)

_LEAN_ONE _R frexp(_T __x, int *__e) _LEAN_CALL(frexp, _R(__x), __e)
_LEAN_ONE _R ldexp(_T __x, int __e) _LEAN_CALL(ldexp, _R(__x), __e)
_LEAN_ONE _R scalbn(_T __x, int __e) _LEAN_CALL(scalbn, _R(__x), __e)
_LEAN_ONE int fpclassify(_T __x) {
  return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, _R(__x));
}
_LEAN_TWO _R remquo(_T __x, _U __y, int *__q) _LEAN_CALL(remquo, _R(__x), _R(__y), __q)
inline float modf(float __x, float *__whole) { return modff(__x, __whole); }
inline long double modf(long double __x, long double *__whole) { return modfl(__x, __whole); }
template <class _T, class _U, class _V, class _R = std::__real2<std::__real2<_T, _U>, _V>>
_R fma(_T __x, _U __y, _V __z) _LEAN_CALL(fma, _R(__x), _R(__y), _R(__z))
template <class _T, class _U, class _V, class _R = std::__real2<std::__real2<_T, _U>, _V>>
_R hypot(_T __x, _U __y, _V __z) { return hypot(hypot(_R(__x), _R(__y)), _R(__z)); }
}
