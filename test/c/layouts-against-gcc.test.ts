// What we and g++ lay out differently does not link, and all else does.
import { expect } from "vitest";
import { folderWith, shell } from "../support/cli.ts";
import { hasLlvm } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const gccTest = testWith("g++", "gcc").runIf(hasLlvm);

const header = `#include <array>
#include <complex>
#include <string>
#include <utility>
#include <vector>
struct Named { std::string name; int n; };
struct Heir : Named {};
struct Link { Link *next; Named *named[2]; };
struct Base { int b; };
struct Shared : virtual Base { int s; };
struct Plugin { virtual std::vector<int> values() = 0; };
int member(const Named &);
int base(Heir *);
int pointer(Link);
int virtual_base(Shared *);
int callback(void (*)(Named &));
int virtual_function(Plugin *);
std::vector<int> result();
extern Named global;
extern "C" int plain_name(Named *);
`;

/** A definition, and a use. */
const differing: Record<string, [string, string]> = {
  member: ["int member(const Named &) { return 0; }", "member(*(Named *)p)"],
  base: ["int base(Heir *) { return 0; }", "base((Heir *)p)"],
  pointer: ["int pointer(Link) { return 0; }", "pointer({})"],
  virtual_base: ["int virtual_base(Shared *) { return 0; }", "virtual_base((Shared *)p)"],
  callback: ["int callback(void (*)(Named &)) { return 0; }", "callback(nullptr)"],
  virtual_function: ["int virtual_function(Plugin *) { return 0; }", "virtual_function((Plugin *)p)"],
  result: ["std::vector<int> result() { return {}; }", "result().size()"],
  global: ["Named global;", "global.n"],
  plain_name: ["int plain_name(Named *) { return 0; }", "plain_name((Named *)p)"],
};

gccTest("a class of our library, or a virtual base, is found wherever it is", () => {
  const names = Object.keys(differing);
  const definitions = Object.values(differing).map(([definition]) => definition);
  const uses = Object.entries(differing).map(([name, [, use]]) => [
    `${name}.cpp`,
    `#include "a.h"\nvoid *p;\nint main() { return ${use}; }`,
  ]);
  const cwd = folderWith({
    ...Object.fromEntries(uses),
    "a.h": header,
    "library.cpp": `#include "a.h"\n${definitions.join("\n")}`,
  });
  const script = `g++ -fPIC -c library.cpp -o theirs.o; acclower build -O0 -c *.cpp
    for name in ${names.join(" ")}; do ! acclower build $name.o theirs.o; done
    ar rc theirs.a theirs.o; g++ -shared -s theirs.o -o theirs.so; g++ -c member.cpp -o caller.o
    ! acclower build member.o theirs.a; ! acclower build member.o ./theirs.so; ! acclower build caller.o library.o
    acclower build -shared library.o -o ours.so; ! acclower build caller.o ./ours.so
    acclower run global.o library.o; acclower run global.o ./ours.so
    g++ caller.o ./ours.so -o by-gcc; ! ./by-gcc
    g++ caller.o library.o 2>&1 | grep -o -m1 link_this_with_acclower_build || true`;
  const { stdout, stderr } = shell(script, { cwd });
  const refused = [...stderr.matchAll(/cannot share '(\w+)' .* with (.*), which/g)].map(
    ([, name, other]) => `${name} ${other}`,
  );
  expect(refused, stderr).toEqual([
    ...names.map((name) => `${name} 'theirs.o'`),
    ...["'theirs.a(theirs.o)'", "'./theirs.so'", "'caller.o'", "'caller.o'", "the program"].map(
      (other) => `member ${other}`,
    ),
  ]);
  expect(stdout).toBe("link_this_with_acclower_build\n");
});

gccTest("plain data, classes that are laid out alike, and classes that the other side cannot see are shared", () => {
  const cwd = folderWith({
    "a.h": `#include <array>
#include <complex>
#include <utility>
struct Plain { std::array<float, 3> a; std::complex<double> z; std::pair<char, long> p; };
struct Hidden;
struct Facade { Hidden *hidden; int size() const; };
Facade make(int);
double total(Plain);
std::complex<float> turn(float);
std::pair<int, double> split(double);
extern "C" int size_of(Hidden *), through_c(Hidden *);`,
    "library.cpp": `#include "a.h"
#include <vector>
struct Hidden { std::vector<int> values; };
Facade make(int n) { return {new Hidden{std::vector<int>(n)}}; }
int Facade::size() const { return through_c(hidden); }
int size_of(Hidden *hidden) { return hidden->values.size(); }
double total(Plain p) { return p.a[2] + p.z.imag() + p.p.second; }
std::complex<float> turn(float x) { return {0, x}; }
std::pair<int, double> split(double x) { return {int(x), x - int(x)}; }`,
    "c.c": "struct Hidden;\nint size_of(struct Hidden *);\nint through_c(struct Hidden *h) { return size_of(h); }",
    "main.cpp": `#include "a.h"
#include <cstdio>
int main() {
  std::printf("%d %g %g %g\\n", make(3).size(), total({{0, 0, 1}, {0, 20}, {0, 300}}), turn(4).imag(), split(1.5).second);
}`,
  });
  const script = `gcc -c c.c; g++ -c main.cpp library.cpp
    acclower run main.cpp library.o c.o; acclower run main.o library.cpp c.o; acclower run main.cpp library.cpp c.o`;
  expect(shell(script, { cwd })).toMatchObject({ stdout: "3 321 4 0.5\n".repeat(3), stderr: "" });
});

gccTest("an inline function or a thrown class is not merged with g++'s", () => {
  const cwd = folderWith({
    "a.h":
      "#include <string>\nstruct Fault { std::string text; int code; };\ninline int code(Fault &f) { return f.code; }",
    "theirs.cpp": '#include "a.h"\nvoid fail() { throw Fault{"", 1}; }\nint own() { Fault f{"", 2}; return code(f); }',
    "catch.cpp": '#include "a.h"\nvoid fail();\nint main() { try { fail(); } catch (Fault &f) { return f.code; } }',
    "inline.cpp": '#include "a.h"\nint main() { Fault f{"", 0}; return code(f); }',
  });
  const script = "g++ -c theirs.cpp; ! acclower build catch.cpp theirs.o; ! acclower build -O0 inline.cpp theirs.o";
  expect(shell(script, { cwd }).stderr).toMatch(
    /cannot share the type 'Fault' .*\n.*cannot share '(code|~?Fault.*?)' /,
  );
});
