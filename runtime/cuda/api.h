/* The part of the CUDA driver's API that we call. It is loaded at run time, so building needs no CUDA headers. */
#pragma once
#include <stddef.h>

typedef void *Handle;

enum {
  CUDA_SUCCESS = 0,
  CUDA_OUT_OF_MEMORY = 2,
  CUDA_DEINITIALIZED = 4,
  CUDA_NOT_FOUND = 500,
  CUDA_NOT_READY = 600,
  CUDA_DEVICE_MULTIPROCESSORS = 16,
  CUDA_DEVICE_THREADS_PER_MULTIPROCESSOR = 39,
  CUDA_DEVICE_MAJOR = 75,
  CUDA_DEVICE_MINOR = 76,
  CUDA_DEVICE_SHARED_PER_MULTIPROCESSOR = 81,
  CUDA_DEVICE_SHARED_PER_BLOCK = 97,
  CUDA_FUNCTION_MOST_THREADS = 0,
  CUDA_FUNCTION_STATIC_SHARED = 1,
  CUDA_FUNCTION_FRAME = 3,
  CUDA_FUNCTION_REGISTERS = 4,
  CUDA_FUNCTION_MOST_DYNAMIC_SHARED = 8,
  CUDA_LIMIT_STACK = 0,
  CUDA_EVENT_NO_TIMING = 2,
  CUDA_JIT_ERROR_LOG = 5,
  CUDA_JIT_ERROR_LOG_SIZE = 6,
  CUDA_INPUT_PTX = 1,
  CUDA_ATTACH_GLOBAL = 1,
  CUDA_MEMORY_UNIFIED = 4,
  CUDA_POINTER_MEMORY_TYPE = 2,
  CUDA_HOST_PORTABLE = 1,
  CUDA_HOST_MAPPED = 2,
  CUDA_PARAMETER_BUFFER = 1,
  CUDA_PARAMETER_BUFFER_SIZE = 2,
};

typedef struct {
  struct {
    size_t x, y;
    int memory_type;
    const void *host, *address, *array;
    size_t pitch;
  } from, to;
  size_t width, height;
} CudaRows;

/* Each is a name, the suffix of its current version, and its parameters. All return a status. */
#define CUDA_FUNCTIONS(X)                                                                      \
  X(cuInit, "", unsigned)                                                                      \
  X(cuDriverGetVersion, "", int *)                                                             \
  X(cuGetErrorString, "", int, const char **)                                                  \
  X(cuDeviceGetCount, "", int *)                                                               \
  X(cuDeviceGet, "", int *, int)                                                               \
  X(cuDeviceGetName, "", char *, int, int)                                                     \
  X(cuDeviceGetAttribute, "", int *, int, int)                                                 \
  X(cuDeviceTotalMem, "_v2", size_t *, int)                                                    \
  X(cuDevicePrimaryCtxRetain, "", Handle *, int)                                               \
  X(cuDevicePrimaryCtxRelease, "_v2", int)                                                     \
  X(cuCtxGetCurrent, "", Handle *)                                                             \
  X(cuCtxSetCurrent, "", Handle)                                                               \
  X(cuCtxGetLimit, "", size_t *, int)                                                          \
  X(cuCtxSetLimit, "", int, size_t)                                                            \
  X(cuCtxSynchronize, "", void)                                                                \
  X(cuLinkCreate, "_v2", unsigned, int *, void **, Handle *)                                   \
  X(cuLinkAddData, "_v2", Handle, int, const void *, size_t, const char *, unsigned, int *, void **) \
  X(cuLinkComplete, "", Handle, void **, size_t *)                                             \
  X(cuLinkDestroy, "", Handle)                                                                 \
  X(cuModuleLoadData, "", Handle *, const void *)                                              \
  X(cuModuleUnload, "", Handle)                                                                \
  X(cuModuleGetFunction, "", Handle *, Handle, const char *)                                   \
  X(cuModuleGetGlobal, "_v2", void **, size_t *, Handle, const char *)                         \
  X(cuFuncGetAttribute, "", int *, int, Handle)                                                \
  X(cuFuncSetAttribute, "", Handle, int, int)                                                  \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int *, Handle, int, size_t)               \
  X(cuLaunchKernel, "", Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void **, void **) \
  X(cuLaunchHostFunc, "", Handle, void (*)(void *), void *)                                    \
  X(cuMemGetInfo, "_v2", size_t *, size_t *)                                                   \
  X(cuMemAlloc, "_v2", void **, size_t)                                                        \
  X(cuMemAllocManaged, "", void **, size_t, unsigned)                                          \
  X(cuMemFree, "_v2", void *)                                                                  \
  X(cuMemHostAlloc, "", void **, size_t, unsigned)                                             \
  X(cuMemFreeHost, "", void *)                                                                 \
  X(cuMemHostRegister, "_v2", void *, size_t, unsigned)                                        \
  X(cuMemHostUnregister, "", void *)                                                           \
  X(cuPointerGetAttributes, "", unsigned, int *, void **, const void *)                        \
  X(cuMemcpyAsync, "", void *, const void *, size_t, Handle)                                   \
  X(cuMemcpy2DAsync, "_v2", const CudaRows *, Handle)                                          \
  X(cuMemsetD8Async, "", void *, unsigned char, size_t, Handle)                                \
  X(cuStreamCreate, "", Handle *, unsigned)                                                    \
  X(cuStreamDestroy, "_v2", Handle)                                                            \
  X(cuStreamSynchronize, "", Handle)                                                           \
  X(cuStreamQuery, "", Handle)                                                                 \
  X(cuStreamWaitEvent, "", Handle, Handle, unsigned)                                           \
  X(cuEventCreate, "", Handle *, unsigned)                                                     \
  X(cuEventDestroy, "_v2", Handle)                                                             \
  X(cuEventRecord, "", Handle, Handle)                                                         \
  X(cuEventSynchronize, "", Handle)
