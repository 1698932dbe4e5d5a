// The standard containers, algorithms and owning pointers.
#include <algorithm>
#include <array>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>
#include "../c/expect.h"

using Ints = std::vector<int>;

// Counts the live objects, and notices one that was copied as bytes.
struct Tracked {
  static inline int live = 0;
  Tracked *self = this;
  int value;
  Tracked(int v = 0) : value(v) { live++; }
  Tracked(const Tracked &other) : value(other.value) { live++; }
  Tracked &operator=(const Tracked &other) { value = other.value; return *this; }
  virtual ~Tracked() { live -= self == this ? 1 : 1000; }
};
struct Derived : Tracked { using Tracked::Tracked; };

static void vectors() {
  Ints v(3, 7), empty;
  v.push_back(1);
  v.insert(v.begin() + 1, {4, 5});
  v.insert(v.begin(), v.back());
  v.insert(v.end() - 1, 2, 9);
  v.erase(v.begin() + 4, v.begin() + 6);
  EXPECT(v == Ints{1, 7, 4, 5, 9, 9, 1} && v.at(2) == 4 && empty < v && empty.empty());
  EXPECT(Ints(v.rbegin(), v.rend())[1] == 9 && Ints(2, 3).size() == 2 && Ints(4)[3] == 0);
  const int *storage = v.data();
  v = Ints{2, 3}.size() ? std::as_const(v) : empty;
  v.assign(2, 8);
  EXPECT(v.data() == storage && v.size() == 2);
  empty = std::move(v);
  EXPECT(empty.data() == storage && v.empty());

  std::vector<std::vector<double>> grid(3, std::vector<double>(2, 0.5));
  grid.resize(4);
  grid[3].emplace_back(2);
  std::vector<bool> flags(5, true);
  flags[2] = false;
  EXPECT(grid[2][1] + grid.back().front() == 2.5 && std::count(flags.begin(), flags.end(), true) == 4);
  struct alignas(64) Line { char byte; };
  EXPECT((size_t)std::vector<Line>(3).data() % 64 == 0);
  {
    std::vector<Tracked> objects(2);
    for (int i = 0; i < 20; i++) objects.push_back(objects[i].value + 1), objects.push_back(objects[0]);
    objects.erase(objects.begin());
    objects.shrink_to_fit();
    auto copy = objects;
    copy.resize(5);
    EXPECT(Tracked::live == 46 && copy[1].value == 1);
  }
  EXPECT(Tracked::live == 0);

  std::array<int, 3> a{{3, 1, 2}}, b = {};
  b.fill(2);
  auto [x, y, z] = a;
  EXPECT(b < a && x + y * z == 5 && std::get<1>(a) == 1 && a.back() == 2 && sizeof a == 12 && std::size(a) == 3);
}

static void algorithms() {
  unsigned state = 1;
  for (int n : {0, 1, 2, 17, 100, 3000}) {
    for (int range : {3, 100000}) {
      Ints v(n);
      std::generate(v.begin(), v.end(), [&] { return (state = state * 1664525 + 1013904223) / 256 % range; });
      Ints quick = v, heap = v, selected = v, order(n);
      std::sort(quick.begin(), quick.end());
      std::partial_sort(heap.begin(), heap.end(), heap.end());
      std::nth_element(selected.begin(), selected.begin() + n / 3, selected.end());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return v[i] < v[j]; });
      EXPECT(quick == heap && std::is_sorted(quick.begin(), quick.end()) && (!n || selected[n / 3] == quick[n / 3]));
      EXPECT(std::is_sorted(order.begin(), order.end(), [&](int i, int j) { return std::tie(v[i], i) < std::tie(v[j], j); }));
      std::set<int> distinct(v.begin(), v.end());
      quick.erase(std::unique(quick.begin(), quick.end()), quick.end());
      EXPECT(std::equal(distinct.begin(), distinct.end(), quick.begin(), quick.end()));
      for (int each : v) distinct.erase(each);
      EXPECT(distinct.empty());
    }
  }
  Ints v{5, 3, 8, 3, 8, 1}, out;
  auto [least, greatest] = std::minmax_element(v.begin(), v.end());
  EXPECT(*least == 1 && greatest == &v[4] - v.data() + v.begin() && std::max_element(v.begin(), v.end()) - v.begin() == 2);
  EXPECT(std::accumulate(v.begin(), v.end(), 0.5) == 28.5 && std::inner_product(v.begin(), v.end(), v.begin(), 0) == 172);
  EXPECT(std::reduce(v.begin(), v.end(), 1, std::multiplies<>()) == 2880 && std::max({1, 9, 4}) == 9 && std::clamp(7, 0, 5) == 5);
  std::copy_if(v.begin(), v.end(), std::back_inserter(out), [](auto i) { return i % 2; });
  std::exclusive_scan(out.begin(), out.end(), out.begin(), 0);
  EXPECT(out == Ints{0, 5, 8, 11});
  std::adjacent_difference(out.begin(), out.end(), out.begin());
  std::transform(out.begin(), out.end(), v.begin(), out.begin(), std::plus<int>());
  std::partial_sum(out.begin(), out.end(), out.begin());
  EXPECT(out == Ints{5, 13, 24, 30} && *std::lower_bound(out.begin(), out.end(), 14) == 24);
  v.erase(std::remove(v.begin(), v.end(), 8), v.end());
  std::sort(v.rbegin(), v.rend(), std::greater<int>());
  std::set_intersection(v.begin(), v.end(), out.begin(), out.begin() + 2, out.begin() + 3);
  int permutations = 1;
  while (std::next_permutation(v.begin(), v.end())) permutations++;
  std::rotate(v.begin(), v.begin() + 1, v.end());
  EXPECT(permutations == 12 && v == Ints{3, 3, 5, 1} && out[3] == 5 && std::gcd(12, -18) == 6 && std::lcm(4, 6) == 12);
}

