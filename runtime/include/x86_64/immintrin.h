/*
 * The common intrinsics of SSE, AVX and FMA, written lane by lane with GNU's vectors. They need no flag for an instruction set,
 * and the optimizer chooses the instructions. The other headers of the family include this one.
 */
#ifndef __ACCLOWER_IMMINTRIN_H
#define __ACCLOWER_IMMINTRIN_H

#include <mm_malloc.h>

#define __ACC_INLINE static __inline__ __attribute__((__always_inline__))
#define __ACC_VECTOR(name, lane, size) typedef lane name __attribute__((__vector_size__(size)));
#define __ACC_COUNT(vector) (int)(sizeof(vector) / sizeof(vector)[0])

/* A function that gives a vector, each of whose lanes is `value`. That may name the lane's number `__i`, and their count `__n`. */
#define __ACC_LANES(result, as, name, parameters, value) \
  __ACC_INLINE result name parameters {                  \
    as __r = {0};                                        \
    const int __n = __ACC_COUNT(__r);                    \
    for (int __i = 0; __i < __n; __i++) __r[__i] = value; \
    return (result)__r;                                  \
  }

#define __ACC_TYPES(bits, size)                                                               \
  __ACC_VECTOR(__m##bits, float, size) __ACC_VECTOR(__m##bits##d, double, size)               \
  __ACC_VECTOR(__m##bits##i, long long, size)                                                 \
  __ACC_VECTOR(__i8x##bits, signed char, size) __ACC_VECTOR(__u8x##bits, unsigned char, size) \
  __ACC_VECTOR(__i16x##bits, short, size) __ACC_VECTOR(__u16x##bits, unsigned short, size)    \
  __ACC_VECTOR(__i32x##bits, int, size) __ACC_VECTOR(__u32x##bits, unsigned, size)            \
  __ACC_VECTOR(__i64x##bits, long long, size) __ACC_VECTOR(__u64x##bits, unsigned long long, size)
__ACC_TYPES(128, 16)
__ACC_TYPES(256, 32)

/* The control register, hints and counters. */

#define _MM_EXCEPT_INVALID 0x0001U
#define _MM_EXCEPT_DENORM 0x0002U
#define _MM_EXCEPT_DIV_ZERO 0x0004U
#define _MM_EXCEPT_OVERFLOW 0x0008U
#define _MM_EXCEPT_UNDERFLOW 0x0010U
#define _MM_EXCEPT_INEXACT 0x0020U
#define _MM_EXCEPT_MASK 0x003fU
#define _MM_MASK_INVALID 0x0080U
#define _MM_MASK_DENORM 0x0100U
#define _MM_MASK_DIV_ZERO 0x0200U
#define _MM_MASK_OVERFLOW 0x0400U
#define _MM_MASK_UNDERFLOW 0x0800U
#define _MM_MASK_INEXACT 0x1000U
#define _MM_MASK_MASK 0x1f80U
#define _MM_ROUND_NEAREST 0x0000U
#define _MM_ROUND_DOWN 0x2000U
#define _MM_ROUND_UP 0x4000U
#define _MM_ROUND_TOWARD_ZERO 0x6000U
#define _MM_ROUND_MASK 0x6000U
#define _MM_FLUSH_ZERO_OFF 0x0000U
#define _MM_FLUSH_ZERO_ON 0x8000U
#define _MM_FLUSH_ZERO_MASK 0x8000U
#define _MM_DENORMALS_ZERO_OFF 0x0000U
#define _MM_DENORMALS_ZERO_ON 0x0040U
#define _MM_DENORMALS_ZERO_MASK 0x0040U

__ACC_INLINE unsigned _mm_getcsr(void) {
  unsigned __bits;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__bits));
  return __bits;
}

__ACC_INLINE void _mm_setcsr(unsigned __bits) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__bits) : "memory"); }

#define __ACC_SET_FIELD(mask, bits) _mm_setcsr((_mm_getcsr() & ~(mask)) | (bits))
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) __ACC_SET_FIELD(_MM_EXCEPT_MASK, bits)
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) __ACC_SET_FIELD(_MM_MASK_MASK, bits)
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) __ACC_SET_FIELD(_MM_ROUND_MASK, bits)
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) __ACC_SET_FIELD(_MM_FLUSH_ZERO_MASK, bits)
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) __ACC_SET_FIELD(_MM_DENORMALS_ZERO_MASK, bits)

