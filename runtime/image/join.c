/*
 * Gives a process one runtime. Every image has its own copy, so that it needs no other file, and calls it through a
 * table of entries. At start-up each copy fills its table from the first copy in the process. That one is found by a
 * note, so no symbol need be visible: RTLD_LOCAL, -Bsymbolic and version scripts make no difference.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "../abi.h"
#include "notes.h"

/* src/toolchain/entries.ts writes this, and the note that leads to it. The first field is the same in every version. */
typedef struct {
  char version[16];
  size_t count;
  void *entries[];
} Copy;

extern Copy __acc_copy __attribute__((visibility("hidden")));

/* src/toolchain/gpu/link.ts writes this, if the image has code for GPUs. */
extern const LinkedCode __acc_image_code __attribute__((weak, visibility("hidden")));

typedef struct {
  Image own, first;
  const Copy *first_copy;
  const TargetNote *first_object;
  Bytes host_object;
} Survey;

/* The note of an object whose directives were built for this target. */
static Bytes object_for(const Image *image, Target target) {
  Bytes note = first_note(image, NOTE_TARGET);
  for (; note.begin; note = next_note(image, NOTE_TARGET, note)) {
    const TargetNote *object = (const TargetNote *)note.begin;
    if (object->has_directives && object->target == target) break;
  }
  return note;
}

/* The loader lists images in the order in which they came, so the first copy stays the first. */
static int survey(Image *image, size_t size, void *context) {
  (void)size;
  Survey *found = context;
  const char *note = first_note(image, NOTE_RUNTIME).begin;
  if (note && !found->first_copy) {
    found->first_copy = (const Copy *)(note + *(const int32_t *)note);
    found->first = *image;
  }
  if (!found->first_object) found->first_object = (const TargetNote *)first_note(image, NOTE_TARGET).begin;
  if (!found->host_object.begin) found->host_object = object_for(image, TARGET_HOST);
  if (!holds(image, &__acc_copy)) return 0;
  found->own = *image;
  return 1;
}

/* Code for the host needs no runtime, so it does not register itself. */
static void register_host_object(Bytes note) {
  const char *source = note.begin + sizeof(TargetNote);
  char text[PATH_MAX];
  snprintf(text, sizeof text, ";%.*s;;1;1;;", (int)(note.end - source), source);
  __acc_register_module(&(Ident){.text = text}, TARGET_HOST, ((const TargetNote *)note.begin)->type, NULL);
}

/* Where this image lies, if `dlclose` may unload it. */
static Bytes unloadable;

static void join(void) {
  Survey found = {0};
  dl_iterate_phdr(survey, &found);
  const Copy *first = found.first_copy;
  if (memcmp(first->version, __acc_copy.version, sizeof first->version) != 0) {
    fprintf(stderr, "acclower: error: %s and %s were linked by different versions of acclower, which cannot share data; build both with one\n",
            name_of(&found.first), name_of(&found.own));
    exit(EXIT_FAILURE);
  }
  if (first != &__acc_copy) memcpy(__acc_copy.entries, first->entries, first->count * sizeof *first->entries);
  /* The first copy has the process's state, and code that is linked on a GPU cannot be taken off again. */
  if (first != &__acc_copy && !object_for(&found.own, TARGET_NVIDIA).begin) unloadable = extent_of(&found.own);
  else if (*found.own.dlpi_name) dlopen(found.own.dlpi_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  if (found.first_object) __acc_prefer_target(found.first_object->target, found.first_object->type);
  if (found.host_object.begin) register_host_object(found.host_object);
  if (&__acc_image_code) __acc_register_linked_code(&__acc_image_code);
}

static void leave(void) {
  if (unloadable.begin) __acc_unload(unloadable.begin, unloadable.end - unloadable.begin);
}

/* These come before every constructor of the program's, and after every destructor. */
__attribute__((used, section(".init_array.00100"))) static void (*const at_start)(void) = join;
__attribute__((used, section(".fini_array.00100"))) static void (*const at_end)(void) = leave;
/* Objects with code for a device and the table both name this, which brings this file into the image. */
const char __acc_image = 0;
