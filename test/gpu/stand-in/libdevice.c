/* Stands in for CUDA's libdevice. The one function of the driver's that takes any data is `vprintf`, so calls go out through that. */
#include <stdint.h>

int vprintf(const char *format, void *arguments);

/* A `float` is passed in the low half of a real's register. */
typedef struct {
  union { double wide; float narrow; } reals[2];
  uint64_t word;
} MathCall;

#define FORM(type, field, result, name, kind, parameters, second, third, answer) \
  result __nv_##name parameters {                                                \
    MathCall call = {{{.field = x}, {.field = second}}, (uint64_t)third};        \
    vprintf("\1" kind #name, &call);                                             \
    return answer;                                                               \
  }
#define BOTH(name, double_parameters, float_parameters, second, third)                          \
  FORM(double, wide, double, name, "r", double_parameters, second, third, call.reals[0].wide) \
  FORM(float, narrow, float, name##f, "r", float_parameters, second, third, call.reals[0].narrow)
#define UNARY(name) BOTH(name, (double x), (float x), 0, 0)
#define BINARY(name) BOTH(name, (double x, double y), (float x, float y), y, 0)
#define WITH(name, type) BOTH(name, (double x, type n), (float x, type n), 0, n)
#define BESSEL(name) BOTH(name, (int n, double x), (int n, float x), 0, n)
#define GIVING(result, name)                                            \
  FORM(double, wide, result, name, "i", (double x), 0, 0, call.word) \
  FORM(float, narrow, result, name##f, "i", (float x), 0, 0, call.word)

UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh)
UNARY(atanh) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(cbrt)
UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma) UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1) UNARY(fabs) UNARY(ceil) UNARY(floor)
UNARY(trunc) UNARY(round) UNARY(rint) UNARY(nearbyint)
BINARY(atan2) BINARY(pow) BINARY(hypot) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(fdim) BINARY(remainder) BINARY(copysign)
BINARY(nextafter)
WITH(ldexp, int) WITH(scalbn, int) WITH(frexp, int *) WITH(modf, void *) BESSEL(jn) BESSEL(yn)
GIVING(int, ilogb) GIVING(long long, llround) GIVING(long long, llrint)
BOTH(remquo, (double x, double y, int *n), (float x, float y, int *n), y, n)

double __nv_powi(double x, int n) { return __nv_pow(x, n); }
float __nv_powif(float x, int n) { return __nv_pow(x, n); }
double __nv_erfcx(double x) { return __nv_exp(x * x) * __nv_erfc(x); }
float __nv_erfcxf(float x) { return __nv_erfcx(x); }
