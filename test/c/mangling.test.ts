// Generated C++ signatures must get the names that Clang gives them.
import fc from "fast-check";
import { expect } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { targets } from "../support/targets.ts";

const seed = Number(process.env.SEED ?? 1);

const prelude = `
struct S { int x; struct Inner { int y; }; };
union U { int x; };
constexpr int one = 1;
enum Plain { plain };
namespace n { class C {}; enum class E : char { e }; namespace m { struct D {}; inline namespace v1 { struct V {}; } } }
namespace std { struct thing {}; }
template <class T> struct Box { struct Lid {}; };
template <class T, int N> struct Arr {};
namespace n { template <class A, class B> struct Two {}; template <class... T> struct Many {}; }
template <bool B, n::E E, unsigned long L> struct Values {};
template <class T> using Id = T;
template <class T> using Ptr = T *;
template <class T, int N> using Array = T[N];
template <class R, class... A> using Fn = R(A...);
`;

// prettier-ignore
const builtins = [
  "bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long",
  "long long", "unsigned long long", "__int128", "float", "double", "long double", "wchar_t", "char16_t", "char32_t",
  "_Complex float", "_Complex double", "decltype(nullptr)", "void *", "const void *", "__builtin_va_list *",
];
// prettier-ignore
const classes = [
  "S", "S::Inner", "U", "Plain", "n::C", "n::E", "n::m::D", "n::m::V", "std::thing", "Values<true, n::E::e, 7>", "n::Many<>",
];

const form = (build: (...parts: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((texts) => build(...texts));
const listOf = (item: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(item, { maxLength }).map((all) => all.join(", "));

/** `extra` are the template parameters in scope. */
function parameters(extra: string[]) {
  const { object } = fc.letrec<{ object: string }>((tie) => ({
    object: fc.oneof(
      { depthSize: "medium" },
      fc.oneof(fc.constantFrom(...builtins), fc.constantFrom(...classes), fc.constantFrom("S", ...extra, ...extra)),
      form((q, t) => `Ptr<${q} Id<${t}>>`, fc.constantFrom("", "const", "volatile", "const volatile"), tie("object")),
      form((t, n) => `Ptr<Array<${t}, ${n}>>`, tie("object"), fc.constantFrom("1", "12")),
      form((r, a) => `Ptr<Fn<${r}${a && ", "}${a}>>`, tie("object"), listOf(tie("object"), 2)),
      form((t) => `Box<${t}>`, tie("object")),
      form((t) => `typename Box<${t}>::Lid`, tie("object")),
      form(
        (t, n) => `Arr<${t}, ${n}>`,
        tie("object"),
        fc.constantFrom("0", "3", "-4", "one < 2", "(one > 2)", "one << 2"),
      ),
      form((a, b) => `n::Two<${a}, ${b}>`, tie("object"), tie("object")),
      form((all) => `n::Many<${all}>`, listOf(tie("object"), 3)),
    ),
  }));
  const declarator = fc.constantFrom("Id<@>", "Id<@>", "Id<@> &", "const Id<@> &", "Id<@> &&", "const Id<@>");
  return {
    object,
    list: listOf(
      form((d, t) => d.replace("@", t), declarator, object),
      4,
    ),
  };
}

const plain = parameters([]);
const dependent = parameters(["T"]);
const operators = fc.constantFrom("+", "-", "*", "/", "%", "==", "<", "<<", "+=", "[]", "()", "=", "&&", "^=");
const qualifiers = fc.constantFrom("", " const", " &", " const &&", " volatile");

/** `#` becomes a number of its own. Each defines at least one function. */
const definition = fc.oneof(
  form((a, v) => `void f#(${a}${a && v}) {}`, plain.list, fc.constantFrom("", "", ", ...")),
  form((s, a) => `namespace ${s} { void f#(${a}) {} }`, fc.constantFrom("n", "n::m", "std"), plain.list),
  form((a, q) => `namespace n { struct K# { void f(${a})${q}; }; void K#::f(${a})${q} {} }`, plain.list, qualifiers),
  form(
    (o, t) => `struct K# { int operator${o}(${t}); }; int K#::operator${o}(${t}) { return 0; }`,
    operators,
    plain.object,
  ),
  form((t) => `struct K# { operator Ptr<${t}>() const; }; K#::operator Ptr<${t}>() const { return 0; }`, plain.object),
  form((a) => `struct K# { K#(${a}); ~K#(); }; K#::K#(${a}) {} K#::~K#() {}`, plain.list),
  form(
    (r, a, t) => `template <class T, int N> Ptr<${r}> f#(${a}) { return 0; } auto p# = &f#<${t}, 2>;`,
    ...[dependent.object, dependent.list, plain.object],
  ),
  form(
    (all) => `template <class... T> void f#(n::Many<T...>, const T &...) {} auto p# = &f#<${all}>;`,
    listOf(plain.object, 3),
  ),
  form(
    (a, t) => `template <class T> struct K# { static void f(${a}) {} }; auto p# = &K#<${t}>::f;`,
    ...[dependent.list, plain.object],
  ),
);

function mangledNames({ status, stdout, stderr }: ReturnType<typeof acclower>) {
  expect(status, stderr).toBe(0);
  return [...new Set(stdout.match(/(?<=@)_Z\w+/g))].sort();
}

llvmTest.for(targets)("mangled names equal Clang's, on %s", (target) => {
  const definitions = fc.sample(definition, { seed, numRuns: 400, unbiased: true });
  const cwd = folderWith({
    "names.cpp": prelude + definitions.map((text, at) => text.replaceAll("#", `${at}`)).join("\n"),
  });
  const theirs = mangledNames(
    llvm("clang", [`--target=${target}`, "-std=c++17", "-w", "-S", "-emit-llvm", "-o", "-", "names.cpp"], { cwd }),
  );
  expect(theirs.length).toBeGreaterThanOrEqual(definitions.length);
  expect(mangledNames(acclower([`--target=${target}`, "names.cpp"], { cwd }))).toEqual(theirs);
});
