// Lists, queues, and the hashed and repeating containers. Random operations are compared with a vector's.
#include <algorithm>
#include <bitset>
#include <deque>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <vector>
#include "../c/expect.h"

// Other libraries' iterators are classes, which bring their namespace with them.
static int largest(std::vector<int> all) { return *--all.end() = *max_element(all.begin(), all.end()); }

using namespace std;

static unsigned draw(unsigned limit) {
  static unsigned state = 1;
  return (state = state * 1664525 + 1013904223) / 65536 % limit;
}
template <class A, class B> static bool same(const A &a, const B &b) { return equal(a.begin(), a.end(), b.begin(), b.end()); }
#define HOLDS(all, ...) EXPECT(same(all, vector<int>{__VA_ARGS__}))

template <class C> static void sequence() {
  C ours;
  vector<string> model;
  for (int round = 0; round < 3000; round++) {
    string item = to_string(round);
    unsigned at = draw(model.size() + 1), action = draw(round < 2000 ? 6 : 9);
    if (action < 2) ours.push_back(item), model.push_back(item);
    else if (action == 2) ours.push_front(item), model.insert(model.begin(), item);
    else if (action == 3) ours.insert(next(ours.begin(), at), 2, item), model.insert(model.begin() + at, 2, item);
    else if (at == model.size()) continue;
    else if (action == 4) ours.erase(next(ours.begin(), at)), model.erase(model.begin() + at);
    else ours.pop_front(), model.erase(model.begin());
  }
  C copy = ours, moved = std::move(ours);
  EXPECT(same(copy, model) && copy == moved && *copy.rbegin() == model.back() && C(3, "x").back() == "x");
}

template <class C> static void bag(bool repeats) {
  C ours;
  int counts[200] = {}, total = 0;
  for (int round = 0; round < 5000; round++) {
    int key = draw(200), action = draw(4), before = counts[key];
    if (action < 2) ours.insert(key), counts[key] = repeats ? before + 1 : 1;
    else if (action == 2) EXPECT(ours.erase(key) == size_t(exchange(counts[key], 0)));
    else if (before) ours.erase(ours.find(key)), counts[key]--;
    total += counts[key] - before;
    EXPECT(ours.count(key) == size_t(counts[key]) && ours.size() == size_t(total));
  }
  C copy = ours;
  EXPECT(copy == ours && (copy.insert(999), copy != ours));
}

struct Cell { int x, y; bool operator==(const Cell &other) const { return x == other.x && y == other.y; } };
template <> struct std::hash<Cell> { size_t operator()(const Cell &cell) const { return cell.x * 31 + cell.y; } };
struct Pinned { int value = 7; Pinned() {} Pinned(const Pinned &) = delete; };

static void tables() {
  unordered_map<string, int> ages{{"a", 1}, {"b", 2}};
  int *kept = &ages["a"];
  for (int i = 0; i < 100; i++) ages[to_string(i)] += i;
  EXPECT(kept == &ages.at("a") && ages.size() == 102 && !ages.insert_or_assign("b", 5).second && ages["b"] == 5);
  unordered_map<Cell, unique_ptr<int>> grid;
  grid[{1, 2}] = make_unique<int>(3);
  EXPECT(*grid.find({1, 2})->second == 3 && grid.find({2, 1}) == grid.end() && map<int, Pinned>()[4].value == 7);
  multimap<int, int> pairs{{2, 1}, {1, 2}, {2, 3}, {2, 4}};
  vector<int> seen;
  for (auto [i, last] = pairs.equal_range(2); i != last; ++i) seen.push_back(i->second);
  HOLDS(seen, 1, 3, 4);
  auto backwards = [](int a, int b) { return a > b; };
  set<int, decltype(backwards)> falling(backwards);
  copy(seen.begin(), seen.end(), inserter(falling, falling.end()));
  HOLDS(falling, 4, 3, 1);
}

static void others() {
  list<int> a{5, 1, 1, 4}, b{2, 9};
  a.sort(), a.unique(), a.merge(b), a.remove(4), a.reverse();
  HOLDS(a, 9, 5, 2, 1);
  deque<int> d{3, 1, 2};
  int *first = &d[0];
  for (int i = 0; i < 500; i++) d.push_front(0), d.push_back(0);
  EXPECT(first == &d[500] && (sort(d.begin(), d.end()), d.back() == 3));
  queue<int> line;
  stack<int> pile;
  priority_queue<int, vector<int>, greater<int>> heap;
  for (int x : {2, 1, 3}) line.push(x), pile.push(x), heap.push(x);
  line.pop(), pile.pop(), heap.pop();
  EXPECT(line.front() == 1 && pile.top() == 1 && heap.top() == 2);
  bitset<70> bits(5);
  bits[69] = true;
  EXPECT(bits.count() == 3 && (bits >> 68).to_ulong() == 2 && (~bits).count() == 67 && bitset<4>("0110").flip().to_string() == "1001");
  valarray<double> v{1, 4, 9}, w = 2.0 * sqrt(v) + v;
  w /= 2.0;
  EXPECT(w.sum() == 13 && w.max() == 7.5 && v.cshift(-1)[0] == 9 && (v > w)[2] && *begin(v) == 1);
  vector<int> mixed{1, 2, 3, 4, 5, 6}, part{4, 6};
  stable_partition(mixed.begin(), mixed.end(), [](int x) { return x % 2 == 0; });
  HOLDS(mixed, 2, 4, 6, 1, 3, 5);
  EXPECT(search(mixed.begin(), mixed.end(), part.begin(), part.end()) == mixed.begin() + 1 && minmax({3, 1, 2}).second == 3);
}

int main() {
  sequence<list<string>>(), sequence<deque<string>>();
  bag<set<int>>(false), bag<multiset<int>>(true), bag<unordered_set<int>>(false), bag<unordered_multiset<int>>(true);
  tables();
  others();
  EXPECT(largest({1, 3, 2}) == 3);
  return verdict();
}
