/* The globals that `declare` names. Device code has its own symbol for each, which the present table points at. */
#include "table.h"

typedef struct Global {
  struct Global *next;
  Range host;
  void *symbol;
  bool is_link;
  const char *name;
} Global;

static Global *globals;

static void install(Device *device, const Global *global) {
  if (global->host.size == 0 || __acc_find(device, global->host.begin, global->host.size)) return;
  Range memory = {device->driver->global_address(global->symbol), global->host.size};
  Ownership ownership = global->is_link ? LINKED : DECLARED;
  Mapping *mapping = __acc_insert(device, (Mapping){.host = global->host, .device = memory, .ownership = ownership, .filled = true, .name = global->name});
  Piece whole = {.origin = {global->host.begin, 0}, .shape = dense_shape(global->host), .name = global->name};
  if (!global->is_link) __acc_add_piece(device, mapping, whole);
}

/* Device symbols have their host's initialisers, so `copyin` has nothing more to do on a device that starts late. */
void __acc_install_globals(Device *device) {
  for (const Global *global = globals; global; global = global->next) install(device, global);
}

void __acc_register_global(const Ident *site, const char *name, void *host, int64_t size, void *symbol, int64_t is_link) {
  ENTER(site);
  Global *global = __acc_new(sizeof *global);
  *global = (Global){globals, {host, size}, symbol, is_link, name};
  globals = global;
  Device *device = __acc_current();
  if (!shares_memory(device)) install(device, global);
}
