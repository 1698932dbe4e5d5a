// Optional values, variants, views, binders, streams of one's own, and threads.
#include <atomic>
#include <condition_variable>
#include <functional>
#include <iostream>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <string_view>
#include <thread>
#include <typeindex>
#include <variant>
#include <vector>
#include "../c/expect.h"

using namespace std;

#define THROWS(Type, ...) EXPECT([&] { try { __VA_ARGS__; } catch (const Type &) { return true; } return false; }())

template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> Overloaded(F...) -> Overloaded<F...>;
static optional<string> named(int n) { return n ? optional<string>("one") : nullopt; }

static void values() {
  optional<string> some = named(1), none = named(0);
  EXPECT(some == "one" && some->size() == 3 && none == nullopt && none < some && none.value_or("x") == "x");
  none = some, some = {};
  EXPECT(*none == "one" && !some && optional<long>(optional(3)) == 3 && make_optional<string>(2, 'z') == "zz");
  THROWS(bad_optional_access, some.value());
  none = {'a', 'b'};
  EXPECT(none == "ab");

  variant<int, string, double, bool> v = "text", w = 2.5;
  auto kind = Overloaded{[](const string &s) { return int(s.size()); }, [](auto x) { return int(-x); }};
  EXPECT(v.index() == 1 && get<string>(v) == "text" && visit(kind, v) == 4 && visit(kind, w) == -2 && v < w);
  v = w, w = 7;
  EXPECT(holds_alternative<double>(v) && *get_if<0>(&w) == 7 && !get_if<bool>(&w) && v != w);
  EXPECT(visit([](auto a, auto b) { return sizeof a + sizeof b; }, v, w) == 12);
  THROWS(bad_variant_access, get<int>(v));

  constexpr string_view view = "key=value";
  static_assert(view.substr(4) == "value"sv && view.size() == 9);
  string whole(view.substr(0, view.find('=')));
  whole += view.substr(3, 2);
  EXPECT(whole == "key=v"sv && view.compare(0, 5, whole) == 0 && hash<string>()(whole) == hash<string_view>()("key=v"));
  EXPECT(type_index(typeid(int)) != typeid(long) && get<double>(tuple_cat(tuple(1), pair(2.5, 'c'))) == 2.5);
}

struct Account : enable_shared_from_this<Account> {
  int balance = 0;
  int add(int amount, int times) { return balance += amount * times; }
  int twice() const { return 2 * balance; }
};

static void calls() {
  using namespace placeholders;
  auto account = make_shared<Account>();
  int amount = 1;
  function<int(int)> add = bind(&Account::add, account, ref(amount), _1);
  amount = 5;
  EXPECT(add(2) == 10 && invoke(&Account::balance, *account) == 10 && mem_fn(&Account::twice)(account.get()) == 20);
  EXPECT(bind(minus<>(), _2, bind(negate<>(), _1))(1, 5) == 6 && account->shared_from_this().use_count() == 3);
  get<0>(make_tuple(ref(amount))) = 6;
  EXPECT(amount == 6 && not_fn(less<>())(2, 1));
}

struct Shouting : streambuf {
  string text;
  int_type overflow(int_type c) override { return text += char(toupper(c)), c; }
};
struct Memory : streambuf { Memory(char *first, char *last) { setg(first, first, last); } };

static void streams() {
  Shouting shouting;
  ostream(&shouting) << "a" << 1 << "b"sv;
  char digits[] = "10 20 30";
  Memory memory(digits, digits + 8);
  istream in(&memory);
  vector<int> numbers{istream_iterator<int>(in), istream_iterator<int>()};
  EXPECT(shouting.text == "A1B" && numbers == vector<int>{10, 20, 30} && (ostringstream() << 4 << 'x').str() == "4x");
  istringstream text("a b");
  EXPECT(string(istreambuf_iterator<char>(text), {}) == "a b");
  text.exceptions(ios::failbit);
  THROWS(ios::failure, text >> numbers[0]);
}

static void threads() {
  atomic<long> shared{0};
  long guarded = 0, finished = 0, once = 0;
  mutex lock;
  once_flag flag;
  condition_variable done;
  vector<thread> all;
  auto work = [&](int step, long &total) {
    call_once(flag, [&] { once++; });
    for (int i = 0; i < 1000; i++) {
      shared += step;
      scoped_lock held(lock);
      total++;
    }
    lock_guard held(lock);
    finished++, done.notify_one();
  };
  for (int i = 1; i <= 3; i++) all.emplace_back(work, i, ref(guarded));
  {
    unique_lock<mutex> held(lock);
    done.wait(held, [&] { return finished == 3; });
    EXPECT(!done.wait_for(held, 1ms, [] { return false; }));
  }
  for (thread &each : all) each.join();
  this_thread::sleep_for(1us);
  EXPECT(shared == 6000 && guarded == 3000 && once == 1 && thread::hardware_concurrency() > 0);
}

int main() {
  values(), calls(), streams(), threads();
  return verdict();
}
