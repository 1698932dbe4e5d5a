// Our objects mix with g++'s. Each program is two files, and must print the same whichever compiler builds which.
import fc from "fast-check";
import { expect } from "vitest";
import { folderWith, shell } from "../support/cli.ts";
import { hasLlvm } from "../support/llvm.ts";
import { testWith } from "../support/tools.ts";

const gccTest = testWith("g++").runIf(hasLlvm);
const seed = Number(process.env.SEED ?? 1);

function expectAllAlike(header: string, library: string, main: string) {
  const cwd = folderWith({
    "a.h": header,
    "library.cpp": `#include "a.h"\n${library}`,
    "main.cpp": `#include "a.h"\n${main}`,
  });
  const run = (script: string) => {
    const { status, stdout, stderr } = shell(script, { cwd });
    expect(status, stderr + stdout).toBe(0);
    return stdout;
  };
  const expected = run("g++ -w -c main.cpp library.cpp && g++ main.o library.o -o theirs && ./theirs");
  run("acclower build -O0 -c main.cpp -o our-main.o && acclower build -O0 -c library.cpp -o our-library.o");
  expect(expected.length).toBeGreaterThan(500);
  for (const objects of ["our-main.o library.o", "main.o our-library.o", "our-main.o our-library.o"])
    expect(run(`acclower run ${objects}`), objects).toBe(expected);
}

/** Picks are reduced modulo the number of earlier classes. */
const shape = fc.record({
  bases: fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 3 }),
  member: fc.constantFrom("", "", "char", "int", "double"),
  virtuals: fc.uniqueArray(fc.nat(3), { maxLength: 2 }),
  destructor: fc.constantFrom("", "plain", "virtual"),
});

interface Class {
  name: string;
  /** Each base with the number of its parts that no virtual base leads to. Virtual ones are in `shared`. */
  own: Class[];
  shared: Set<Class>;
  virtuals: Set<number>;
  isVirtuallyDestroyed: boolean;
}

const partsOf = (self: Class): Class[] => [
  self,
  ...self.own,
  ...[...self.shared].flatMap((base) => [base, ...base.own]),
];

function hierarchy(count: number) {
  const classes: Class[] = [];
  let [header, library, main] = ["#include <cstdio>\n#include <typeinfo>\n", "", ""];
  for (const [number, { member, destructor, ...picked }] of fc
    .sample(shape, { seed, numRuns: count, unbiased: true })
    .entries()) {
    const name = `C${number}`;
    const small = classes.filter((one) => partsOf(one).length < 5);
    const bases = new Map(
      small.length > 0 ? picked.bases.map(([pick, isVirtual]) => [small[pick % small.length], isVirtual] as const) : [],
    );
    const own = [...bases].flatMap(([base, isVirtual]) => (isVirtual ? [] : [base, ...base.own]));
    const shared = new Set([...bases].flatMap(([base, isVirtual]) => [...(isVirtual ? [base] : []), ...base.shared]));
    // A function that two bases have is overridden, so that one overrider is final.
    const inherited = [...bases.keys()].flatMap((base) => [...base.virtuals]);
    const declared = new Set([...picked.virtuals, ...inherited.filter((each, at) => inherited.indexOf(each) !== at)]);
    const virtuals = new Set([...declared, ...inherited]);
    const isVirtuallyDestroyed =
      destructor === "virtual" || [...bases.keys()].some((base) => base.isVirtuallyDestroyed);
    const self = { name, own, shared, virtuals, isVirtuallyDestroyed };
    const parts = partsOf(self);
    const unique = parts.filter((part) => parts.indexOf(part) === parts.lastIndexOf(part));
    if ([...bases.keys()].some((base) => !unique.includes(base))) continue;
    classes.push(self);

    const show = (value: string) => `printf(" %ld", (long)(${value}));`;
    const offset = (base: Class, pointer: string) =>
      `(char *)static_cast<${base.name} *>(${pointer}) - (char *)${pointer}`;
    const probes = (pointer: string) =>
      unique
        .flatMap((base) => [
          offset(base, pointer),
          ...[...base.virtuals].map((each) => `static_cast<${base.name} *>(${pointer})->v${each}((char *)${pointer})`),
        ])
        .map(show)
        .join(" ");
    const listed = [...bases].map(([base, isVirtual]) => `${isVirtual ? "virtual " : ""}${base.name}`).join(", ");
    header += `struct ${name} ${listed && ":"} ${listed} { ${member && `${member} m${number} = ${number};`} ${name}();
      ${destructor && `${destructor === "virtual" ? "virtual " : ""}~${name}();`}
      ${[...declared].map((each) => `virtual long v${each}(char *);`).join(" ")} };
      ${name} *make${number}(); ${name} pass${number}(${name}); void throw${number}();\n`;
    // Half of the definitions are in each file, so that one compiler's constructors call the other's.
    const definitions = `${name}::${name}() { printf(" +${name}"); ${probes("this")} }
      ${destructor && `${name}::~${name}() { printf(" -${name}"); ${probes("this")} }`}
      ${[...declared].map((each) => `long ${name}::v${each}(char *p) { return ${1000 * number} + ((char *)this - p); }`).join(" ")}\n`;
    library += `${number % 2 ? definitions : ""} ${name} *make${number}() { return new ${name}; }
      ${name} pass${number}(${name} c) { ${probes("&c")} return c; } void throw${number}() { throw ${name}(); }\n`;
    const last = unique.at(-1)!;
    const casts = unique
      .filter((base) => base.virtuals.size > 0)
      .map((base) => show(`dynamic_cast<${name} *>(static_cast<${base.name} *>(p)) == p`));
    main += `${number % 2 ? "" : definitions} static int use${number} = [] { ${name} *p = make${number}();
      ${show("sizeof *p")} ${show(`alignof(${name})`)} ${probes("p")} ${casts.join(" ")} printf(" %s", typeid(*p).name());
      { ${name} copy = pass${number}(*p); ${probes("&copy")} ${member && show(`copy.m${number}`)} }
      try { throw${number}(); } catch (${last.name} &caught) { printf(" %s", typeid(caught).name()); }
      delete ${last.isVirtuallyDestroyed ? `static_cast<${last.name} *>(p)` : "p"}; return puts(""); }();\n`;
  }
  return [header, library, `${main} int main() {}`] as const;
}

