// Device code can compare and name the fundamental types, whose descriptors the C++ runtime has on the host.
#include <typeinfo>
#include "../c/expect.h"

template <class T> static int kind_of() {
  int kind = 0;
#pragma acc serial copy(kind)
  kind = typeid(T) == typeid(double) ? 1 : typeid(T).name()[0];
  return kind;
}

int main() {
  EXPECT(kind_of<double>() == 1 && kind_of<int>() == 'i' && kind_of<float *>() == 'P');
  try {
    throw 1;
  } catch (int caught) {
    EXPECT(caught == 1);
  }
  return verdict();
}
