// Virtual bases: one copy of each, made by the whole object, and found from any part while it is built.
#include <memory>
#include <string>
#include <typeinfo>
#include "../c/expect.h"

static std::string trail;

struct Root {
  int value;
  Root(int given = 0) : value(given) { trail += "R" + std::to_string(given); }
  Root(const Root &other) : Root(other.value + 1) {}
  Root &operator=(const Root &) = default;
  virtual ~Root() { trail += 'r'; }
  virtual char name() const { return 'R'; }
  virtual int twice() const { return 2 * value; }
};
static char nameOf(const Root &root) { return root.name(); }

struct Left : virtual Root {
  long left = 10;
  Left() : Root(1) { trail += nameOf(*this), trail += std::to_string(value); }
  ~Left() override { trail += char(nameOf(*this) + 32); }
  char name() const override { return left == 10 ? 'L' : '?'; }
};
struct Right : virtual Root {
  long right = 20;
  Right(bool fails = false) : Root(2) { fails ? throw *this : trail += nameOf(*this); }
  ~Right() override { trail += typeid(*static_cast<Root *>(this)) == typeid(Right) ? 'g' : '?'; }
  int twice() const override { return right + value; }
};
struct Diamond : Left, Right {
  explicit Diamond(bool fails) : Root(3), Right(fails) { trail += 'D'; }
  Diamond() : Diamond(false) {}
  ~Diamond() override { trail += 'd'; }
  char name() const override { return 'D'; }
};
struct Pad { virtual ~Pad() {} char bytes[24]; };
struct Outer : Pad, virtual Diamond { Outer() : Root(4) {} };

struct Shape { virtual int area() const = 0; virtual ~Shape() = default; };
struct Solid : virtual Shape { virtual int volume() const = 0; };
struct Square : virtual Shape { int side = 3; int area() const override { return side * side; } };
struct Cube : Solid, Square { int volume() const override { return area() * side; } };

struct Counter { int count; };
struct Up : virtual Counter { int step; void up() { count += step; } };
struct Down : virtual Counter { void down() { count--; } };
struct Dial : Down, Up { Dial() : Counter{5}, Up() { step += 2; } };

#define LEAVES(expected, ...) do { trail = ""; { __VA_ARGS__; } EXPECT(trail == expected); } while (0)

int main() {
  LEAVES("R1L1lr", Left left);
  LEAVES("R3L3RDdglr", Diamond diamond);
  LEAVES("R4L4RDdglr", std::unique_ptr<Right> owner(new Outer));
  LEAVES("R3L3R4lrgr", try { Diamond failing(true); } catch (const Root &root) { EXPECT(root.twice() == 24); });

  Outer outer;
  Root &root = outer;
  Right *right = &outer, *none = nullptr;
  EXPECT(outer.twice() == 24 && root.twice() == 24 && right->name() == 'D' && static_cast<Root *>(none) == nullptr);
  EXPECT(&right->value == &outer.Left::value && dynamic_cast<Left *>(right) == &outer && dynamic_cast<Pad *>(&root) == &outer);
  EXPECT(dynamic_cast<void *>(&root) == &outer && typeid(root) == typeid(Outer) && !dynamic_cast<Shape *>(&root));
  Diamond copy = outer;
  EXPECT(copy.value == 5 && (copy = outer).value == 4 && nameOf(copy) == 'D');

  Cube cubes[2];
  const Solid &solid = cubes[1];
  EXPECT(solid.volume() == 27 && solid.area() == 9 && cubes[0].area() == 9);
  Dial dial;
  dial.up(), dial.down();
  EXPECT(dial.count == 6 && !__is_polymorphic(Dial) && sizeof(Dial) == 24);
  return verdict();
}