#define _MM_HINT_NTA 0
#define _MM_HINT_T2 1
#define _MM_HINT_T1 2
#define _MM_HINT_T0 3
#define _mm_prefetch(address, hint) __builtin_prefetch((const void *)(address), 0, (hint))

__ACC_INLINE void _mm_pause(void) { __asm__ __volatile__("pause" : : : "memory"); }
__ACC_INLINE void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__ACC_INLINE void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }
__ACC_INLINE void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }
__ACC_INLINE void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }
__ACC_INLINE void _mm256_zeroupper(void) {}
__ACC_INLINE int _mm_popcnt_u32(unsigned __x) { return __builtin_popcount(__x); }
__ACC_INLINE long long _mm_popcnt_u64(unsigned long long __x) { return __builtin_popcountll(__x); }

__ACC_INLINE unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (unsigned long long)__high << 32 | __low;
}

__ACC_INLINE unsigned long long __rdtscp(unsigned *__processor) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return (unsigned long long)__high << 32 | __low;
}

#define _rdtsc() __rdtsc()

/* Floating lanes. In these macros `p` is a name's prefix and `s` its suffix; `V` is the vector, `M` its mask, and `T` a lane. */

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))

/* A predicate's low four bits choose the orders for which it holds. The fifth only says whether a quiet NaN signals. */
enum {
  _CMP_EQ_OQ, _CMP_LT_OS, _CMP_LE_OS, _CMP_UNORD_Q, _CMP_NEQ_UQ, _CMP_NLT_US, _CMP_NLE_US, _CMP_ORD_Q,
  _CMP_EQ_UQ, _CMP_NGE_US, _CMP_NGT_US, _CMP_FALSE_OQ, _CMP_NEQ_OQ, _CMP_GE_OS, _CMP_GT_OS, _CMP_TRUE_UQ,
  _CMP_EQ_OS, _CMP_LT_OQ, _CMP_LE_OQ, _CMP_UNORD_S, _CMP_NEQ_US, _CMP_NLT_UQ, _CMP_NLE_UQ, _CMP_ORD_S,
  _CMP_EQ_US, _CMP_NGE_UQ, _CMP_NGT_UQ, _CMP_FALSE_OS, _CMP_NEQ_OS, _CMP_GE_OQ, _CMP_GT_OQ, _CMP_TRUE_US
};

__ACC_INLINE int __acc_compare(double __a, double __b, int __predicate) {
  const int __kind = __predicate & 3, __unordered = __a != __a || __b != __b;
  const int __ordered = __kind == 0 ? __a == __b : __kind == 1 ? __a < __b : __kind == 2 && __a <= __b;
  return (__unordered ? (__kind == 3) ^ (__predicate >> 3 & 1) : __ordered) ^ (__predicate >> 2 & 1);
}

#define __ACC_BINARY(V, name, value) __ACC_INLINE V name(V __a, V __b) { return (V)(value); }
#define __ACC_COMPARISON(p, s, V, name, predicate) __ACC_BINARY(V, p##_cmp##name##_##s, p##_cmp_##s(__a, __b, predicate))

#define __ACC_MEMORY(p, s, V, T)                                                                                                  \
  __ACC_INLINE V p##_setzero_##s(void) { V __r = {0}; return __r; }                                                                \
  __ACC_INLINE V p##_undefined_##s(void) { return p##_setzero_##s(); }                                                             \
  __ACC_INLINE V p##_loadu_##s(const T *__p) { V __r; __builtin_memcpy(&__r, (const void *)__p, sizeof __r); return __r; }         \
  __ACC_INLINE V p##_load_##s(const T *__p) { return p##_loadu_##s(__p); }                                                         \
  __ACC_INLINE void p##_storeu_##s(T *__p, V __a) { __builtin_memcpy((void *)__p, &__a, sizeof __a); }                             \
  __ACC_INLINE void p##_store_##s(T *__p, V __a) { p##_storeu_##s(__p, __a); }                                                     \
  __ACC_INLINE void p##_stream_##s(T *__p, V __a) { p##_storeu_##s(__p, __a); }

