/* The ELF notes of an image, which is an executable or a shared library. src/source/notes.ts is the compiler's side. */
#pragma once
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct dl_phdr_info Image;

enum { NOTE_RUNTIME = 1, NOTE_TARGET = 2 };

/* Each object has one. The path of its source follows, if it has directives. */
typedef struct {
  uint8_t target, type, has_directives;
} TargetNote;

typedef struct {
  const char *begin, *end;
} Bytes;

static inline size_t aligned_to(size_t size, size_t alignment) { return (size + alignment - 1) / alignment * alignment; }

/* The content of our first note of this type after the one given. It begins at null if there is none. */
static inline Bytes next_note(const Image *image, uint32_t type, Bytes after) {
  static const char owner[] = "acclower";
  for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum; segment++) {
    if (segment->p_type != PT_NOTE) continue;
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    const char *at = (const char *)(image->dlpi_addr + segment->p_vaddr), *end = at + segment->p_memsz;
    if (after.end > at && after.end <= end) at += aligned_to(after.end - at, alignment);
    while (at + sizeof(ElfW(Nhdr)) <= end) {
      const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
      const char *content = at + aligned_to(sizeof *note + note->n_namesz, alignment);
      bool is_ours = note->n_namesz == sizeof owner && memcmp(note + 1, owner, sizeof owner) == 0;
      if (is_ours && note->n_type == type && content > after.begin) return (Bytes){content, content + note->n_descsz};
      at = content + aligned_to(note->n_descsz, alignment);
    }
  }
  return (Bytes){0};
}

static inline Bytes first_note(const Image *image, uint32_t type) { return next_note(image, type, (Bytes){0}); }

/* The addresses that an image takes up. */
static inline Bytes extent_of(const Image *image) {
  Bytes extent = {0};
  for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD) continue;
    const char *begin = (const char *)(image->dlpi_addr + segment->p_vaddr);
    extent = (Bytes){extent.begin ? extent.begin : begin, begin + segment->p_memsz};
  }
  return extent;
}

static inline bool holds(const Image *image, const void *address) {
  Bytes extent = extent_of(image);
  return (const char *)address >= extent.begin && (const char *)address < extent.end;
}

static inline const char *name_of(const Image *image) { return *image->dlpi_name ? image->dlpi_name : "the program"; }
