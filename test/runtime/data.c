/* The present table against a plain model, then sections, attachment, descriptors and queues. */
#include <stdbool.h>
#include <string.h>

#include "support.h"

enum { BLOCKS = 64, LENGTH = 8, STEPS = 20000 };

static int device_int(const int *host) {
  int value;
  acc_memcpy_from_device(&value, acc_deviceptr((void *)host), sizeof value);
  return value;
}

static void *device_pointer(void *host) {
  void *value;
  acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
  return value;
}

/* Adjacent blocks, so that a look-up that is off by a byte finds the wrong one. */
static void random_actions(void) {
  static int host[BLOCKS][LENGTH];
  static struct {
    int structured, dynamic, host, device;
  } model[BLOCKS];
  const size_t size = sizeof *host;
  srand(1);
  for (int step = 1; step <= STEPS; step++) {
    int which = rand() % BLOCKS, *data = host[which];
    __typeof__(*model) *m = &model[which];
    int before = m->structured + m->dynamic, copies_out = 0;
    switch (rand() % 9) {
    case 0: acc_copyin(data, size), m->dynamic++; break;
    case 1: ENTER_DATA(MAP_TO | MAP_HOLD, data, data, size, NULL), m->structured++; break;
    case 2: acc_copyout(data, size), copies_out = m->dynamic > 0, m->dynamic -= m->dynamic > 0; break;
    case 3: acc_delete_finalize(data, size), m->dynamic = 0; break;
    case 4:
    case 5:
      if (m->structured > 0) EXIT_DATA(MAP_FROM | MAP_HOLD, data, data, size, NULL), m->structured--, copies_out = 1;
      break;
    case 6: data[LENGTH - 1] = m->host = step; break;
    case 7:
      UPDATE(MAP_TO | MAP_IF_PRESENT, data, data + LENGTH - 1, sizeof *data, NULL);
      m->device = m->host;
      break;
    case 8:
      if (before) acc_update_self(data, size), m->host = m->device;
    }
    int after = m->structured + m->dynamic;
    if (!before) m->device = m->host;
    if (copies_out && !after) m->host = m->device;
    CHECK(acc_is_present(data, size) == (after > 0) && data[LENGTH - 1] == m->host);
    CHECK(!acc_is_present(data + 1, size));
    CHECK(after ? device_int(data + LENGTH - 1) == m->device : !acc_deviceptr(data + LENGTH - 1));
    CHECK(!after || acc_hostptr(acc_deviceptr(data + 3)) == data + 3);
  }
  acc_shutdown(acc_device_not_host);
}

static Section *section_of(void *origin, Dimension inner, Dimension outer) {
  Section *section = malloc(sizeof *section + 2 * sizeof inner);
  *section = (Section){origin, 2, sizeof(int)};
  section->dimensions[0] = inner, section->dimensions[1] = outer;
  return section;
}

static void sections(void) {
  int grid[4][5] = {0}, *rows[3];
  Section *block = section_of(grid, (Dimension){1, 2, sizeof(int)}, (Dimension){1, 2, sizeof *grid});
  int(*copy)[5] = ENTER_DATA(MAP_TO, grid, grid, 0, block);
  CHECK(acc_is_present(&grid[2][2], sizeof(int)) && !acc_is_present(&grid[2][3], sizeof(int)));
  for (int *at = &copy[1][1]; at <= &copy[2][2]; at++) acc_memcpy_to_device(at, &(int){7}, sizeof *at);
  EXIT_DATA(MAP_FROM, grid, grid, 0, block);
  CHECK(grid[1][1] == 7 && grid[2][2] == 7 && grid[1][3] == 0 && grid[2][0] == 0);

  for (int i = 0; i < 3; i++) rows[i] = grid[2 - i];
  Section *jagged = section_of(rows, (Dimension){1, 2, sizeof(int), 1}, (Dimension){0, 3, sizeof *rows});
  ENTER_DATA(MAP_TO, rows, rows, 0, jagged);
  CHECK((int *)device_pointer(&rows[1]) + 1 == acc_deviceptr(&grid[1][1]) && device_int(&grid[1][2]) == 7);
  EXIT_DATA(MAP_FROM, rows, rows, 0, jagged);
  CHECK(rows[1] == grid[1] && !acc_is_present(rows, sizeof rows));
  free(block), free(jagged);
}

static void attachments(void) {
  int values[4] = {0};
  struct {
    int before, *pointer, after;
  } holder = {1, values, 2};
  acc_copyin(&holder, sizeof holder), acc_copyin(values, sizeof values);
  acc_attach((void **)&holder.pointer), acc_attach((void **)&holder.pointer);
  holder.after = 3;
  acc_update_device(&holder, sizeof holder), acc_update_self(&holder, sizeof holder);
  acc_detach((void **)&holder.pointer);
  CHECK(device_pointer(&holder.pointer) == acc_deviceptr(values) && holder.pointer == values && device_int(&holder.after) == 3);
  acc_detach((void **)&holder.pointer);
  CHECK(device_pointer(&holder.pointer) == values);
  acc_attach((void **)&holder.pointer);
  acc_copyout(&holder, sizeof holder), acc_delete(values, sizeof values);
  CHECK(holder.pointer == values);
}

