/*
 * Finds the machine code for a kernel. src/toolchain/gpu/container.ts describes what each object file holds.
 *
 * The link may have made machine code for all of an image. Otherwise the driver compiles PTX, and we give it as little as we
 * can: one kernel of a file that stands alone, or else all the files that share routines or variables.
 */
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { LOG_SIZE = 4096 };

struct Module {
  Handle handle;
  int traits;
  /* The files whose kernels and variables it has. They end in null. */
  const char **files;
  /* If it has no whole file, the one of which it has a kernel. */
  const char *source;
  Module *earlier;
};

/* The header is one line: "// acclower TAG TRAITS ...". */
static const char *tag_of(const char *code) { return code + strlen("// acclower "); }
static int traits_of(const char *code) { return atoi(strchr(tag_of(code), ' ')); }

static const LinkedCode *image_of(const char *code) {
  for (const LinkedCode *const *image = __acc_linked_code(); image && *image; image++) {
    if (code >= (*image)->begin && code < (*image)->end) return *image;
  }
  return NULL;
}

/* The file's code with the routines of other files inlined, if the link made that. */
static const char *best_of(const char *code) {
  const LinkedCode *image = image_of(code);
  size_t length = strcspn(tag_of(code), " ") + 1;
  for (const char *const *inlined = image ? image->inlined : NULL; inlined && *inlined; inlined++) {
    if (strncmp(tag_of(*inlined), tag_of(code), length) == 0) return *inlined;
  }
  return code;
}

static Module *module_with(const char *code) {
  for (Module *module = __acc_gpu->modules; module; module = module->earlier) {
    for (const char **file = module->files; *file; file++) {
      if (*file == code) return module;
    }
  }
  return NULL;
}

typedef bool Test(const char *file, const LinkedCode *image);

/* The registered files that pass a test, and that are in no module yet. */
static const char **select_files(Test *test, const LinkedCode *image) {
  const char *const *all = __acc_device_code();
  size_t total = 0, count = 0;
  while (all && all[total]) total++;
  const char **files = __acc_new((total + 1) * sizeof *files);
  for (size_t i = 0; i < total; i++) {
    if (test(all[i], image) && !module_with(all[i])) files[count++] = all[i];
  }
  return files;
}

static bool is_in(const char *file, const LinkedCode *image) { return image_of(file) == image; }
static bool is_tied(const char *file, const LinkedCode *unused) { return (void)unused, !(traits_of(best_of(file)) & CODE_ALONE); }

/* PTX has its variables before its first body, each on a line that ends in its name, its length or its value. */
static bool defines(const char *code, const char *name) {
  const char *body = strstr(code, "\n{"), *end = body ? body : strchr(code, 0);
  size_t length = strlen(name);
  for (const char *at = code; (at = memmem(at, end - at, name, length)); at++) {
    const char *line = memrchr(code, '\n', at - code);
    if (line && at[-1] == ' ' && strchr("[ ;", at[length]) && strncmp(line, "\n.extern", 8) != 0) return true;
  }
  return false;
}

/* The driver is not asked for what is absent, since `compute-sanitizer` reports each call that fails. */
void *__acc_cuda_variable(const Module *module, const char *name) {
  bool is_there = module->source && defines(best_of(module->source), name);
  for (const char **file = module->files; *file && !is_there; file++) is_there = defines(best_of(*file), name);
  void *address;
  return is_there && __acc_cuda.cuModuleGetGlobal(&address, NULL, module->handle, name) == CUDA_SUCCESS ? address : NULL;
}

static Module *add_module(Handle handle, int traits, const char **files, const char *source) {
  Gpu *gpu = __acc_gpu;
  Module *module = __acc_new(sizeof *module);
  *module = (Module){handle, traits, files, source, gpu->modules};
  void *pointer = traits & (CODE_HEAP | CODE_ARENAS) ? __acc_cuda_variable(module, "__acc_status") : NULL;
  if (pointer) {
    if (!gpu->status) {
      CUDA(cuMemHostAlloc, (void **)&gpu->status, sizeof *gpu->status, CUDA_HOST_MAPPED);
      *gpu->status = (Status){0};
    }
    __acc_cuda_write(pointer, &gpu->status, sizeof gpu->status, NULL);
    __acc_cuda_settle();
  }
  gpu->modules = module;
  __acc_cuda_give_types(module);
  return module;
}

/* Machine code was linked without the other images, so it cannot share routines or variables with them. */
static bool is_entangled(const LinkedCode *image) {
  bool inside = false, outside = false;
  for (const char *const *file = __acc_device_code(); *file; file++) {
    if (is_in(*file, image) && module_with(*file)) return true;
    if (is_tied(*file, NULL)) *(is_in(*file, image) ? &inside : &outside) = true;
  }
  return inside && outside;
}

/* Code runs on a later GPU of the same major version. An older driver may refuse it. */
static Module *load_machine_code(const LinkedCode *image) {
  const MachineCode *best = NULL;
  for (const MachineCode *each = image ? image->machine_code : NULL; each && each->bytes; each++) {
    if (each->arch / 10 == __acc_gpu->arch / 10 && each->arch <= __acc_gpu->arch && (!best || each->arch > best->arch)) best = each;
  }
  Handle handle;
  if (!best || is_entangled(image) || __acc_cuda.cuModuleLoadData(&handle, best->bytes) != CUDA_SUCCESS) return NULL;
  const char **files = select_files(is_in, image);
  int traits = 0;
  for (const char **file = files; *file; file++) traits |= traits_of(best_of(*file));
  __acc_trace("load machine code for sm_%ld", best->arch);
  return add_module(handle, traits, files, NULL);
}