#define __ACC_BITWISE(p, s, V, M)                           \
  __ACC_BINARY(V, p##_and_##s, (M)__a & (M)__b)             \
  __ACC_BINARY(V, p##_andnot_##s, ~(M)__a & (M)__b)         \
  __ACC_BINARY(V, p##_or_##s, (M)__a | (M)__b)              \
  __ACC_BINARY(V, p##_xor_##s, (M)__a ^ (M)__b)

/* Each half of a wide vector is treated apart. `k` lanes fill 16 bytes. */
#define __ACC_UNPACKING(p, s, V, as, k)                                                                                          \
  __ACC_LANES(V, as, p##_unpacklo_##s, (V __a, V __b), ((as)(__i % 2 ? __b : __a))[__i / k * k + __i % k / 2])                   \
  __ACC_LANES(V, as, p##_unpackhi_##s, (V __a, V __b), ((as)(__i % 2 ? __b : __a))[__i / k * k + (__i % k + k) / 2])

#define __ACC_SIGNS(name, V, M)                                                         \
  __ACC_INLINE int name(V __a) {                                                        \
    const M __m = (M)__a;                                                               \
    unsigned __bits = 0;                                                                \
    for (int __i = 0; __i < __ACC_COUNT(__m); __i++) __bits |= (unsigned)(__m[__i] < 0) << __i; \
    return (int)__bits;                                                                 \
  }

/* `f` ends the names of the C library's functions for a lane. */
#define __ACC_FLOATING(p, s, V, M, T, f, k)                                                                                \
  __ACC_MEMORY(p, s, V, T) __ACC_BITWISE(p, s, V, M) __ACC_UNPACKING(p, s, V, V, k) __ACC_SIGNS(p##_movemask_##s, V, M)    \
  __ACC_BINARY(V, p##_add_##s, __a + __b) __ACC_BINARY(V, p##_sub_##s, __a - __b)                                          \
  __ACC_BINARY(V, p##_mul_##s, __a * __b) __ACC_BINARY(V, p##_div_##s, __a / __b)                                          \
  __ACC_LANES(V, V, p##_set1_##s, (T __x), __x)                                                                            \
  __ACC_LANES(V, V, p##_min_##s, (V __a, V __b), __a[__i] < __b[__i] ? __a[__i] : __b[__i])                                \
  __ACC_LANES(V, V, p##_max_##s, (V __a, V __b), __a[__i] > __b[__i] ? __a[__i] : __b[__i])                                \
  __ACC_LANES(V, V, p##_sqrt_##s, (V __a), __builtin_sqrt##f(__a[__i]))                                                    \
  __ACC_LANES(V, V, p##_floor_##s, (V __a), __builtin_floor##f(__a[__i]))                                                  \
  __ACC_LANES(V, V, p##_ceil_##s, (V __a), __builtin_ceil##f(__a[__i]))                                                    \
  __ACC_LANES(V, V, p##_addsub_##s, (V __a, V __b), __i % 2 ? __a[__i] + __b[__i] : __a[__i] - __b[__i])                   \
  __ACC_LANES(V, V, __acc##p##_pair_##s, (V __a, V __b, int __odd), (__i % k < k / 2 ? __a : __b)[__i / k * k + 2 * __i % k + __odd]) \
  __ACC_BINARY(V, p##_hadd_##s, __acc##p##_pair_##s(__a, __b, 0) + __acc##p##_pair_##s(__a, __b, 1))                       \
  __ACC_BINARY(V, p##_hsub_##s, __acc##p##_pair_##s(__a, __b, 0) - __acc##p##_pair_##s(__a, __b, 1))                       \
  __ACC_LANES(V, V, p##_fmadd_##s, (V __a, V __b, V __c), __builtin_fma##f(__a[__i], __b[__i], __c[__i]))                  \
  __ACC_INLINE V p##_fmsub_##s(V __a, V __b, V __c) { return p##_fmadd_##s(__a, __b, -__c); }                              \
  __ACC_INLINE V p##_fnmadd_##s(V __a, V __b, V __c) { return p##_fmadd_##s(-__a, __b, __c); }                             \
  __ACC_INLINE V p##_fnmsub_##s(V __a, V __b, V __c) { return p##_fmadd_##s(-__a, __b, -__c); }                            \
  __ACC_LANES(V, V, p##_blend_##s, (V __a, V __b, int __bits), (__bits >> __i & 1 ? __b : __a)[__i])                       \
  __ACC_LANES(V, V, p##_blendv_##s, (V __a, V __b, V __m), (((M)__m)[__i] < 0 ? __b : __a)[__i])                           \
  __ACC_LANES(V, M, p##_cmp_##s, (V __a, V __b, int __predicate), -__acc_compare(__a[__i], __b[__i], __predicate))         \
  __ACC_LANES(V, V, p##_shuffle_##s, (V __a, V __b, int __bits),                                                           \
              (__i % k < k / 2 ? __a : __b)[__i / k * k + (k == 2 ? __bits >> __i & 1 : __bits >> __i % 4 * 2 & 3)])       \
  __ACC_INLINE V p##_permute_##s(V __a, int __bits) { return p##_shuffle_##s(__a, __a, __bits); }

__ACC_FLOATING(_mm, ps, __m128, __i32x128, float, f, 4)
__ACC_FLOATING(_mm, pd, __m128d, __i64x128, double, , 2)
__ACC_FLOATING(_mm256, ps, __m256, __i32x256, float, f, 4)
__ACC_FLOATING(_mm256, pd, __m256d, __i64x256, double, , 2)

/* What only the vectors of 16 bytes have. The names that end in `one` act on the first lane. */
#define __ACC_FIRST_LANE(name, s, one, V) \
  __ACC_INLINE V _mm_##name##_##one(V __a, V __b) { __a[0] = _mm_##name##_##s(_mm_set1_##s(__a[0]), _mm_set1_##s(__b[0]))[0]; return __a; }
#define __ACC_NARROW(s, one, V, T)                                                                          \
  __ACC_COMPARISON(_mm, s, V, eq, _CMP_EQ_OQ) __ACC_COMPARISON(_mm, s, V, neq, _CMP_NEQ_UQ)                 \
  __ACC_COMPARISON(_mm, s, V, lt, _CMP_LT_OS) __ACC_COMPARISON(_mm, s, V, nlt, _CMP_NLT_US)                 \
  __ACC_COMPARISON(_mm, s, V, le, _CMP_LE_OS) __ACC_COMPARISON(_mm, s, V, nle, _CMP_NLE_US)                 \
  __ACC_COMPARISON(_mm, s, V, gt, _CMP_GT_OS) __ACC_COMPARISON(_mm, s, V, ngt, _CMP_NGT_US)                 \
  __ACC_COMPARISON(_mm, s, V, ge, _CMP_GE_OS) __ACC_COMPARISON(_mm, s, V, nge, _CMP_NGE_US)                 \
  __ACC_COMPARISON(_mm, s, V, ord, _CMP_ORD_Q) __ACC_COMPARISON(_mm, s, V, unord, _CMP_UNORD_Q)             \
  __ACC_FIRST_LANE(add, s, one, V) __ACC_FIRST_LANE(sub, s, one, V) __ACC_FIRST_LANE(mul, s, one, V)        \
  __ACC_FIRST_LANE(div, s, one, V) __ACC_FIRST_LANE(min, s, one, V) __ACC_FIRST_LANE(max, s, one, V)        \
  __ACC_LANES(V, V, _mm_move_##one, (V __a, V __b), (__i ? __a : __b)[__i])                                 \
  __ACC_INLINE V _mm_set_##one(T __x) { V __r = {__x}; return __r; }                                        \
  __ACC_INLINE V _mm_load_##one(const T *__p) { return _mm_set_##one(*__p); }                               \
  __ACC_INLINE V _mm_load1_##s(const T *__p) { return _mm_set1_##s(*__p); }                                 \
  __ACC_INLINE void _mm_store_##one(T *__p, V __a) { *__p = __a[0]; }
__ACC_NARROW(ps, ss, __m128, float)
__ACC_NARROW(pd, sd, __m128d, double)

__ACC_INLINE float _mm_cvtss_f32(__m128 __a) { return __a[0]; }
__ACC_INLINE double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }
__ACC_INLINE float _mm256_cvtss_f32(__m256 __a) { return __a[0]; }
__ACC_INLINE double _mm256_cvtsd_f64(__m256d __a) { return __a[0]; }
__ACC_INLINE __m256 _mm256_broadcast_ss(const float *__p) { return _mm256_set1_ps(*__p); }
__ACC_INLINE __m256d _mm256_broadcast_sd(const double *__p) { return _mm256_set1_pd(*__p); }
__ACC_BINARY(__m128, _mm_movehl_ps, __builtin_shufflevector(__a, __b, 6, 7, 2, 3))
__ACC_BINARY(__m128, _mm_movelh_ps, __builtin_shufflevector(__a, __b, 0, 1, 4, 5))
__ACC_LANES(__m128, __m128, _mm_movehdup_ps, (__m128 __a), __a[__i | 1])
__ACC_LANES(__m128, __m128, _mm_moveldup_ps, (__m128 __a), __a[__i & 2])

/* Integer lanes of `w` bits. `S` and `U` are the vector with signed and with unsigned lanes. */

#define __ACC_INTEGER_LANES(p, w, V, S, U)                                                                                 \
  __ACC_BINARY(V, p##_add_epi##w, (U)__a + (U)__b) __ACC_BINARY(V, p##_sub_epi##w, (U)__a - (U)__b)                        \
  __ACC_BINARY(V, p##_cmpeq_epi##w, (S)__a == (S)__b) __ACC_BINARY(V, p##_cmpgt_epi##w, (S)__a > (S)__b)                   \
  __ACC_UNPACKING(p, epi##w, V, S, (128 / w))                                                                              \
  __ACC_LANES(V, S, p##_min_epi##w, (V __a, V __b), ((S)(((S)__a)[__i] < ((S)__b)[__i] ? __a : __b))[__i])                 \
  __ACC_LANES(V, S, p##_max_epi##w, (V __a, V __b), ((S)(((S)__a)[__i] > ((S)__b)[__i] ? __a : __b))[__i])                 \
  __ACC_LANES(V, U, p##_min_epu##w, (V __a, V __b), ((U)(((U)__a)[__i] < ((U)__b)[__i] ? __a : __b))[__i])                 \
  __ACC_LANES(V, U, p##_max_epu##w, (V __a, V __b), ((U)(((U)__a)[__i] > ((U)__b)[__i] ? __a : __b))[__i])                 \
  __ACC_LANES(V, U, p##_abs_epi##w, (V __a), ((S)__a)[__i] < 0 ? -((U)__a)[__i] : ((U)__a)[__i])

#define __ACC_WIDER_LANES(p, w, V, S, U)                                                                                   \
  __ACC_INTEGER_LANES(p, w, V, S, U)                                                                                       \
  __ACC_LANES(V, U, p##_mullo_epi##w, (V __a, V __b), 1ULL * ((U)__a)[__i] * ((U)__b)[__i])                                \
  __ACC_LANES(V, U, p##_slli_epi##w, (V __a, int __by), (unsigned)__by < w ? 1ULL * ((U)__a)[__i] << __by : 0)             \
  __ACC_LANES(V, U, p##_srli_epi##w, (V __a, int __by), (unsigned)__by < w ? ((U)__a)[__i] >> __by : 0)                    \
  __ACC_LANES(V, S, p##_srai_epi##w, (V __a, int __by), ((S)__a)[__i] >> ((unsigned)__by < w ? __by : w - 1))

/* A value that no `int` holds gives the least one. */
__ACC_INLINE int __acc_truncate(double __x) { return __x > -2147483649.0 && __x < 2147483648.0 ? (int)__x : -2147483647 - 1; }

#define __ACC_CAST(name, to, from) __ACC_INLINE to name(from __a) { return (to)__a; }

#define __ACC_INTEGERS(p, bits, V, F, D)                                                                                   \
  __ACC_MEMORY(p, si##bits, V, V) __ACC_BITWISE(p, si##bits, V, V) __ACC_SIGNS(p##_movemask_epi8, V, __i8x##bits)          \
  __ACC_INTEGER_LANES(p, 8, V, __i8x##bits, __u8x##bits) __ACC_WIDER_LANES(p, 16, V, __i16x##bits, __u16x##bits)           \
  __ACC_WIDER_LANES(p, 32, V, __i32x##bits, __u32x##bits) __ACC_WIDER_LANES(p, 64, V, __i64x##bits, __u64x##bits)          \
  __ACC_LANES(V, __i8x##bits, p##_set1_epi8, (char __x), __x) __ACC_LANES(V, __i16x##bits, p##_set1_epi16, (short __x), __x) \
  __ACC_LANES(V, __i32x##bits, p##_set1_epi32, (int __x), __x) __ACC_LANES(V, V, p##_set1_epi64x, (long long __x), __x)    \
  __ACC_LANES(V, __u64x##bits, p##_mul_epu32, (V __a, V __b), 1ULL * (unsigned)__a[__i] * (unsigned)__b[__i])              \
  __ACC_INLINE V p##_shuffle_epi32(V __a, int __bits) { return (V)p##_permute_ps((F)__a, __bits); }                        \
  __ACC_INLINE int p##_extract_epi32(V __a, int __at) { return ((__i32x##bits)__a)[__at & (bits / 32 - 1)]; }              \
  __ACC_INLINE long long p##_extract_epi64(V __a, int __at) { return __a[__at & (bits / 64 - 1)]; }                        \
  __ACC_LANES(F, F, p##_cvtepi32_ps, (V __a), (float)((__i32x##bits)__a)[__i])                                             \
  __ACC_LANES(V, __i32x##bits, p##_cvttps_epi32, (F __a), __acc_truncate(__a[__i]))                                        \
  __ACC_LANES(V, __i32x##bits, p##_cvtps_epi32, (F __a), __acc_truncate(__builtin_rintf(__a[__i])))                        \
  __ACC_LANES(D, D, p##_cvtepi32_pd, (__m128i __a), ((__i32x128)__a)[__i])                                                 \
  __ACC_LANES(D, D, p##_cvtps_pd, (__m128 __a), __a[__i])                                                                  \
  __ACC_LANES(__m128, __m128, p##_cvtpd_ps, (D __a), __i < bits / 64 ? (float)__a[__i] : 0)                                \
  __ACC_LANES(F, F, p##_rcp_ps, (F __a), 1 / __a[__i]) __ACC_LANES(F, F, p##_rsqrt_ps, (F __a), 1 / __builtin_sqrtf(__a[__i])) \
  __ACC_CAST(p##_castps_si##bits, V, F) __ACC_CAST(p##_castsi##bits##_ps, F, V) __ACC_CAST(p##_castps_pd, D, F)            \
  __ACC_CAST(p##_castpd_si##bits, V, D) __ACC_CAST(p##_castsi##bits##_pd, D, V) __ACC_CAST(p##_castpd_ps, F, D)

__ACC_INTEGERS(_mm, 128, __m128i, __m128, __m128d)
__ACC_INTEGERS(_mm256, 256, __m256i, __m256, __m256d)

__ACC_BINARY(__m128i, _mm_cmplt_epi8, _mm_cmpgt_epi8(__b, __a))
__ACC_BINARY(__m128i, _mm_cmplt_epi16, _mm_cmpgt_epi16(__b, __a))
__ACC_BINARY(__m128i, _mm_cmplt_epi32, _mm_cmpgt_epi32(__b, __a))
__ACC_INLINE int _mm_cvtsi128_si32(__m128i __a) { return (int)__a[0]; }
__ACC_INLINE long long _mm_cvtsi128_si64(__m128i __a) { return __a[0]; }
__ACC_LANES(__m128i, __i32x128, _mm_cvtsi32_si128, (int __x), __i ? 0 : __x)

/* The halves of a wide vector `W`, each a `V`. */
#define __ACC_HALVES(s, V, W, narrowing, widening)                                                                          \
  __ACC_LANES(V, V, _mm256_extractf128_##s, (W __a, int __half), __a[__i + __n * (__half & 1)])                             \
  __ACC_LANES(W, W, _mm256_insertf128_##s, (W __a, V __b, int __half), __i / (__n / 2) == (__half & 1) ? __b[__i % (__n / 2)] : __a[__i]) \
  __ACC_LANES(W, W, _mm256_permute2f128_##s, (W __a, W __b, int __bits),                                                    \
              __bits >> __i / (__n / 2) * 4 & 8 ? 0                                                                         \
                : (__bits >> __i / (__n / 2) * 4 & 2 ? __b : __a)[(__bits >> __i / (__n / 2) * 4 & 1) * (__n / 2) + __i % (__n / 2)]) \
  __ACC_INLINE V narrowing(W __a) { return _mm256_extractf128_##s(__a, 0); }                                                \
  __ACC_INLINE W widening(V __a) { return _mm256_insertf128_##s(_mm256_setzero_##s(), __a, 0); }
__ACC_HALVES(ps, __m128, __m256, _mm256_castps256_ps128, _mm256_castps128_ps256)
__ACC_HALVES(pd, __m128d, __m256d, _mm256_castpd256_pd128, _mm256_castpd128_pd256)
__ACC_HALVES(si256, __m128i, __m256i, _mm256_castsi256_si128, _mm256_castsi128_si256)
#define _mm256_extracti128_si256 _mm256_extractf128_si256
#define _mm256_inserti128_si256 _mm256_insertf128_si256

/* `setr` takes its lanes from the first, and `set` from the last. */
#define __ACC_PARAMETERS_2(T) (T __a, T __b)
#define __ACC_PARAMETERS_4(T) (T __a, T __b, T __c, T __d)
#define __ACC_PARAMETERS_8(T) (T __a, T __b, T __c, T __d, T __e, T __f, T __g, T __h)
#define __ACC_GIVEN_2 {__a, __b}
#define __ACC_GIVEN_4 {__a, __b, __c, __d}
#define __ACC_GIVEN_8 {__a, __b, __c, __d, __e, __f, __g, __h}
#define __ACC_SETTING(p, s, V, as, T, count)                                                                   \
  __ACC_LANES(V, as, p##_setr_##s, __ACC_PARAMETERS_##count(T), ((as)__ACC_GIVEN_##count)[__i])                \
  __ACC_LANES(V, as, p##_set_##s, __ACC_PARAMETERS_##count(T), ((as)__ACC_GIVEN_##count)[__n - 1 - __i])
__ACC_SETTING(_mm, ps, __m128, __m128, float, 4)
__ACC_SETTING(_mm, pd, __m128d, __m128d, double, 2)
__ACC_SETTING(_mm, epi16, __m128i, __i16x128, short, 8)
__ACC_SETTING(_mm, epi32, __m128i, __i32x128, int, 4)
__ACC_LANES(__m128i, __m128i, _mm_set_epi64x, (long long __high, long long __low), __i ? __high : __low)
__ACC_SETTING(_mm256, ps, __m256, __m256, float, 8)
__ACC_SETTING(_mm256, pd, __m256d, __m256d, double, 4)
__ACC_SETTING(_mm256, epi32, __m256i, __i32x256, int, 8)
__ACC_SETTING(_mm256, epi64x, __m256i, __m256i, long long, 4)
#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps

#endif