gccTest("classes with virtual bases are built, called, cast, thrown and destroyed across the two", () => {
  expectAllAlike(...hierarchy(60));
});

interface Sample {
  type: string;
  value: string;
}

const { sample } = fc.letrec<{ sample: Sample }>((tie) => {
  const of = (build: (a: Sample, b: Sample) => Sample) =>
    fc.tuple(tie("sample"), tie("sample")).map(([a, b]) => build(a, b));
  const made = (type: string, from: string): Sample => ({ type, value: `${type}${from}` });
  const leaf = fc.oneof(
    fc.nat(99).map((number) => ({ type: "long", value: `${number}L` })),
    fc.nat(99).map((number) => made("complex<float>", `(${number}, 1)`)),
    fc.nat(40).map((length) => made("string", `(${length}, 'x')`)),
  );
  return {
    sample: fc.oneof(
      { maxDepth: 2, depthSize: "large" },
      leaf,
      ...["vector", "list", "deque"].map((name) => of((a) => made(`${name}<${a.type}>`, `(2, ${a.value})`))),
      ...["map", "unordered_map"].map((name) =>
        of((a) => made(`${name}<string, ${a.type}>`, `{{"k", ${a.value}}, {"m", ${a.value}}}`)),
      ),
      ...["pair", "tuple"].map((name) =>
        of((a, b) => made(`${name}<${a.type}, ${b.type}>`, `(${a.value}, ${b.value})`)),
      ),
      of((a) => made(`optional<${a.type}>`, `(in_place, ${a.value})`)),
      of((a) => made(`variant<char, ${a.type}>`, `(${a.value})`)),
      of((a) => made(`shared_ptr<${a.type}>`, `(new auto(${a.value}))`)),
      of((a) => made(`function<${a.type}()>`, `([] { return ${a.value}; })`)),
    ),
  };
});

