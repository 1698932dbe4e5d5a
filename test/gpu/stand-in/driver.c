/*
 * The driver's calls, for two small GPUs. Queued work is done at once. With STAND_IN_LOG set, the calls that tests ask about are
 * printed, and with STAND_IN_KERNEL_MS, the wait after a launch takes that long.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../runtime/cuda/api.h"
#include "stand-in.h"

#define LOG(...) (getenv("STAND_IN_LOG") ? fprintf(stderr, "%s", __func__), fprintf(stderr, " " __VA_ARGS__), fputc('\n', stderr), 0 : 0)

enum { DEVICES = 2, INVALID_VALUE = 1, NO_BINARY = 209, INVALID_HANDLE = 400, LAUNCH_FAILED = 719, MOST_LIBRARIES = 256, PAGE = 4096 };
#define MEMORY (16ul << 30)
/* QEMU 7 takes time and memory for each page that is reserved. */
#ifdef __x86_64__
#define ADDRESSES (64 * MEMORY)
#else
#define ADDRESSES MEMORY
#endif

static _Thread_local long current = -1;
static _Thread_local bool has_launched;
static int retained[DEVICES], failure;
static size_t stack_limits[DEVICES] = {1024, 1024};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The GPUs' memory is one range, which can be used only within a driver's call. So host code that reaches into it faults. */
static char *gpu_memory;
static size_t gpu_used;

static void open_memory(void) { pthread_mutex_lock(&lock), mprotect(gpu_memory, gpu_used, PROT_READ | PROT_WRITE); }
static void close_memory(void) { mprotect(gpu_memory, gpu_used, PROT_NONE), pthread_mutex_unlock(&lock); }

int stand_in_current(void) { return current; }
int stand_in_retained(int device) { return retained[device]; }

int cuInit(unsigned flags) { return LOG(); }
int cuDriverGetVersion(int *version) { return *version = 12020, 0; }
int cuGetErrorString(int status, const char **text) { return *text = "the stand-in's error", 0; }
int cuDeviceGetCount(int *count) { return *count = DEVICES, 0; }
int cuDeviceGet(int *device, int number) { return *device = number, 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "stand-in %d", device), 0; }
int cuDeviceTotalMem_v2(size_t *size, int device) { return *size = MEMORY, 0; }
int cuMemGetInfo_v2(size_t *available, size_t *total) { return *available = *total = MEMORY, 0; }

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  const int values[] = {[CUDA_DEVICE_MULTIPROCESSORS] = 2, [CUDA_DEVICE_THREADS_PER_MULTIPROCESSOR] = 1024, [CUDA_DEVICE_MAJOR] = 7,
                        [CUDA_DEVICE_MINOR] = 5, [CUDA_DEVICE_SHARED_PER_MULTIPROCESSOR] = SHARED_BYTES, [CUDA_DEVICE_SHARED_PER_BLOCK] = SHARED_BYTES};
  return *value = values[attribute], 0;
}

int cuDevicePrimaryCtxRetain(Handle *context, int device) { return retained[device]++, *context = (Handle)(device + 1L), LOG("%d", device); }
int cuDevicePrimaryCtxRelease_v2(int device) { return retained[device]--, 0; }
int cuCtxGetCurrent(Handle *context) { return *context = (Handle)(current + 1), 0; }
int cuCtxSetCurrent(Handle context) { return current = (long)context - 1, 0; }
int cuCtxGetLimit(size_t *value, int limit) { return *value = stack_limits[current], 0; }
int cuCtxSetLimit(int limit, size_t value) { return stack_limits[current] = value, LOG("%d %zu", limit, value); }
int cuCtxSynchronize(void) { return failure; }

/* A module is the PTX that was linked, with the library that was made from the bitcode of the same files. */
typedef struct {
  char *ptx, *headers;
  void *library;
  long device;
} Module;

typedef struct {
  void (*code)(void);
  long device;
} Function;

static char *joined(char *text, const char *more, int length) {
  char *longer;
  return asprintf(&longer, "%s%.*s", text ? text : "", length, more) < 0 ? NULL : (free(text), longer);
}

int cuLinkCreate_v2(unsigned count, int *options, void **values, Module **linker) { return *linker = calloc(1, sizeof **linker), 0; }
int cuLinkComplete(Module *linker, void **image, size_t *size) { return *image = linker, 0; }
int cuLinkDestroy(Module *linker) { return 0; }
int cuModuleUnload(Module *module) { return 0; }

