import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { siteOf } from "../../src/source/resolved.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { memory, run, tokensOf } from "./support.ts";

const r = String.raw;

/** Each source, and the tokens that it gives. */
const cases: Record<string, [source: string, tokens: string]> = {
  "a macro is not replaced inside itself": ["#define a a b\n#define b a c\na b", "a a c a b c"],
  "a name stays unreplaced once it has been passed over": ["#define id(x) x\n#define r id(r) + 1\nid(r)", "r + 1"],
  "arguments may follow the end of an expansion": [
    "#define f(x) [x]\n#define g f\n#define h g(\ng(1) h 2)",
    "[ 1 ] [ 2 ]",
  ],
  "a sign after a replacement is no exponent's": ["#define N 0xe\nN+1", "0xe + 1"],
  "a function-like name alone is no use": ["#define f(x) x\nf + f\n\n(1) f", "f + 1 f"],
  "each call in a chain is replaced": ["#define A(x) x B\n#define B(x) x A\nA(1)(2)(3)", "1 2 3 B"],
  "only parentheses protect commas": [
    "#define two(a, b) <a|b>\ntwo((1,2),[3]) two([1,2]) two(,)",
    "< ( 1 , 2 ) | [ 3 ] > < [ 1 | 2 ] > < | >",
  ],
  "# keeps one space and escapes literals": [
    r`#define s(x) #x
s( a  +/**/b
c "q\n" '"' \n) s()`,
    r`"a + b c \"q\\n\" '\"' \n" ""`,
  ],
  "# and ## take arguments unexpanded": [
    "#define N 4\n#define s(x) #x\n#define t(x) s(x)\n#define c(x) x##N x\ns(N) t(N) c(N)",
    '"N" "4" NN 4',
  ],
  "## with empty arguments": [
    "#define j(a,b,c) [a ## b ## c]\nj(1,,3) j(,,) j(,x,) j(p q,r,s t)",
    "[ 13 ] [ ] [ x ] [ p qrs t ]",
  ],
  "## makes operators, numbers and macros": [
    "#define j(a,b) a##b\n#define xy 7\nj(<<,=) j(1e,+) j(x,y) j(L,'a')",
    "<<= 1e+ 7 L'a'",
  ],
  "a pasted ## is no operator": ["#define hh # ## #\n#define s(x) #x\n#define t(x) s(a x b)\nt(hh)", '"a ## b"'],
  "variable arguments": [
    "#define v(a, ...) a(__VA_ARGS__) #__VA_ARGS__\n#define n(rest...) {rest}\nv(f, 1,  2) v(g) n(1,2)",
    'f ( 1 , 2 ) "1, 2" g ( ) "" { 1 , 2 }',
  ],
  "GNU's comma": [
    "#define p(f, ...) q(f, ## __VA_ARGS__)\n#define o(...) q(0, ##__VA_ARGS__)\np(1) p(1,) p(1,2) o() o(3)",
    "q ( 1 ) q ( 1 , ) q ( 1 , 2 ) q ( 0 ) q ( 0 , 3 )",
  ],
  __VA_OPT__: [
    "#define E\n#define o(a, ...) a __VA_OPT__(, (a##a)) #__VA_OPT__(a  b) a ## __VA_OPT__(z)\no(x) o(x, E) o(x, 1)",
    'x "" x x "" x x , ( xx ) "x b" xz',
  ],
  "expansions do not run together": [
    "#define m -\n#define e\n#define id(x) x\n-m m- +e+ id(a)id(b) id(/)*",
    "- - - - + + a b / *",
  ],
  "splices join anything": ['#def\\\nine A 1\\ \n2\nA/\\\n* c */ "x\\\ny" // d\\\ne\nf', '12 "xy" f'],
  "comments and literals hide things": [
    '#define A 1 /* x\n y */ 2\n"A /*" \'A\' /* " */ A 1A.A',
    `"A /*" 'A' 1 2 1A.A`,
  ],
  "directives among arguments": ["#define f(a, b) a b\nf(1,\n#ifdef f\n2\n#else\n3\n#endif\n)", "1 2"],
  "skipped groups may hold anything": [
    "#if 0\nit's\n#bad\n#if (\n#else\n#endif\n/*\n#endif\n*/\n#elif 1\nyes\n#elif 1/0\n#else\nno\n#endif",
    "yes",
  ],
  defined: [
    "#define D defined(D) && defined Z\n#define Z\n#if D && !defined(Q) && Q == 0\nyes\n#endif\n#ifdef Q\n#elifndef Q\nalso\n#endif",
    "yes also",
  ],
  "conditions use 64 bits": [
    r`#if -1 > 0u && -7/2 == -3 && (1 ? -1 : 0u) > 0 && 1 << 40 > 0 && -8 >> 1 == -4 && '\377' < 0 && 'a' == 0141 && 0xffffffffffffffff > 0 && (0 && 1/0 || 0b11 == 3)
yes
#endif`,
    "yes",
  ],
  "__LINE__ and #line": [
    '#define L __LINE__\nL\n#line 40 "o.c"\nL __FILE__\n\n__LINE__ __COUNTER__ __COUNTER__',
    '2 40 "o.c" 42 0 1',
  ],
  "push_macro and pop_macro": ['#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', "A 1"],
  "_Pragma stands where its argument is put": [
    "#define P(x) _Pragma(#x)\n#define swap(a, b) b a\nswap(P(pack(2)) x, y)",
    "y # pragma pack ( 2 ) x",
  ],
  "the null directive, and %:": ["#\n%:define s(x) %:x\ns(1)", '"1"'],
};

