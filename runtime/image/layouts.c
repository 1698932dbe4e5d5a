/*
 * Another compiler's linker may have joined one of our shared libraries to its own C++ code. This stops the program at
 * start-up if the two share a symbol whose types they lay out differently. src/toolchain/layouts.ts checks our own links.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "notes.h"

/* An object that has such symbols names this one, so another compiler's link of it fails with these words. */
const char __acc_link_this_with_acclower_build = 0;

/* An entry of the note is a symbol, then the words that describe it, which are empty if its layout is not known to differ. */
static const char *description_of(const char *symbol) { return symbol + strlen(symbol) + 1; }

static int compare(const void *a, const void *b) { return strcmp(a, b); }

static void keep(void *symbol) { (void)symbol; }

typedef struct {
  Image own;
  /* A search tree of the symbols whose layout differs. */
  void *symbols;
  /* The symbol at hand, what it is bound to, and the image with which it is found to be shared. */
  const char *symbol;
  const void *definition;
  const char *other;
} Search;

static int find_own(Image *image, size_t size, void *context) {
  (void)size;
  ((Search *)context)->own = *image;
  return holds(image, &__acc_link_this_with_acclower_build);
}

static int find_definer(Image *image, size_t size, void *context) {
  (void)size;
  Search *search = context;
  if (!holds(image, search->definition)) return 0;
  if (!first_note(image, NOTE_TARGET).begin) search->other = name_of(image);
  return 1;
}

static ElfW(Xword) dynamic_value(const Image *image, ElfW(Sxword) tag) {
  for (const ElfW(Phdr) *segment = image->dlpi_phdr; segment < image->dlpi_phdr + image->dlpi_phnum; segment++) {
    if (segment->p_type != PT_DYNAMIC) continue;
    for (const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(image->dlpi_addr + segment->p_vaddr); entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

/* The loader relocates these addresses only where the dynamic section can be written. */
static const void *dynamic_address(const Image *image, ElfW(Sxword) tag) {
  ElfW(Addr) address = dynamic_value(image, tag);
  return (const void *)(address < image->dlpi_addr ? image->dlpi_addr + address : address);
}

static bool imports_any(const Image *image, ElfW(Sxword) table, ElfW(Sxword) size, Search *search) {
  const ElfW(Sym) *symbols = dynamic_address(image, DT_SYMTAB);
  const char *names = dynamic_address(image, DT_STRTAB);
  const ElfW(Rela) *relocations = dynamic_address(image, table);
  size_t count = dynamic_value(image, size) / sizeof *relocations;
  for (size_t at = 0; at < count; at++) {
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[at].r_info)];
    const char *const *found = symbol->st_shndx == SHN_UNDEF ? tfind(names + symbol->st_name, &search->symbols, compare) : NULL;
    if (found) return search->symbol = *found, true;
  }
  return false;
}

static int find_importer(Image *image, size_t size, void *context) {
  (void)size;
  Search *search = context;
  if (first_note(image, NOTE_TARGET).begin) return 0;
  if (!imports_any(image, DT_RELA, DT_RELASZ, search) && !imports_any(image, DT_JMPREL, DT_PLTRELSZ, search)) return 0;
  search->other = name_of(image);
  return 1;
}

static void check_layouts(void) {
  Search search = {0};
  dl_iterate_phdr(find_own, &search);
  if (!*search.own.dlpi_name) return;
  for (Bytes note = first_note(&search.own, NOTE_LAYOUTS); note.begin; note = next_note(&search.own, NOTE_LAYOUTS, note)) {
    for (const char *symbol = note.begin; symbol < note.end && !search.other; symbol = description_of(description_of(symbol))) {
      /* A name that is not mangled may be shared with C, which only passes an object's address on. */
      if (!*description_of(symbol) || strncmp(symbol, "_Z", 2) != 0) continue;
      tsearch(symbol, &search.symbols, compare);
      search.symbol = symbol;
      search.definition = dlsym(RTLD_DEFAULT, symbol);
      if (search.definition && !holds(&search.own, search.definition)) dl_iterate_phdr(find_definer, &search);
    }
  }
  dlerror(); /* A symbol that was not found is no error of the program's. */
  if (!search.other) dl_iterate_phdr(find_importer, &search);
  tdestroy(search.symbols, keep);
  if (!search.other) return;
  fprintf(stderr, "acclower: error: %s cannot share %s with %s, which another compiler built\n", name_of(&search.own),
          description_of(search.symbol), search.other);
  exit(EXIT_FAILURE);
}

__attribute__((used, section(".init_array.00100"))) static void (*const at_start)(void) = check_layouts;
