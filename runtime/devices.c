/* Which device a thread uses: the program's target, the environment, and the routines that choose one. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "events.h"
#include "cpu.h"
#include "table.h"

enum { MOST_DEVICES = 64, CURRENT = -1 };

static struct {
  const char *name;
  const Driver *driver;
} targets[] = {
    [TARGET_HOST] = {"host", &__acc_host_driver},
    [TARGET_MULTICORE] = {"multicore", &__acc_multicore_driver},
    [TARGET_EMULATOR] = {"emulator", &__acc_emulator_driver},
    [TARGET_NVIDIA] = {"nvidia", &__acc_cuda_driver},
};

static const char *const type_names[] = {"none", "default", "host", "not_host", "nvidia", "radeon", "multicore", "current"};
enum { TYPE_COUNT = sizeof type_names / sizeof *type_names };

/* A program has the host, and the one kind of device that it was built for. */
static Target target = TARGET_HOST;
static acc_device_t target_type = acc_device_host;
/* Whether a file with directives has registered, or the program has used its device. */
static bool is_settled;
static Device host = {.driver = &__acc_host_driver, .type = acc_device_host}, devices[MOST_DEVICES];
static const void **device_code, **linked_code;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t let_go = PTHREAD_COND_INITIALIZER;
/* How many calls into the runtime this thread is within, the device that it last used, and the one that it keeps. */
static _Thread_local int depth;
static _Thread_local Device *used, *kept;
static _Thread_local Site site;
static _Thread_local acc_device_t chosen_type = acc_device_none;
static _Thread_local int chosen_number = CURRENT;

/* The thread that launched a kernel holds the lock for all its gangs, which may call host code on `multicore`. */
Site __acc_enter(Site entered) {
  if (!__acc_in_kernel() && depth++ == 0) pthread_mutex_lock(&lock);
  Site outer = site;
  if (!outer.routine) site = entered;
  return outer;
}

void __acc_leave(const Site *outer) {
  site = *outer;
  if (!__acc_in_kernel() && --depth == 0) pthread_mutex_unlock(&lock);
}

void __acc_pause(bool keeps_device) {
  kept = keeps_device ? used : NULL;
  if (kept) kept->is_kept = true;
  pthread_mutex_unlock(&lock);
}

void __acc_resume(void) {
  pthread_mutex_lock(&lock);
  if (!kept) {
    while (used->is_kept) pthread_cond_wait(&let_go, &lock);
    return;
  }
  kept->is_kept = false;
  pthread_cond_broadcast(&let_go);
}

/* Adds to a list that ends in null. */
static void append(const void ***list, const void *item) {
  size_t count = 0;
  while (*list && (*list)[count]) count++;
  const void **longer = __acc_new((count + 2) * sizeof *longer);
  if (count > 0) memcpy(longer, *list, count * sizeof *longer);
  longer[count] = item;
  free(*list);
  *list = longer;
}

bool __acc_is_entered(void) { return depth > 0 || __acc_in_kernel(); }
Site __acc_site(void) { return site; }
void __acc_set_site(Site now) { site = now; }

void __acc_register_module(const Ident *ident, int64_t built_for, int64_t type, const char *code) {
  ENTER(ident);
  if (is_settled && (target != built_for || target_type != type)) {
    __acc_fail("this file was built for %s as %s, and another for %s as %s", targets[built_for].name, type_names[type],
               targets[target].name, type_names[target_type]);
  }
  target = built_for;
  target_type = type;
  is_settled = true;
  if (code) append(&device_code, code);
}

void __acc_register_linked_code(const LinkedCode *code) {
  ENTER(NULL);
  append(&linked_code, code);
}

void __acc_prefer_target(int64_t preferred, int64_t type) {
  ENTER(NULL);
  if (is_settled) return;
  target = preferred;
  target_type = type;
}

bool __acc_is_unified(void) { return target == TARGET_EMULATOR && targets[target].driver == &__acc_unified_driver; }

void __acc_unify_memory(void) {
  ENTER(NULL);
  if (targets[TARGET_EMULATOR].driver == &__acc_unified_driver) return;
  if (target == TARGET_EMULATOR && devices[0].driver) __acc_fail("this code was built for unified memory, but the device is already in use without it");
  targets[TARGET_EMULATOR].driver = &__acc_unified_driver;
  __acc_check_unified_globals();
}