describe.for(Object.entries(cases))("%s", ([, [source, tokens]]) => {
  test("gives the right tokens", () => expect(run(source)).toMatchObject({ tokens, messages: [] }));
});

llvmTest("Clang gives the same tokens for each case", () => {
  for (const [input, tokens] of Object.values(cases)) {
    expect(tokensOf(llvm("clang", ["-E", "-P", "-w", "-x", "c", "-"], { input }).stdout)).toBe(tokens);
  }
});

llvmTest("generated macros expand as in Clang", () => {
  const atom = fc.constantFrom("A", "B", "F", "G", "V", "1", "+", "q");
  const soup = (...extra: string[]) =>
    fc.letrec<{ list: string; item: string }>((tie) => ({
      list: fc.array(tie("item"), { maxLength: 3 }).map((items) => items.join(" ")),
      item: fc.oneof(
        { maxDepth: 1, depthSize: "small" },
        extra.length > 0 ? fc.oneof(atom, fc.constantFrom(...extra)) : atom,
        fc.tuple(fc.constantFrom("F", "V", "", "A"), tie("list")).map(([name, list]) => `${name}(${list})`),
        fc.tuple(tie("list"), tie("list")).map(([a, b]) => `G(${a},${b})`),
      ),
    })).list;
  const program = fc
    .tuple(
      soup(),
      soup(),
      soup("x", "#x", "x ## x"),
      soup("x", "y", "#y", "x ## y"),
      soup("__VA_ARGS__", "#__VA_ARGS__", "__VA_OPT__(F)"),
      soup(),
      soup(),
    )
    .map(
      ([a, b, f, g, v, ...uses]) =>
        `#define A ${a}\n#define B ${b}\n#define F(x) ${f}\n#define G(x,y) ${g}\n#define V(...) ${v}\n${uses.join(" ")}\n`,
    );
  const valid = fc.sample(program, { seed: 1, numRuns: 800 }).filter((source) => run(source).messages.length === 0);
  expect(valid.length).toBeGreaterThan(400);

  const input = valid.map((source) => `${source};\n`).join("");
  const theirs = llvm("clang", ["-E", "-P", "-w", "-x", "c", "-"], { input }).stdout.split(";");
  // The standard leaves open which spaces an empty expansion leaves for a later `#` to see.
  const squeezed = (tokens: string) => tokens.replace(/"(?:\\.|[^"\\])*"/g, (literal) => literal.replaceAll(" ", ""));
  valid.forEach((source, index) =>
    expect(squeezed(run(source).tokens), source).toBe(squeezed(tokensOf(theirs[index]))),
  );
});

