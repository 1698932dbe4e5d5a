// Sections of containers, and the library's checked accessors in device code.
#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
#include "../c/expect.h"

// Nothing that only the exception needs has a device version.
int checked(int i) {
  if (i < 0) throw std::invalid_argument("negative: " + std::to_string(i));
  return i;
}

int main() {
  const int n = 64;
  std::vector<double> sums(n, 1), terms(n, 2);
  std::array<int, n> indices{};
#pragma acc parallel loop copy(sums[0:n], indices[0:n]) copyin(terms.data()[0:terms.size()])
  for (int i = 0; i < n; i++) {
    std::variant<int, double> either = i;
    if (i % 2) either = 0.5;
    sums.at(i) += terms.at(i) + std::visit([](auto value) { return double(value); }, either);
    indices.at(i) = std::optional<int>(checked(i)).value();
    if (indices[i] != i) throw i;
  }
  EXPECT(sums[1] == 3.5 && sums[2] == 5 && indices[n - 1] == n - 1);
  return verdict();
}