/* Every other element, backwards. */
static void descriptors(void) {
  int values[6] = {0, 1, 2, 3, 4, 5};
  Descriptor *odd = calloc(1, sizeof *odd + sizeof *odd->dimensions);
  *odd = (Descriptor){.base = (char *)&values[5], .element_size = sizeof(int), .rank = 1};
  odd->dimensions[0].extent = 3, odd->dimensions[0].stride = -2 * (int)sizeof(int);
  ENTER_DATA(MAP_TO | MAP_DESCRIPTOR, odd, odd, 0, NULL);
  CHECK(device_int(&values[1]) == 1 && !acc_is_present(values, sizeof(int)));
  memset(values, 0, sizeof values);
  EXIT_DATA(MAP_FROM | MAP_DESCRIPTOR, odd, odd, 0, NULL);
  CHECK(values[5] == 5 && values[4] == 0 && values[1] == 1);
  free(odd);
}

/* Sections of one cube come and go in any order. An element is present while a section with a count of its own holds it. */
static void random_sections(void) {
  enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE, SLOTS = 8 };
  static int host[CELLS], on_device[CELLS];
  static struct {
    Section *section;
    bool holds[CELLS];
  } slots[SLOTS];
  for (int step = 1; step <= STEPS / 10; step++) {
    __typeof__(*slots) *slot = &slots[step > STEPS / 10 - SLOTS ? step % SLOTS : rand() % SLOTS];
    bool others[CELLS] = {0}, meets = false;
    for (int i = 0; i < SLOTS * CELLS; i++) others[i % CELLS] |= &slots[i / CELLS] != slot && slots[i / CELLS].holds[i % CELLS];
    if (slot->section) {
      memset(host, 0, sizeof host);
      EXIT_DATA(MAP_FROM, host, host, 0, slot->section);
      for (int at = 0; at < CELLS; at++) CHECK(host[at] == (slot->holds[at] ? on_device[at] : 0));
      free(slot->section);
      memset(slot, 0, sizeof *slot);
    } else if (step <= STEPS / 10 - SLOTS) {
      Section *section = calloc(1, sizeof *section + 3 * sizeof(Dimension));
      int first = 0, cells = 1;
      for (int d = 0, unit = 1; d < 3; d++, unit *= SIDE) {
        int by = 1 + rand() % 3, start = rand() % SIDE, count = 1 + rand() % ((SIDE - 1 - start) / by + 1), backwards = rand() % 2;
        first += unit * (backwards ? start + (count - 1) * by : start), cells *= count;
        section->dimensions[d] = (Dimension){0, count, (backwards ? -by : by) * unit * (int)sizeof(int)};
      }
      *section = (Section){(char *)&host[first], 3, sizeof(int)};
      for (int cell = 0; cell < cells; cell++) {
        int at = first;
        for (int d = 0, rest = cell; d < 3; rest /= section->dimensions[d++].extent) {
          at += rest % section->dimensions[d].extent * section->dimensions[d].stride / (int)sizeof(int);
        }
        slot->holds[at] = true, meets |= others[at];
      }
      if (meets) free(section), memset(slot, 0, sizeof *slot);
      for (int at = 0; at < CELLS; at++) host[at] = step * CELLS + at, on_device[at] = slot->holds[at] ? host[at] : on_device[at];
      if (!meets) ENTER_DATA(MAP_TO, host, host, 0, slot->section = section);
    }
    for (int at = 0; at < CELLS; at++) CHECK(acc_is_present(&host[at], sizeof(int)) == (others[at] || slot->holds[at]));
  }
}

static void double_it(void *arguments) { **(int **)arguments *= 2; }

static void queues(void) {
  int value = 1, lent = 4, *memory = acc_malloc(sizeof lent), *copy = acc_copyin(&value, sizeof value);
  __acc_launch(&here, double_it, &copy, sizeof copy, 1, 1, 1, 1, 1, 1, NULL);
  acc_wait_async(1, 2);
  acc_copyout_async(&value, sizeof value, 2);
  acc_wait(3);
  CHECK(value == 1);
  CHECK(acc_wait_any(2, (int[]){acc_async_sync, 2}) == 1 && value == 2 && acc_async_test_all());

  acc_map_data(&lent, memory, sizeof lent);
  acc_update_device(&lent, sizeof lent);
  __acc_launch(&here, double_it, &memory, sizeof memory, 1, 1, 1, 1, 1, acc_async_noval, NULL);
  acc_wait_all();
  CHECK(device_int(&lent) == 8);
  acc_unmap_data(&lent), acc_free(memory);
}

int main(void) {
  __acc_register_module(&here, TARGET_EMULATOR, acc_device_nvidia, NULL);
  void (*const parts[])(void) = {random_actions, sections, attachments, descriptors, random_sections, queues};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    parts[i]();
    CHECK(device_bytes_in_use() == 0);
  }
  puts("PASS");
}
