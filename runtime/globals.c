/* The globals that `declare` names. Device code has its own symbol for each, which the present table points at. */
#include <stdlib.h>

#include "table.h"

typedef struct Global {
  struct Global *next;
  Range host;
  void *symbol;
  bool is_link;
  const char *name;
  /* It lies in the image that registered the global, which need not be the one that defines it. */
  const Ident *site;
} Global;

static Global *globals;

static void install(Device *device, const Global *global) {
  if (global->host.size == 0) return;
  Range memory = {device->driver->global_address(global->symbol), global->host.size};
  const Mapping *known = __acc_find(device, global->host.begin, global->host.size);
  if (known && device_address(known, global->host.begin) != memory.begin && (known->ownership == DECLARED || known->ownership == LINKED)) {
    __acc_fail("'%.*s' is one variable on the host, but this library has its own device copy of it; link the library with the code that defines it",
               VARIABLE(global->name));
  }
  if (known) return;
  Ownership ownership = global->is_link ? LINKED : DECLARED;
  Mapping *mapping = __acc_insert(device, (Mapping){.host = global->host, .device = memory, .ownership = ownership, .filled = true, .name = global->name});
  Piece whole = {.origin = {global->host.begin, 0}, .shape = dense_shape(global->host), .name = global->name};
  if (!global->is_link) __acc_add_piece(device, mapping, whole);
}

/* Device symbols have their host's initialisers, so `copyin` has nothing more to do on a device that starts late. */
void __acc_install_globals(Device *device) {
  for (const Global *global = globals; global; global = global->next) install(device, global);
}

void __acc_forget_globals(const char *begin, size_t size) {
  for (Global **link = &globals; *link;) {
    Global *global = *link;
    if ((uintptr_t)global->site - (uintptr_t)begin >= size) {
      link = &global->next;
      continue;
    }
    /* An `extern` variable may have its device copy here, and the host's elsewhere. */
    for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) {
      Mapping *mapping = __acc_find(device, global->host.begin, global->host.size);
      if (mapping && (uintptr_t)mapping->device.begin - (uintptr_t)begin < size) __acc_forget(device, mapping);
    }
    *link = global->next;
    free(global);
  }
}

void __acc_register_global(const Ident *site, const char *name, void *host, int64_t size, void *symbol, int64_t is_link) {
  ENTER(site);
  Global *global = __acc_new(sizeof *global);
  *global = (Global){globals, {host, size}, symbol, is_link, __acc_lasting(name), site};
  globals = global;
  Device *device = __acc_current();
  if (!shares_memory(device)) install(device, global);
}