const char *const *__acc_device_code(void) { return (const char *const *)device_code; }
const LinkedCode *const *__acc_linked_code(void) { return (const LinkedCode *const *)linked_code; }

static acc_device_t default_type(void) {
  const char *setting = getenv("ACC_DEVICE_TYPE");
  is_settled = true;
  if (!setting || !*setting || !strcasecmp(setting, "default")) return target_type;
  if (!strcasecmp(setting, "host")) return acc_device_host;
  bool means_target = !strcasecmp(setting, type_names[target_type]) || !strcasecmp(setting, targets[target].name);
  if (means_target || (!strcasecmp(setting, "not_host") && target != TARGET_HOST)) return target_type;
  __acc_fail("ACC_DEVICE_TYPE is '%s', but this program was built for %s", setting, targets[target].name);
}

static int default_number(void) {
  const char *setting = getenv("ACC_DEVICE_NUM");
  if (!setting || !*setting) return 0;
  char *end;
  long number = strtol(setting, &end, 10);
  if (*end || number < 0 || number >= MOST_DEVICES) __acc_fail("ACC_DEVICE_NUM is '%s', which is no device", setting);
  return number;
}

static acc_device_t current_type(void) {
  if (chosen_type == acc_device_none) chosen_type = default_type();
  return chosen_type;
}

static int current_number(void) {
  if (chosen_number == CURRENT) chosen_number = default_number();
  return chosen_number;
}

/* The host, the target's type, or none if the program has no such device. */
static acc_device_t resolve(acc_device_t type) {
  if (type == acc_device_current) return current_type();
  if (type == acc_device_default) return default_type();
  if (type == acc_device_not_host && target != TARGET_HOST) return target_type;
  return type == acc_device_host || type == target_type ? type : acc_device_none;
}

static const Driver *driver_of(acc_device_t type) {
  if (type == acc_device_host) return host.driver;
  return target == TARGET_EMULATOR && __acc_is_sanitizing ? __acc_sanitizer_driver() : targets[target].driver;
}

static Device *find(acc_device_t asked, int number) {
  acc_device_t type = resolve(asked);
  if (type == acc_device_none) {
    __acc_error_code = acc_error_device_type_unavailable;
    __acc_fail("this program was built for %s, and has no device of type %s", targets[target].name,
               (unsigned)asked < TYPE_COUNT ? type_names[asked] : "unknown");
  }
  if (type == acc_device_host) return &host;
  if (number < 0) number = current_number();
  Device *device = &devices[number < MOST_DEVICES ? number : 0];
  if (number >= MOST_DEVICES || !device->driver) {
    int count = driver_of(type)->count();
    if (count == 0) driver_of(type)->use(0); /* Fails, and says why there is none. */
    if (number >= count || number >= MOST_DEVICES) FAIL_AS(device_unavailable, __acc_fail("there is no device %d; the last is %d", number, count - 1));
    *device = (Device){.driver = driver_of(type), .type = type, .number = number};
  }
  return device;
}

static Device *start(Device *device) {
  while (device->is_kept) pthread_cond_wait(&let_go, &lock);
  used = device;
  if (device->started && !shares_memory(device)) __acc_install_chunks(device);
  if (device->started) return device->driver->use(device->number), device;
  __acc_load_tools();
  /* A tool may have used the device meanwhile. */
  if (device->started) return start(device);
  Event event = {acc_ev_device_init_start, .implicit = !site.routine || !strstr(site.routine, "acc_init")};
  notify(device, &event);
  device->driver->use(device->number);
  device->started = true;
  if (!shares_memory(device)) __acc_install_globals(device), __acc_install_chunks(device);
  notify_end(device, &event);
  return device;
}

Device *__acc_numbered(int number) { return start(find(acc_device_current, number)); }
Device *__acc_current(void) { return __acc_numbered(CURRENT); }

Device *__acc_default_device(void) { return start(find(acc_device_default, CURRENT)); }

bool __acc_has_own_memory(void) {
  static _Atomic bool has;
  return has || (targets[target].driver->allocate && (has = default_type() != acc_device_host));
}

Device *__acc_next_started(const Device *after) {
  for (int number = after ? after->number + 1 : 0; number < MOST_DEVICES; number++) {
    if (devices[number].started && !shares_memory(&devices[number])) return start(&devices[number]);
  }
  return NULL;
}

