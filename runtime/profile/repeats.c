/* Finds the transfers that move nothing new, by hashes of the host's bytes. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "../table.h"
#include "profile.h"

/* What some host memory held when it was last transferred. */
typedef struct {
  Range host;
  uint64_t hash;
} Moved;

static void *moved;

static uint64_t hash_bytes(const char *bytes, size_t size) {
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 29;
  }
  return hash;
}

uint64_t __acc_hash_of(const Event *event) { return hash_bytes(event->host, event->bytes); }

/* Notes what the memory holds now, and says whether it held the same at its last transfer. */
static bool remember(const Event *event, uint64_t hash) {
  Range host = {(char *)event->host, event->bytes};
  Moved *last;
  while ((last = __acc_find_range(&moved, host.begin, host.size)) && (last->host.begin != host.begin || last->host.size != host.size)) {
    tdelete(last, &moved, __acc_compare_ranges);
    free(last);
  }
  bool is_same = last && last->hash == hash;
  if (!last) {
    last = __acc_new(sizeof *last);
    last->host = host;
    tsearch(last, &moved, __acc_compare_ranges);
  }
  last->hash = hash;
  return is_same;
}

/* An `update` of unchanged data may be meant to undo a kernel's work, so the device's copy is looked at. */
bool __acc_is_repeated_upload(const Event *event, bool is_update) {
  uint64_t hash = __acc_hash_of(event);
  if (!remember(event, hash)) return false;
  if (!is_update) return true;
  if (event->queue) return false;
  char *copy = __acc_new(event->bytes);
  __acc_event_device->driver->copy(copy, event->device, event->bytes, TO_HOST, NULL);
  bool is_same = hash_bytes(copy, event->bytes) == hash;
  free(copy);
  return is_same;
}

bool __acc_is_repeated_download(const Event *event, uint64_t hash_before) {
  uint64_t hash = __acc_hash_of(event);
  remember(event, hash);
  return hash == hash_before;
}
