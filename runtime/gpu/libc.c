/* The part of the C library that device code may call, on CUDA's libdevice and the driver's own functions. */
#include <stdarg.h>
#include <stddef.h>

int vprintf(const char *format, va_list arguments);
void *malloc(size_t size);
void free(void *memory);
void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t character_size);

/* LLVM would not otherwise inline from a freestanding file into a hosted one. */
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)

/* Nothing on a GPU can ask how many of OpenMP's parallel regions it is in. */
void __acc_omp_enter(void) {}
void __acc_omp_leave(void) {}

/* The toolchain renames `llvm.exp.f64` to `__acc_exp_f64`, and so on, since the back end has no code for them. */
#define VERSION(type, name, intrinsic, parameters, arguments) \
  type __nv_##name parameters;                                \
  type name parameters { return __nv_##name arguments; }      \
  type __acc_##intrinsic parameters { return __nv_##name arguments; }

#define UNARY(name) VERSION(double, name, name##_f64, (double x), (x)) VERSION(float, name##f, name##_f32, (float x), (x))
#define WITH(name, T64, T32)                                     \
  VERSION(double, name, name##_f64, (double x, T64 y), (x, y)) \
  VERSION(float, name##f, name##_f32, (float x, T32 y), (x, y))
#define BINARY(name) WITH(name, double, float)
#define GIVING(type, name) VERSION(type, name, name##_f64, (double x), (x)) VERSION(type, name##f, name##_f32, (float x), (x))
#define BESSEL(name) \
  VERSION(double, name, name##_f64, (int n, double x), (n, x)) VERSION(float, name##f, name##_f32, (int n, float x), (n, x))

UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(cbrt) UNARY(erf) UNARY(erfc) UNARY(lgamma) UNARY(tgamma) UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1)
UNARY(fabs) UNARY(ceil) UNARY(floor) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(nearbyint)
BINARY(atan2) BINARY(pow) BINARY(hypot) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(fdim)
BINARY(remainder) BINARY(copysign) BINARY(nextafter)
WITH(ldexp, int, int) WITH(scalbn, int, int) WITH(powi, int, int) WITH(frexp, int *, int *) WITH(modf, double *, float *)
GIVING(int, ilogb) GIVING(long long, llround) GIVING(long long, llrint)
BESSEL(jn) BESSEL(yn)

/* LLVM takes its own square root for one cheap instruction, and would work out one that a branch skips. */
double __acc_sqrt_f64(double x) {
  if (__builtin_constant_p(x)) return __builtin_sqrt(x);
  __asm__("sqrt.rn.f64 %0, %1;" : "=d"(x) : "d"(x));
  return x;
}
double sqrt(double x) { return __acc_sqrt_f64(x); }
/* libdevice's square root of a float is not correctly rounded unless asked. */
float sqrtf(float x) { return __builtin_sqrtf(x); }
double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
long lround(double x) { return llround(x); }
long lroundf(float x) { return llroundf(x); }
long lrint(double x) { return llrint(x); }
long lrintf(float x) { return llrintf(x); }
long __acc_lround_f64(double x) { return llround(x); }
long __acc_lround_f32(float x) { return llroundf(x); }
double __nv_remquo(double x, double y, int *quotient);
float __nv_remquof(float x, float y, int *quotient);
double remquo(double x, double y, int *quotient) { return __nv_remquo(x, y, quotient); }
float remquof(float x, float y, int *quotient) { return __nv_remquof(x, y, quotient); }
/* No exponent beyond these gives another result. */
static int clamped(long exponent) { return exponent > 65536 ? 65536 : exponent < -65536 ? -65536 : exponent; }
double scalbln(double x, long exponent) { return scalbn(x, clamped(exponent)); }
float scalblnf(float x, long exponent) { return scalbnf(x, clamped(exponent)); }
void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

/*
 * Callers pass complex numbers as x86-64 does: as two doubles, or as one vector of two floats. For an AArch64 host,
 * src/toolchain/gpu/complex-adapters.ts renames these functions and wraps them.
 */
typedef struct {
  double re, im;
} Complex;
typedef float ComplexFloat __attribute__((vector_size(8)));

double cabs(double re, double im) { return hypot(re, im); }
double carg(double re, double im) { return atan2(im, re); }
double creal(double re, double im) { return (void)im, re; }
double cimag(double re, double im) { return (void)re, im; }
float cabsf(ComplexFloat z) { return hypotf(z[0], z[1]); }
float cargf(ComplexFloat z) { return atan2f(z[1], z[0]); }
float crealf(ComplexFloat z) { return z[0]; }
float cimagf(ComplexFloat z) { return z[1]; }

static Complex polar(double radius, double angle) { return (Complex){radius * cos(angle), radius * sin(angle)}; }
Complex conj(double re, double im) { return (Complex){re, -im}; }
Complex cexp(double re, double im) { return polar(exp(re), im); }
Complex clog(double re, double im) { return (Complex){log(cabs(re, im)), carg(re, im)}; }
Complex csin(double re, double im) { return (Complex){sin(re) * cosh(im), cos(re) * sinh(im)}; }
Complex ccos(double re, double im) { return (Complex){cos(re) * cosh(im), -sin(re) * sinh(im)}; }
Complex csinh(double re, double im) { return (Complex){sinh(re) * cos(im), cosh(re) * sin(im)}; }
Complex ccosh(double re, double im) { return (Complex){cosh(re) * cos(im), sinh(re) * sin(im)}; }

Complex ctanh(double re, double im) {
  /* From here on the real part rounds to one, and the squares below would soon overflow. */
  if (fabs(re) > 22) return (Complex){copysign(1, re), 4 * sin(im) * cos(im) * exp(-2 * fabs(re))};
  double divisor = sinh(re) * sinh(re) + cos(im) * cos(im);
  return (Complex){sinh(re) * cosh(re) / divisor, sin(im) * cos(im) / divisor};
}

Complex ctan(double re, double im) {
  Complex turned = ctanh(-im, re);
  return (Complex){turned.im, -turned.re};
}

Complex csqrt(double re, double im) {
  double larger = sqrt(0.5 * cabs(re, im) + 0.5 * fabs(re)), smaller = larger == 0 ? 0 : fabs(im) / (2 * larger);
  return re >= 0 ? (Complex){larger, copysign(smaller, im)} : (Complex){smaller, copysign(larger, im)};
}

Complex cpow(double re, double im, double power_re, double power_im) {
  if (re == 0 && im == 0) return (Complex){power_re == 0 && power_im == 0, 0};
  Complex l = clog(re, im);
  return cexp(l.re * power_re - l.im * power_im, l.re * power_im + l.im * power_re);
}

static ComplexFloat narrow(Complex z) { return (ComplexFloat){z.re, z.im}; }
#define NARROW(name) ComplexFloat name##f(ComplexFloat z) { return narrow(name(z[0], z[1])); }
NARROW(conj) NARROW(cexp) NARROW(clog) NARROW(csin) NARROW(ccos) NARROW(csqrt)
NARROW(csinh) NARROW(ccosh) NARROW(ctan) NARROW(ctanh)
ComplexFloat cpowf(ComplexFloat z, ComplexFloat power) { return narrow(cpow(z[0], z[1], power[0], power[1])); }

#pragma clang attribute pop

int printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = vprintf(format, arguments);
  va_end(arguments);
  return result;
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : malloc(bytes);
  return memory ? __builtin_memset(memory, 0, bytes) : NULL;
}

int puts(const char *text) { return printf("%s\n", text); }
int putchar(int character) { return printf("%c", character), character; }
void abort(void) { __builtin_trap(); }

void __assert_fail(const char *message, const char *file, unsigned line, const char *function) {
  __assertfail(message, file, line, function, 1);
}

/* C++'s operators new and delete. */
void *_Znwm(size_t size) { return malloc(size); }
void *_Znam(size_t size) { return malloc(size); }
void _ZdlPv(void *memory) { free(memory); }
void _ZdaPv(void *memory) { free(memory); }
void _ZdlPvm(void *memory, size_t size) { (void)size, free(memory); }
void _ZdaPvm(void *memory, size_t size) { (void)size, free(memory); }

float __nv_erfcxf(float x);
double __nv_erfcx(double x);
float _FortranAErfcScaled4(float x) { return __nv_erfcxf(x); }
double _FortranAErfcScaled8(double x) { return __nv_erfcx(x); }

int _FortranPrintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = vprintf(format, arguments);
  va_end(arguments);
  return result;
}

void _FortranPutText(const char *text, size_t length) {
  for (size_t at = 0; at < length; at++) putchar(text[at]);
}

/* Fortran's `stop`. The host reports the trap at the construct's line. */
void _FortranAStopStatement(int code, _Bool is_error, _Bool quiet) {
  if (!quiet) printf("Fortran %sSTOP: code %d\n", is_error ? "ERROR " : "", code);
  abort();
}

void _FortranAStopStatementText(const char *text, size_t length, _Bool is_error, _Bool quiet) {
  if (!quiet) printf("Fortran %sSTOP: ", is_error ? "ERROR " : "");
  if (!quiet) _FortranPutText(text, length);
  if (!quiet) putchar('\n');
  abort();
}
