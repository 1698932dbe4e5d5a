import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diskEnvironment } from "../../src/node/environment.ts";
import type { SourceOptions } from "../../src/source/options.ts";
import { siteOf } from "../../src/source/resolved.ts";
import { root } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { memory, run, tokensOf } from "./support.ts";

describe("the header cache", () => {
  function setUp() {
    const files: Record<string, string> = {
      "/usr/include/a.h":
        "#include <inner.h>\n#ifdef WIDE\ntypedef long a_t;\n#else\ntypedef int a_t;\n#endif\n#undef GONE",
      "/usr/include/inner.h": "#define INNER 1",
      "/usr/include/b.h": "#if INNER == 1\n#define B one\n#else\n#define B other\n#endif",
      "/usr/include/count.h": "enum { n = __COUNTER__ };",
    };
    const stored = new Map<string, string>();
    /** Each call is like a new process. */
    const compile = (source: string, options: Partial<SourceOptions> = {}) => {
      const { environment, reads } = memory(files, stored);
      return { ...run(source, { includeFolders: ["mine"], ...options }, environment), reads: [...reads] };
    };
    return { files, compile };
  }
  const both = "#include <a.h>\n#include <b.h>\na_t B";

  test("saves reading a header again, whatever other macros the user has", () => {
    const { compile } = setUp();
    const first = compile(both);
    expect(first.tokens).toBe("typedef int a_t ; a_t one");
    expect(compile(both)).toMatchObject({ text: first.text, reads: [] });
    expect(compile(`#define MINE 1\n#define GONE 2\n${both} GONE`)).toMatchObject({
      tokens: `${first.tokens} GONE`,
      reads: [],
    });
  });

  test("sees an edited header, in the headers after it too", () => {
    const { compile, files } = setUp();
    compile(both);
    files["/usr/include/inner.h"] = "#define INNER 2";
    expect(compile(both).tokens).toBe("typedef int a_t ; a_t other");
  });

  test("sees a new header earlier on the path", () => {
    const { compile, files } = setUp();
    compile(both);
    files["mine/inner.h"] = "#define INNER 3";
    expect(compile(both).tokens).toBe("typedef int a_t ; a_t other");
  });

  test("keeps a header apart for each value of the macros that it consults", () => {
    const { compile } = setUp();
    for (const cached of [false, true]) {
      const results = [
        compile(both),
        compile(both, { macros: [{ name: "WIDE", value: "1" }] }),
        compile("#include <a.h>\n#undef INNER\n#include <b.h>\nB"),
      ];
      expect(results.map(({ tokens }) => tokens)).toEqual([
        "typedef int a_t ; a_t one",
        "typedef long a_t ; a_t one",
        "other",
      ]);
      expect(results.every(({ reads }) => reads.length === 0)).toBe(cached);
    }
  });

  test("leaves out a header that counts", () => {
    const { compile } = setUp();
    expect(compile("#include <count.h>\nn __COUNTER__").tokens).toBe("enum { n = 0 } ; n 1");
    expect(compile("__COUNTER__\n#include <count.h>\nn").tokens).toBe("0 enum { n = 1 } ; n");
  });

  test("traces cached text to its header", () => {
    const { compile } = setUp();
    compile(both);
    const { result } = compile(both);
    const start = result.text.indexOf("a_t");
    expect(siteOf({ source: result, start, end: start + 3 })).toMatchObject({
      path: "/usr/include/a.h",
      line: 5,
      column: 13,
    });
    expect([result.inSystemHeader(start), result.inSystemHeader(result.text.lastIndexOf("a_t"))]).toEqual([
      true,
      false,
    ]);
  });
});

test.for([
  [
    "c",
    "f",
    "typedef int t; typedef int u; extern t f(t u1), g(void); int h(int f);",
    "typedef int t; extern t f(t u1), g(void);",
  ],
  ["c", "B", "struct s { enum { A = 1, B } e; }; enum { C };", "struct s { enum { A = 1, B } e; };"],
  [
    "c",
    "p",
    "struct s; struct s { int a; }; struct o { int p; }; extern struct s *(*p)(int);",
    "struct s; struct s { int a; }; extern struct s *(*p)(int);",
  ],
  ["c", "f", "typedef int t; t (f)(int); static inline int g(void) { return f(1); }", "typedef int t; t (f)(int);"],
  [
    "c",
    "x",
    'int v; int w = 1; int d(void) { return 0; } extern int e; _Static_assert(1, "");',
    'int v; int w = 1; int d(void) { return 0; } _Static_assert(1, "");',
  ],
  [
    "c",
    "x",
    "static void __attribute__((constructor)) c(void) {} static void n(void) {}",
    "static void __attribute__((constructor)) c(void) {}",
  ],
  [
    "c",
    "f",
    "#pragma acc routine seq\nint f(void);\n#pragma acc routine seq\nint g(void);\n#pragma acc routine(f) seq\n",
    "#pragma acc routine seq\nint f(void);\n#pragma acc routine(f) seq",
  ],
  ["c", "x", "ITEM(a) ITEM(b)", "ITEM(a) ITEM(b)"],
] as const)("in %s, naming %s takes what it needs from %j", ([language, name, header, kept]) => {
  const { environment } = memory({ "/usr/include/h.h": header });
  expect(run(`#include <h.h>\n${name}`, { language }, environment).tokens).toBe(tokensOf(`${kept} ${name}`));
});

test.for([
  ["void f(void) {", true],
  ["struct s { int a;", true],
  ["static", true],
  ["void f(void) { g('{'); }", false],
  ['extern "C" { namespace n {\n#pragma pack(1)', false],
] as const)("after %j, a header is kept whole: %s", ([before, whole]) => {
  const { environment } = memory({ "/usr/include/h.h": "extern int unnamed(x);" });
  expect(run(`${before}\n#include <h.h>\n`, { language: "c" }, environment).text.includes("unnamed")).toBe(whole);
});

llvmTest("every function and type of libc can be reached by its name alone", () => {
  const ours = readdirSync(join(root, "runtime/include")).filter(
    (name) => name.endsWith(".h") && !/noreturn|tgmath/.test(name),
  );
  const libc =
    "assert complex ctype dirent errno fcntl fenv inttypes locale math pthread setjmp signal stdio stdlib string sys/stat sys/time time unistd wchar";
  const includes = [...ours, ...libc.split(" ").map((name) => `${name}.h`)]
    .map((name) => `#include <${name}>\n`)
    .join("");
  const tree = llvm("clang", ["-fsyntax-only", "-Xclang", "-ast-dump", `-I${root}/runtime/include`, "-x", "c", "-"], {
    input: includes,
  }).stdout;
  const declared = tree.matchAll(
    /^[|`| -]{2,4}(?:Function|Typedef|Var|EnumConstant)Decl (?!.*implicit).*? ([a-zA-Z]\w*) '/gm,
  );
  const names = [...new Set([...declared].map(([, name]) => name))];
  expect(names.length).toBeGreaterThan(1000);

  const environment = diskEnvironment();
  for (let part = 0; part < 8; part++) {
    const uses = names
      .filter((_, index) => index % 8 === part)
      .map((name, index) => `#undef ${name}\nextern __typeof__(${name}) *use${index};\n`);
    const { text, messages } = run(includes + uses.join(""), {}, environment);
    expect(messages).toEqual([]);
    expect(llvm("clang", ["-fsyntax-only", "-w", "-x", "c", "-"], { input: text }).stderr).toBe("");
  }
});
