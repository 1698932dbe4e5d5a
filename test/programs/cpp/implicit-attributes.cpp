// What references, captures and lambdas get in a compute construct that has no clause for them.
// devices: host multicore emulator
#include <algorithm>

#include "../c/expect.h"

static void in_data(int &count, int *&cells) {
#pragma acc data copy(count, cells[0:4])
  {
#pragma acc serial
    count += 2;
#pragma acc parallel loop
    for (int i = 0; i < 4; i++) cells[i] = count;
  }
}

static void declared(int &count) {
#pragma acc declare copy(count)
#pragma acc serial
  count *= 3;
}

static void captured() {
  int count = 1;
  [&] {
#pragma acc data copy(count)
    {
#pragma acc serial
      count++;
    }
#pragma acc serial
    count = 0;
  }();
  EXPECT(count == 2);
}

static void lambda_by_default(int *cells) {
  int scale = 1;
  auto fill = [&](int i) { cells[i] = scale * i; };
  auto twice = [](int i) { return 2 * i; };
#pragma acc data copy(cells[0:4])
#pragma acc parallel loop default(present)
  for (int i = 0; i < 4; i++) fill(i), cells[i] += twice(i);
  EXPECT(cells[3] == 9);
}

static void greatest_of_a_list() {
  int most = 0;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) most = std::max({most, i, 50 - i});
  EXPECT(most == 99);
}

int main() {
  int count = 1, room[4] = {}, *cells = room;
  in_data(count, cells);
  EXPECT(count == 3 && room[3] == 3);
  declared(count);
  EXPECT(count == 9);
  captured();
  lambda_by_default(cells);
  greatest_of_a_list();
  return verdict();
}