int64_t __acc_offloading(void) {
  ENTER(NULL);
  return !__acc_in_kernel() && current_type() != acc_device_host;
}

void __acc_no_host_version(const Ident *ident) {
  ENTER(ident);
  __acc_fail("this construct calls a 'nohost' routine, so it cannot run on the host");
}

/* A directive that names a type of device that the program does not have is for another build, and does nothing. */
void __acc_init(const Ident *ident, int64_t type, int64_t number) {
  ENTER(ident);
  if (resolve(type) != acc_device_none) start(find(type, number));
}

void __acc_shutdown(const Ident *ident, int64_t type, int64_t number) {
  ENTER(ident);
  if (resolve(type) == acc_device_none) return;
  int count = driver_of(resolve(type))->count();
  for (int each = number < 0 ? 0 : number; each < (number < 0 ? count : number + 1); each++) {
    Device *device = find(type, each);
    if (!device->started || shares_memory(device)) continue;
    Event event = {acc_ev_device_shutdown_start};
    notify(device, &event);
    __acc_drain(start(device));
    __acc_clear_table(device);
    device->started = false;
    device->chunk_count = 0;
    if (device->driver->stop) __acc_forget_queues(device), device->driver->stop();
    notify_end(device, &event);
  }
}

/* A CUDA library then uses the same device. Choosing a type alone does not start one, since its number may follow. */
static void choose(acc_device_t type, int number, bool starts) {
  Device *device = find(type, number < 0 ? default_number() : number);
  chosen_type = device->type;
  if (device != &host) chosen_number = device->number;
  if (starts) start(device);
}

void __acc_set_device(const Ident *ident, int64_t type, int64_t number) {
  ENTER(ident);
  if (resolve(type) != acc_device_none) choose(type, number == CURRENT && type != acc_device_current ? current_number() : number, number != CURRENT);
}

int acc_get_num_devices(acc_device_t type) {
  ENTER(NULL);
  return resolve(type) == acc_device_none ? 0 : driver_of(resolve(type))->count();
}

void acc_set_device_type(acc_device_t type) {
  ENTER(NULL);
  choose(type, current_number(), false);
}

acc_device_t acc_get_device_type(void) {
  ENTER(NULL);
  return current_type();
}

void acc_set_device_num(int number, acc_device_t type) {
  ENTER(NULL);
  choose(type == acc_device_none ? acc_device_current : type, number, true);
}

int acc_get_device_num(acc_device_t type) {
  ENTER(NULL);
  return resolve(type) == acc_device_host ? 0 : resolve(type) == acc_device_none ? -1 : current_number();
}

static bool exists(int number, acc_device_t type) { return number >= 0 && number < acc_get_num_devices(type); }

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property) {
  ENTER(NULL);
  if (type == acc_device_current) number = acc_get_device_num(type);
  return exists(number, type) ? driver_of(resolve(type))->property(number, property) : 0;
}

const char *acc_get_property_string(int number, acc_device_t type, acc_device_property_t property) {
  ENTER(NULL);
  if (type == acc_device_current) number = acc_get_device_num(type);
  return exists(number, type) ? driver_of(resolve(type))->describe(number, property) : NULL;
}

void acc_init_device(int number, acc_device_t type) {
  ENTER(NULL);
  choose(type, number, true);
}

void acc_init(acc_device_t type) {
  ENTER(NULL);
  acc_init_device(current_number(), type);
}

void acc_shutdown_device(int number, acc_device_t type) {
  ENTER(NULL);
  __acc_shutdown(NULL, type, number);
}

void acc_shutdown(acc_device_t type) {
  ENTER(NULL);
  __acc_shutdown(NULL, type, CURRENT);
}

/* Device code calls this too, so it takes no lock. The cores of `multicore` are the host's. */
int acc_on_device(acc_device_t type) {
  bool elsewhere = __acc_in_kernel() && target != TARGET_MULTICORE;
  if (type == acc_device_host) return !elsewhere;
  if (type == acc_device_not_host) return elsewhere;
  if (type == acc_device_default || type == acc_device_current) return __acc_in_kernel() || target == TARGET_HOST;
  return __acc_in_kernel() && type == target_type;
}