test("a directive is alone on its line, with its macros replaced", () => {
  const source =
    '#define N 8\n#define acc no\n#define K _Pragma("acc kernels async(N)")\nx K y\n  #  pragma  acc loop /* c */ \\\n tile(N) private(s.a[i+-N])\n#pragma omp for\n';
  const { text, result } = run(source);
  expect(
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
  ).toEqual(["x", "#pragma acc kernels async(8)", "y", "#pragma acc loop tile(8) private(s.a[i+-8])"]);
  expect(text).toMatch(/^#pragma acc loop/m);
  expect(result.otherPragmas.map((span) => span.source.text.slice(span.start, span.end))).toEqual(["omp for"]);
});

test("the command line and the standard set macros", () => {
  const macros = [{ name: "f(x)", value: "x+1" }, { name: "G", value: "1" }, { name: "G" }, { name: "__linux__" }];
  expect(run("f(2) G __linux__ _OPENACC __STDC_VERSION__ unix", { macros }).tokens).toBe(
    "2 + 1 G __linux__ 202506 201710L 1",
  );
  expect(run("__STDC_VERSION__ unix ??( <% :>", { standard: "c99" }).tokens).toBe("199901L unix [ { ]");
  expect(run("__DATE__ __TIME__").tokens).toBe('"Mar  4 2020" "05:06:07"');
});

test("C++ has raw strings, digit separators and operator words", () => {
  const { text } = run(
    '#define A 1\nR"x(A "\n#if // \\\n)x" 1\'000 A v<::w>\n#if true and not false\n__cplusplus\n#endif',
    { language: "c++" },
  );
  expect(text.trim()).toBe('R"x(A "\n#if // \\\n)x" 1\'000 1 v<::w>\n\n201703L');
});

test("includes follow the search path", () => {
  const { environment } = memory({
    "a.h": "#pragma once\nbeside",
    "one/a.h": "first\n#include_next <a.h>",
    "two/a.h": 'second\n#include "b.h"',
    "two/b.h": "#ifndef B\n#define B\nb __FILE__\n#endif",
    "two/else.h": "#ifndef E\n#define E\n#else\nagain\n#endif",
    "first.h": "forced",
  });
  const source =
    '#include "a.h"\n#include "./a.h"\n#define H <a.h>\n#include H\n#include <b.h>\n#include <else.h>\n#include <else.h>\n#if __has_include("b.h") && !__has_include(<c.h>)\nyes\n#endif';
  const { tokens, messages } = run(
    source,
    { includeFolders: ["one", "two"], forcedIncludes: ["first.h"] },
    environment,
  );
  expect({ tokens, messages }).toEqual({ tokens: 'forced beside first second b "two/b.h" again yes', messages: [] });
});

test("text is traced to the user's line, through macros and includes", () => {
  const { environment } = memory({ "h.h": "#define IN(x) x + body\n#define OUT(x) IN(x)\n  OUT(\\\n argument) after" });
  const { result } = run('/* c */ #include "h.h"', {}, environment);
  const spanOf = (word: string) => ({
    source: result,
    start: result.text.indexOf(word),
    end: result.text.indexOf(word) + word.length,
  });
  expect(siteOf(spanOf("argument"))).toMatchObject({ path: "h.h", line: 4, column: 2, endColumn: 10, expanded: false });
  expect(siteOf(spanOf("after"))).toMatchObject({ line: 4, column: 12 });
  expect(siteOf(spanOf("body"))).toMatchObject({ line: 3, column: 3, endLine: 4, endColumn: 11, expanded: true });
  const { start, end } = spanOf("body");
  expect(
    result
      .resolve(start, end)
      .trail.map(({ span, message }) => `${siteOf(span).line}:${siteOf(span).column} ${message}`),
  ).toEqual(["1:19 expanded from macro 'IN'", "2:16 expanded from macro 'OUT'", "1:18 included from here"]);
});

test.for([
  ["#if 1\n", "1:2: this '#if' has no '#endif'"],
  ["#endif", "1:2: '#endif' has no '#if'"],
  ["#if 0\n#else\n#elif 1\n#endif", "3:2: '#elif' follows '#else'"],
  ["#if 1 +\n#endif", "1:7: the condition ends where a value is expected"],
  ["#if 1.5\n#endif", "1:5: expected an integer in the condition, not '1.5'"],
  ["#if 2 / 0\n#endif", "1:7: division by zero in the condition"],
  ["#incude <a>", "1:2: unknown directive '#incude'; did you mean 'include'?"],
  ["#include <a.h>", "1:10: cannot find 'a.h'; add its folder with -I"],
  ["#define f(a, a)", "1:14: the macro already has a parameter 'a'"],
  ["#define f(a) #b", "1:14: '#' must be followed by a macro parameter"],
  ["#define f(a) a\nf(1, 2)", "2:1: macro 'f' takes 1 argument, but is given 2"],
  ["#define f(a) a\nf(1", "2:1: the arguments of 'f' are never closed"],
  ["#define f(a) a##+\nf(1)", "2:1: pasting '1' and '+' does not give one token"],
  ["#define A 1\n#define A  1\n#define A 2", "3:9: macro 'A' is redefined"],
  ["#error don't", "1:2: don't"],
  ["x /* y", "1:3: this comment is never closed"],
  ['x "y', "1:3: this literal has no closing quote"],
  ["#pragma ms_struct on", "1:9: '#pragma ms_struct' is not supported: it changes how values are stored"],
  ["#define f(x) x\n" + "f(".repeat(300) + ")".repeat(300), "2:513: macro arguments nest more than 256 deep"],
  [
    "#define d(x) x x x x\n" + "d(".repeat(30) + "1" + ")".repeat(30),
    "2:39: this macro expands to more than 10000000 tokens",
  ],
])("%j is reported", ([source, message]) => {
  expect(run(source).messages).toEqual([`main.c:${message}`]);
});

test("a header that includes itself meets the limit", () => {
  const { environment } = memory({ "a.h": '#include "a.h"\n#include "a.h"' });
  expect(run('#include "a.h"', {}, environment).messages).toEqual(["a.h:1:10: includes nest more than 200 deep"]);
});

test("a comment before an include guard's name is not taken for it", () => {
  const { environment } = memory({ "a.h": "#ifndef /* c */ A\nx\n#endif\n" });
  expect(run('#define c\n#include "a.h"\n#include "a.h"', {}, environment).tokens).toBe("x x");
});

test("mutated sources never crash it, and every byte that it writes can be traced", () => {
  const sources = Object.values(cases).map(([source]) => source.match(/\w+|[^]/g)!);
  const extra = [
    "&\n",
    "\n     &",
    "!$acc ",
    "\t",
    "\r",
    "??/",
    'R"(',
    "#include ",
    "__has_include(",
    "_Pragma",
    "#line ",
    "#pragma acc ",
  ];
  const parts = [...new Set([...sources.flat(), ...extra])];
  const dialects = [
    {},
    { standard: "c11" },
    { language: "c++" },
    { language: "fortran" },
    { language: "fortran", fixedForm: true },
  ] as const;
  const number = fc.noBias(fc.nat());
  const changes = fc.array(fc.tuple(number, number, fc.nat(2)), { minLength: 1, maxLength: 5 });
  const property = fc.property(number, fc.constantFrom(...dialects), changes, (index, options, edits) => {
    const tokens = [...sources[index % sources.length]];
    for (const [at, part, removed] of edits) tokens.splice(at % tokens.length, removed, parts[part % parts.length]);
    const source = tokens.join("");
    const { result } = run(source, options);
    return [...result.text].every((_, at) => {
      const { start, end, file } = result.resolve(at, at + 1);
      return start >= 0 && start <= end && end <= file.text.length;
    });
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.MUTATIONS ?? 5000) });
});
