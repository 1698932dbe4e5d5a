/* The globals that `declare` names. Device code has its own symbol for each, which the present table points at. */
#include <stdlib.h>
#include <string.h>

#include "operand.h"

typedef struct Global {
  struct Global *next;
  Range host;
  void *symbol;
  bool is_link;
  const char *name;
  /* It lies in the image that registered the global, which need not be the one that defines it. */
  const Ident *site;
} Global;

/* One operand of a `declare` of a global. */
typedef struct Declared {
  struct Declared *next;
  Operand operand;
  /* For `copyin`: the value that it had when the program started. It is null if that cannot change, or is all zeros. */
  char *first_value;
} Declared;

static Global *globals;
static Declared *declared, **last_declared = &declared;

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

static bool is_zero(Range bytes) { return bytes.size == 0 || (!*bytes.begin && !memcmp(bytes.begin, bytes.begin + 1, bytes.size - 1)); }

static bool keeps_first_value(const Operand *operand) {
  return operand->type & MAP_TO && operand->shape.rank == 0 && !operand->pointer.size && !__acc_is_constant(operand->shape.hull.begin);
}

static void act(Action *action, Device *device, Operand operand) {
  Operands list = {0};
  operand.shape = __acc_copy_shape(&operand.shape);
  __acc_append_operand(&list, operand);
  __acc_start_call();
  action(device, &list, NULL);
  __acc_free_operands(&list);
}

static void enter(Device *device, const Declared *each) {
  Operand operand = each->operand;
  Range host = operand.shape.hull;
  if (keeps_first_value(&operand)) operand.type &= ~(MAP_TO | MAP_ALWAYS_TO);
  act(__acc_enter_data, device, operand);
  /* A global is present from the start, so entering it has not cleared it. */
  bool is_cleared = operand.type & MAP_ZERO && operand.shape.rank == 0 && !__acc_is_constant(host.begin);
  Mapping *mapping = (is_cleared || keeps_first_value(&each->operand)) && host.size > 0 ? __acc_find(device, host.begin, host.size) : NULL;
  if (mapping && each->first_value) device->driver->write(device_address(mapping, host.begin), each->first_value, host.size, NULL);
  else if (mapping) device->driver->clear(device_address(mapping, host.begin), host.size, NULL);
  if (device->driver->settle) device->driver->settle();
}

bool __acc_global_numbered(size_t number, void **symbol, size_t *size) {
  const Global *global = globals;
  while (global && number-- > 0) global = global->next;
  if (global) *symbol = global->symbol, *size = global->host.size;
  return global;
}

void __acc_install_globals(Device *device) {
  for (const Global *global = globals; global; global = global->next) install(device, global);
  for (const Declared *each = declared; each; each = each->next) enter(device, each);
}

void __acc_declare(Operands list) {
  for (size_t i = 0; i < list.count; i++) {
    Declared *each = *last_declared = __acc_new(sizeof *each);
    last_declared = &each->next;
    each->operand = list.items[i];
    each->operand.result = NULL;
    Range host = each->operand.shape.hull;
    if (keeps_first_value(&each->operand) && !is_zero(host)) each->first_value = memcpy(__acc_new(host.size), host.begin, host.size);
    for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) enter(device, each);
  }
  free(list.items);
}

static void forget_declared(const char *origin) {
  for (Declared **link = &declared; *link; link = &(*link)->next) {
    Declared *each = *link;
    if (each->operand.origin != origin) continue;
    if (!(*link = each->next)) last_declared = link;
    free(each->operand.shape.levels);
    free(each->first_value);
    return free(each);
  }
}

void __acc_undeclare(Operands list) {
  for (size_t i = 0; i < list.count; i++) {
    forget_declared(list.items[i].origin);
    list.items[i].result = NULL;
    for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) act(__acc_exit_data, device, list.items[i]);
  }
  __acc_free_operands(&list);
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

void __acc_check_unified_globals(void) {
  if (!globals || !__acc_is_unified()) return;
  __acc_set_site((Site){globals->site, NULL});
  __acc_fail("the program has unified memory, but this file was compiled without that flag, so '%.*s' has a device copy", VARIABLE(globals->name));
}

void __acc_register_global(const Ident *site, const char *name, void *host, int64_t size, void *symbol, int64_t is_link) {
  ENTER(site);
  Global *global = __acc_new(sizeof *global);
  *global = (Global){globals, {host, size}, symbol, is_link, __acc_lasting(name), site};
  globals = global;
  __acc_check_unified_globals();
  for (Device *device = __acc_next_started(NULL); device; device = __acc_next_started(device)) install(device, global);
}