static void tables() {
  std::map<std::string, Ints> index{{"b", {1}}, {"a", {}}};
  index["c"].push_back(3);
  EXPECT(!index.insert({"b", {9}}).second && index.at("b")[0] == 1 && index.count("d") == 0);
  auto copy = index;
  index.erase(index.find("a"));
  std::string keys;
  for (const auto &[key, values] : copy) keys += key + std::to_string(values.size());
  EXPECT(keys == "a0b1c1" && index.size() == 2 && index.rbegin()->first == "c" && index.upper_bound("b")->first == "c");

  int whole;
  double part;
  std::tie(whole, std::ignore, part) = std::make_tuple(1, 'x', 2.5);
  auto pair = std::make_pair(whole, std::string("one"));
  EXPECT(std::apply([](int a, double b) { return a + b; }, std::tuple<int, double>(whole, part)) == 3.5);
  EXPECT(pair.second == "one" && pair < decltype(pair)(1, "two") && std::exchange(whole, 4) == 1 && whole == 4);
}

static int twice(int x) { return 2 * x; }

static void owners() {
  {
    std::vector<std::unique_ptr<Tracked>> all;
    all.push_back(std::make_unique<Derived>(4));
    all.emplace_back(new Tracked(5));
    auto numbers = std::make_unique<double[]>(8);
    std::shared_ptr<Tracked> shared = std::move(all[0]), other = shared;
    std::weak_ptr<Tracked> weak = shared;
    EXPECT(!all[0] && all[1] != nullptr && numbers[7] == 0 && shared.use_count() == 2 && weak.lock()->value == 4);
    EXPECT(std::dynamic_pointer_cast<Derived>(shared) == other);
    shared.reset();
    other = std::make_shared<Derived>(6);
    EXPECT(weak.expired() && Tracked::live == 2);

    std::function<int(int)> f = twice, g;
    EXPECT(f(4) == 8 && !g);
    g = [held = Tracked(3), f](int x) { return f(x) + held.value; };
    f = g;
    EXPECT(f(1) == 5 && Tracked::live == 4);
  }
  EXPECT(Tracked::live == 0);
}

// Making one from another throws after a while, and a move spoils the original.
struct Risky {
  static inline int left = 100;
  int value;
  Risky(int v) : value(v) {}
  Risky(const Risky &other) : value(other.value) {
    if (left-- == 0) throw 0;
  }
  Risky(Risky &&other) : Risky(other) { other.value = -1; }
};

template <class T> bool grows() {
  std::vector<T> all(1);
  all.resize(9);
  return all.size() == 9;
}

void growth() {
  std::vector<Risky> all;
  all.reserve(2);
  all.emplace_back(1);
  all.emplace_back(2);
  Risky::left = 1;
  try {
    all.emplace_back(3);
  } catch (int) {
  }
  EXPECT(all.size() == 2 && all[0].value == 1 && all[1].value == 2);

  // These seem to have a copy constructor, which would not compile.
  using Owner = std::unique_ptr<int>;
  using Owners = std::vector<Owner>;
  struct Holder {
    Owners owners;
    std::string name;
    std::function<void()> action;
    std::set<int> keys;
    std::shared_ptr<int> shared;
  };
  EXPECT(grows<Holder>() && (grows<std::map<int, Owner>>()) && (grows<std::pair<int, Owners>>()));
  EXPECT((grows<std::tuple<int, Owners>>()) && (grows<std::array<Owners, 2>>()));
  EXPECT(grows<std::optional<Owner>>() && (grows<std::variant<int, Owner>>()));
  EXPECT(grows<std::list<Owner>>() && (grows<std::unordered_map<int, Owner>>()));
}

int main() {
  vectors();
  algorithms();
  tables();
  owners();
  growth();
  return verdict();
}