const PRINTING = `${"complex deque functional iostream list map memory optional sstream tuple unordered_map variant vector".replace(/ ?(\w+)/g, "#include <$1>\n")}
using namespace std;
struct Printer {
  ostream &out;
  void operator()(const string &text) { out << text << ';'; }
  void operator()(long number) { out << number << ';'; }
  void operator()(complex<float> number) { out << number; }
  template <class T, class = typename T::iterator> void operator()(const T &all) { for (auto &one : all) (*this)(one); }
  template <class A, class B> void operator()(const pair<A, B> &two) { (*this)(two.first), (*this)(two.second); }
  template <class A, class B> void operator()(const tuple<A, B> &two) { (*this)(get<0>(two)), (*this)(get<1>(two)); }
  template <class T> void operator()(const optional<T> &one) { (*this)(*one); }
  template <class T> void operator()(const variant<char, T> &one) { (*this)(get<1>(one)); }
  template <class T> void operator()(const shared_ptr<T> &one) { (*this)(*one); }
  template <class T> void operator()(const function<T()> &one) { (*this)(one()); }
};
template <class T> struct Fault : runtime_error { T held; Fault(T held) : runtime_error("fault"), held(held) {} };
struct Log : stringstream { int lines = 0; ~Log() override; };\n`;

gccTest("containers, streams and exceptions pass between the two", () => {
  const samples = fc.sample(sample, { seed, numRuns: 12, unbiased: true });
  const each = (write: (sample: Sample, at: number) => string) => samples.map(write).join("\n");
  expectAllAlike(
    PRINTING +
      each(
        ({ type }, at) =>
          `${type} swap${at}(${type}, ${type} &, iostream &); void fail${at}(const ${type} &); extern ${type} kept${at};`,
      ),
    `Log::~Log() { cout << str() << lines << endl; }\n${each(
      ({ type, value }, at) => `${type} kept${at} = ${value};
        ${type} swap${at}(${type} given, ${type} &other, iostream &log) { Printer{log}(given); dynamic_cast<Log &>(log).lines++; other = given; return ${value}; }
        void fail${at}(const ${type} &given) { throw Fault<${type}>(given); }`,
    )}`,
    `int main() { ${each(
      (
        { type, value },
        at,
      ) => `{ Log log; Printer print{log}; ${type} other; print(swap${at}(${value}, other, log)); print(other); log << sizeof other;
        try { fail${at}(kept${at}); } catch (const exception &fault) { log << fault.what(); print(dynamic_cast<const Fault<${type}> &>(fault).held); } }`,
    )} }`,
  );
});

gccTest("a covariant result is adjusted whichever file has the tables", () => {
  const header = `#include <stdio.h>
    struct A { long a = 1; virtual ~A() {} };
    struct B { long b = 2; virtual B *get(); virtual B &same(); };
    struct C : A, B { C *get() override; C &same() override; };
    struct D : virtual C { D *get() override; };
    struct E : D { long e = 3; };
    B *make(int which);`;
  const library = `B *B::get() { return this; } B &B::same() { return *this; }
    C *C::get() { return this; } C &C::same() { return *this; } D *D::get() { return this; }
    B *make(int which) { return which ? static_cast<B *>(new D) : new C; }`;
  const main = `int main() {
    B *all[] = {make(0), make(1), new E};
    for (int round = 0; round < 40; round++)
      for (B *b : all)
        printf("%d %d %ld\\n", b->get() == b, &b->same() == b, static_cast<C *>(b)->get()->a);
  }`;
  expectAllAlike(header, library, main);
});

gccTest("vectors are passed as g++ passes them", () => {
  const types = ["char", "int", "long", "float", "double"].flatMap((lane) =>
    [8, 16].map((size) => ({ lane, size, name: `${lane}${size}` })),
  );
  const passed = types.filter(({ lane, size }) => size > 8 || (lane !== "double" && lane !== "long"));
  const each = (write: (name: string) => string) => passed.map(({ name }) => write(name)).join("\n");
  expectAllAlike(
    `#include <cstdio>\n${passed.map(({ lane, size, name }) => `typedef ${lane} ${name} __attribute__((vector_size(${size})));`).join("\n")}
     ${each((name) => `struct In${name} { ${name} lanes; }; ${name} add${name}(int, ${name}, double, In${name});`)}`,
    each(
      (name) => `${name} add${name}(int i, ${name} a, double d, In${name} b) { a[0] += i + d; return a + b.lanes; }`,
    ),
    `int main() { ${each((name) => `{ ${name} r = add${name}(1, ${name}{2, 3}, 4, In${name}{${name}{5, 6}}); for (unsigned at = 0; at < sizeof r / sizeof r[0]; at++) printf("${name} %f\\n", (double)r[at]); }`)} }`,
  );
});