int cuLinkAddData_v2(Module *linker, int kind, const char *ptx, size_t size, const char *name, unsigned count, int *options, void **values) {
  int kernels = 0;
  for (const char *at = ptx; (at = strstr(at, ".entry ")); at++) kernels++;
  linker->ptx = joined(linker->ptx, ptx, size);
  linker->headers = joined(linker->headers, ptx, strcspn(ptx, "\n") + 1);
  return LOG("%d kernels", kernels);
}

typedef struct {
  const char *header;
  size_t length;
  const char *found;
} Search;

static int search(struct dl_phdr_info *image, size_t size, void *context) {
  Search *wanted = context;
  for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum && !wanted->found; segment++) {
    if (segment->p_type == PT_LOAD) wanted->found = memmem((char *)image->dlpi_addr + segment->p_vaddr, segment->p_filesz, wanted->header, wanted->length);
  }
  return wanted->found != NULL;
}

/* The bitcode follows the PTX in the program's own memory, and the header's last word is its size. */
static void *make_library(const char *headers) {
  char folder[] = "/tmp/stand-in-XXXXXX", path[64];
  if (!mkdtemp(folder)) return NULL;
  for (int number = 0; *headers; headers += strcspn(headers, "\n") + 1, number++) {
    Search wanted = {headers, strcspn(headers, "\n") + 1};
    dl_iterate_phdr(search, &wanted);
    snprintf(path, sizeof path, "%s/%d.bc", folder, number);
    FILE *file = fopen(path, "w");
    fwrite(wanted.found + strlen(wanted.found) + 1, 1, atol((char *)memrchr(headers, ' ', wanted.length)), file);
    fclose(file);
  }
  pid_t child;
  if (posix_spawn(&child, "/bin/sh", NULL, NULL, (char *[]){"sh", RETARGET, LLVM, folder, TARGET, NULL}, environ) == 0) waitpid(child, NULL, 0);
  snprintf(path, sizeof path, "%s/device.so", folder);
  void *library = dlopen(path, RTLD_NOW);
  if (!library) fprintf(stderr, "stand-in GPU: %s\n", dlerror());
  unlink(path);
  rmdir(folder);
  return library;
}

/* The kernels of one file are loaded one by one, and share a library. */
int cuModuleLoadData(Module **handle, Module *module) {
  static Module *made[MOST_LIBRARIES];
  static int count;
  if (memcmp(module, "\177ELF", 4) == 0) return NO_BINARY;
  if (memcmp(module, "// acclower", 11) == 0) {
    const char *ptx = (const char *)module;
    cuLinkCreate_v2(0, NULL, NULL, &module);
    cuLinkAddData_v2(module, CUDA_INPUT_PTX, ptx, strlen(ptx), NULL, 0, NULL, NULL);
  }
  dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
  dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
  module->device = current;
  for (int i = 0; i < count; i++) {
    bool has_state = strstr(module->ptx, "\n.visible .global") != NULL;
    if (!has_state && made[i]->device == current && strcmp(made[i]->headers, module->headers) == 0) module->library = made[i]->library;
  }
  if (!module->library && (module->library = make_library(module->headers))) made[count++ % MOST_LIBRARIES] = module;
  return *handle = module, module->library ? 0 : NO_BINARY;
}

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
  if (!strstr(module->ptx, name)) return CUDA_NOT_FOUND;
  *function = malloc(sizeof **function);
  **function = (Function){dlsym(module->library, name), module->device};
  return LOG("%s", name);
}

int cuModuleGetGlobal_v2(void **address, size_t *size, Module *module, const char *name) {
  return (*address = strstr(module->ptx, name) ? dlsym(module->library, name) : NULL) ? 0 : CUDA_NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, Function *function) {
  return *value = attribute == CUDA_FUNCTION_MOST_THREADS ? 256 : attribute == CUDA_FUNCTION_REGISTERS ? 32 : 0, 0;
}

int cuFuncSetAttribute(Function *function, int attribute, int value) { return value > SHARED_BYTES ? INVALID_VALUE : 0; }

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Function *function, int threads, size_t shared) {
  return *blocks = threads < 128 ? 8 : MOST_THREADS / threads, 0;
}

