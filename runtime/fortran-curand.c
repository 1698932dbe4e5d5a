/*
 * Fortran's `curand` module. It calls cuRAND if that is linked, as `-cudalib=curand` does for a GPU. Otherwise the numbers come
 * from SplitMix64, so they have the same distribution and are not the same numbers.
 */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "abi.h"
#include "weak.h"

enum { SUCCESS, NOT_INITIALIZED = 101, ALLOCATION_FAILED = 102 };

typedef struct {
  uint64_t seed, position;
} Generator;

WEAK int curandCreateGenerator(Generator **generator, int type);
WEAK int curandDestroyGenerator(Generator *generator);
WEAK int curandSetPseudoRandomGeneratorSeed(Generator *generator, unsigned long long seed);
WEAK int curandSetGeneratorOffset(Generator *generator, unsigned long long offset);
WEAK int curandSetStream(Generator *generator, void *stream);
WEAK int curandGenerateUniform(Generator *generator, float *array, size_t count);
WEAK int curandGenerateUniformDouble(Generator *generator, double *array, size_t count);
WEAK int curandGenerateNormal(Generator *generator, float *array, size_t count, float mean, float deviation);
WEAK int curandGenerateNormalDouble(Generator *generator, double *array, size_t count, double mean, double deviation);

/* NVIDIA's compiler passes the device's copy of an array that is present, with or without `host_data`. */
static void *on_device(void *array) { return acc_deviceptr(array) ?: array; }

/* As cuRAND's, it is above zero and at most one. */
static double next_uniform(Generator *generator) {
  uint64_t bits = generator->seed + ++generator->position * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (((bits ^ bits >> 31) >> 11) + 1) * 0x1p-53;
}

static int generate(Generator *generator, void *array, size_t count, size_t size, bool is_normal, double mean, double deviation) {
  if (!generator) return NOT_INITIALIZED;
  void *numbers = calloc(count + 1, size);
  if (!numbers) return ALLOCATION_FAILED;
  for (size_t i = 0; i < count; i++) {
    double number = next_uniform(generator);
    if (is_normal) number = mean + deviation * sqrt(-2 * log(number)) * cos(2 * M_PI * next_uniform(generator));
    if (size == sizeof(float)) ((float *)numbers)[i] = number;
    else ((double *)numbers)[i] = number;
  }
  acc_wait_all();
  acc_memcpy_to_device(on_device(array), numbers, count * size);
  free(numbers);
  return SUCCESS;
}

int __acc_f_curand_create(Generator **generator, int type) {
  if (curandCreateGenerator) return acc_init(acc_device_current), curandCreateGenerator(generator, type);
  return (*generator = calloc(1, sizeof **generator)) ? SUCCESS : ALLOCATION_FAILED;
}

int __acc_f_curand_destroy(Generator *generator) { return curandDestroyGenerator ? curandDestroyGenerator(generator) : (free(generator), SUCCESS); }

int __acc_f_curand_seed(Generator *generator, uint64_t seed) {
  if (curandSetPseudoRandomGeneratorSeed) return curandSetPseudoRandomGeneratorSeed(generator, seed);
  return generator ? (*generator = (Generator){seed}, SUCCESS) : NOT_INITIALIZED;
}

int __acc_f_curand_offset(Generator *generator, uint64_t offset) {
  if (curandSetGeneratorOffset) return curandSetGeneratorOffset(generator, offset);
  return generator ? (generator->position = offset, SUCCESS) : NOT_INITIALIZED;
}

/* Our own numbers wait for every queue, and are in place when the call returns, so they need no stream. */
int __acc_f_curand_stream(Generator *generator, void *stream) { return curandSetStream ? curandSetStream(generator, stream) : SUCCESS; }

#define GENERATORS(Real, kind, Double)                                                                                    \
  int __acc_f_curand_uniform##kind(Generator *generator, Real *array, size_t count) {                                     \
    if (curandGenerateUniform##Double) return curandGenerateUniform##Double(generator, on_device(array), count);          \
    return generate(generator, array, count, sizeof(Real), false, 0, 1);                                                  \
  }                                                                                                                       \
  int __acc_f_curand_normal##kind(Generator *generator, Real *array, size_t count, Real mean, Real deviation) {           \
    if (curandGenerateNormal##Double) return curandGenerateNormal##Double(generator, on_device(array), count, mean, deviation); \
    return generate(generator, array, count, sizeof(Real), true, mean, deviation);                                        \
  }

GENERATORS(float, 4, )
GENERATORS(double, 8, Double)