/* A file's PTX with only one of its kernels, or with none. The caller frees it. */
static char *with_kernel(const char *code, const char *name) {
  static const char entry[] = "\n.visible .entry ", entry_end[] = "\n}";
  char *text = __acc_new(strlen(code) + 1), *end = text;
  for (const char *at; (at = strstr(code, entry));) {
    const char *own = at + strlen(entry), *after = strstr(own, entry_end) + strlen(entry_end);
    bool is_kept = name && strncmp(own, name, strlen(name)) == 0 && own[strlen(name)] == '(';
    end = mempcpy(end, code, (is_kept ? after : at) - code);
    code = after;
  }
  strcpy(end, code);
  return text;
}

static Handle compile(char **texts) {
  static char log[LOG_SIZE];
  int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_SIZE}, status = CUDA_SUCCESS;
  void *values[] = {log, (void *)sizeof log}, *image;
  Handle linker, handle;
  /* The driver makes better code for a whole program. If it cannot, the linker says why. */
  if (texts[0] && !texts[1] && __acc_cuda.cuModuleLoadData(&handle, *texts) == CUDA_SUCCESS) return free(*texts), handle;
  CUDA(cuLinkCreate, 2, options, values, &linker);
  for (; *texts; free(*texts++)) {
    if (status == CUDA_SUCCESS) status = __acc_cuda.cuLinkAddData(linker, CUDA_INPUT_PTX, *texts, strlen(*texts) + 1, "acclower", 0, NULL, NULL);
  }
  if (status == CUDA_SUCCESS) status = __acc_cuda.cuLinkComplete(linker, &image, &(size_t){0});
  if (status != CUDA_SUCCESS) {
    __acc_fail("the device code does not link (CUDA error %d)\n%s\nA procedure has a device version only if the file that defines it has 'routine'.",
               status, log);
  }
  CUDA(cuModuleLoadData, &handle, image);
  CUDA(cuLinkDestroy, linker);
  return handle;
}

static Module *compile_kernel(const char *code, const char *name) {
  __acc_trace("compile one kernel");
  Handle handle = compile((char *[]){with_kernel(best_of(code), name), NULL});
  return add_module(handle, traits_of(best_of(code)), __acc_new(sizeof(char *)), code);
}

/* A file that stands alone may have routines for the others, so it comes along without its kernels. */
static Module *compile_tied_files(void) {
  const char **files = select_files(is_tied, NULL);
  char **texts = NULL;
  size_t count = 0;
  int traits = 0;
  for (const char *const *file = __acc_device_code(); *file; file++) {
    const char *code = best_of(*file);
    if (is_tied(*file, NULL) ? module_with(*file) != NULL : !strstr(code, "\n.visible .func") && !strstr(code, "\n.weak .func")) continue;
    texts = __acc_grow(texts, count, sizeof *texts);
    texts[count++] = is_tied(*file, NULL) ? strdup(code) : with_kernel(code, NULL);
    traits |= traits_of(code);
  }
  texts = __acc_grow(texts, count, sizeof *texts);
  texts[count] = NULL;
  __acc_trace("compile %zu files", count);
  Module *module = add_module(compile(texts), traits, files, NULL);
  free(texts);
  return module;
}

/* Null for a file that stands alone, and has no machine code. */
static Module *module_for(const char *code) {
  Module *module = module_with(code);
  if (!module) module = load_machine_code(image_of(code));
  return module || !is_tied(code, NULL) ? module : compile_tied_files();
}

void *__acc_cuda_global(void *symbol) {
  for (const char *const *file = __acc_device_code(); file && *file; file++) {
    if (is_tied(*file, NULL)) module_for(*file);
  }
  void *address = NULL;
  for (const Module *module = __acc_gpu->modules; module && !address; module = module->earlier) address = __acc_cuda_variable(module, symbol);
  if (!address) __acc_fail("the device code has no variable '%s'", (const char *)symbol);
  return address;
}

/* Machine code leaves out the general versions of kernels, which are seldom launched. */
static bool is_general(const char *name) {
  const char *suffix = strrchr(name, '_');
  return suffix && strcmp(suffix, "_general") == 0;
}

Kernel *__acc_cuda_kernel(const char *name, const char *code) {
  Kernel *kernel = __acc_find_range(&__acc_gpu->kernels, name, 0);
  if (kernel) return kernel;
  kernel = __acc_new(sizeof *kernel);
  kernel->symbol.begin = (char *)name;
  Module *module = is_general(name) && !is_tied(code, NULL) ? NULL : module_for(code);
  if (!module) module = compile_kernel(code, name);
  CUDA(cuModuleGetFunction, &kernel->function, module->handle, name);
  kernel->traits = is_tied(code, NULL) ? module->traits : traits_of(best_of(code));
  CUDA(cuFuncGetAttribute, &kernel->most_threads, CUDA_FUNCTION_MOST_THREADS, kernel->function);
  CUDA(cuFuncGetAttribute, &kernel->static_shared, CUDA_FUNCTION_STATIC_SHARED, kernel->function);
  CUDA(cuFuncGetAttribute, &kernel->frame, CUDA_FUNCTION_FRAME, kernel->function);
  CUDA(cuFuncGetAttribute, &kernel->registers, CUDA_FUNCTION_REGISTERS, kernel->function);
  if (!tsearch(kernel, &__acc_gpu->kernels, __acc_compare_ranges)) __acc_fail("out of host memory");
  return kernel;
}

void __acc_cuda_unload_all(void) {
  tdestroy(__acc_gpu->kernels, free);
  for (Module *module = __acc_gpu->modules, *earlier; module; module = earlier) {
    earlier = module->earlier;
    CUDA(cuModuleUnload, module->handle);
    free(module->files);
    free(module);
  }
}