int cuLaunchKernel(Function *function, unsigned x, unsigned y, unsigned z, unsigned lanes, unsigned workers, unsigned gangs,
                   unsigned shared, Handle stream, void **parameters, void **extra) {
  if (function->device != current) return INVALID_HANDLE;
  if (!x || !y || !z || lanes * workers * gangs > MOST_THREADS || gangs > 64 || shared > SHARED_BYTES) return INVALID_VALUE;
  Grid grid = {function->code, {x, y, z}, {lanes, workers, gangs}, shared, extra[1], *(size_t *)extra[3]};
  open_memory();
  if (!failure && !getenv("STAND_IN_KERNEL_MS") && !run_grid(&grid)) failure = LAUNCH_FAILED;
  close_memory();
  has_launched = true;
  return LOG("%u x %u x %u of %u x %u x %u, %zu bytes of arguments", x, y, z, lanes, workers, gangs, grid.argument_bytes);
}

int cuLaunchHostFunc(Handle stream, void (*function)(void *), void *data) { return function(data), LOG(); }

int cuMemAllocManaged(void **memory, size_t size, unsigned flags) { return *memory = malloc(size), LOG("%zu", size); }

/* Memory that nothing has written does not hold zeros. A page before each block has its size, and no address is used twice. */
int cuMemAlloc_v2(void **memory, size_t size) {
  if (size > MEMORY) return CUDA_OUT_OF_MEMORY;
  pthread_mutex_lock(&lock);
  if (!gpu_memory) gpu_memory = mmap(NULL, ADDRESSES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  *memory = gpu_memory + gpu_used + PAGE;
  gpu_used += PAGE + ((size + PAGE - 1) & -PAGE);
  pthread_mutex_unlock(&lock);
  open_memory();
  ((size_t *)*memory)[-1] = size;
  memset(*memory, 0xa5, size < (4 << 20) ? size : 4 << 20);
  close_memory();
  return LOG("%zu", size);
}

int cuMemFree_v2(void *memory) { return open_memory(), madvise(memory, ((size_t *)memory)[-1], MADV_DONTNEED), close_memory(), 0; }
int cuMemHostAlloc(void **memory, size_t size, unsigned flags) { return *memory = aligned_alloc(256, (size + 255) & -256), 0; }
int cuMemFreeHost(void *memory) { return free(memory), 0; }
int cuMemHostRegister_v2(void *memory, size_t size, unsigned flags) { return LOG("%zu", size); }
int cuMemHostUnregister(void *memory) { return LOG(); }
int cuPointerGetAttributes(unsigned count, int *attributes, void **values, const void *address) { return 0; }
int cuMemcpyAsync(void *to, const void *from, size_t size, Handle stream) { return open_memory(), memmove(to, from, size), close_memory(), LOG("%zu", size); }
int cuMemsetD8Async(void *memory, unsigned char value, size_t size, Handle stream) { return open_memory(), memset(memory, value, size), close_memory(), 0; }

int cuMemcpy2DAsync_v2(const CudaRows *rows, Handle stream) {
  open_memory();
  for (size_t row = 0; row < rows->height; row++) {
    memmove((char *)rows->to.address + row * rows->to.pitch, (char *)rows->from.address + row * rows->from.pitch, rows->width);
  }
  return close_memory(), 0;
}

int cuStreamSynchronize(Handle stream) {
  const char *milliseconds = getenv("STAND_IN_KERNEL_MS");
  if (has_launched && milliseconds) LOG("starts"), usleep(1000 * atoi(milliseconds));
  has_launched = false;
  return LOG(), failure;
}

int cuStreamCreate(Handle *stream, unsigned flags) { return *stream = malloc(1), 0; }
int cuStreamDestroy_v2(Handle stream) { return free(stream), 0; }
int cuStreamQuery(Handle stream) { return failure; }
int cuStreamWaitEvent(Handle stream, Handle event, unsigned flags) { return 0; }
int cuEventCreate(Handle *event, unsigned flags) { return *event = malloc(1), 0; }
int cuEventDestroy_v2(Handle event) { return free(event), 0; }
int cuEventRecord(Handle event, Handle stream) { return 0; }
int cuEventSynchronize(Handle event) { return failure; }
