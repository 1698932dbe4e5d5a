import { expect, test } from "vitest";
import { memory, run } from "./support.ts";

const free = (source: string, files = {}) => run(source, { language: "fortran" }, memory(files).environment).text;
const fixed = (source: string) => run(source, { language: "fortran", fixedForm: true }).text;

test("lines without macros keep every byte", () => {
  const source = "  a = b // 'it''s \\' ! don't /* \\\n\tx = (/ 1, 2 /) &\r\n ! N\n";
  expect(free(`#define N 4\n${source}`)).toBe(`\n${source}`);
});

test("macros are replaced in code and directives, but not in literals or comments", () => {
  const source =
    "#define N 4 ! size\n#define RP 8\n#define ACC !$acc\nx = N+1.eq.N // 'N' // 1._RP ! N\n!$acc loop tile(N)\nACC wait(N)\ns = 'a &\n &N' // N\n";
  expect(free(source).trim()).toBe(
    "x = 4+1.eq.4 // 'N' // 1._8\n!$acc loop tile(4)\n!$acc wait(4)\ns = 'a &\n &N' // 4",
  );
});

test("conditionals may stand between continuation lines", () => {
  const source =
    "call f(a, &\n#if defined(_OPENACC) && !defined(X) .and. 1 .lt. 2\n b, &\n#else\n ! it's /* \n#endif\n c)\n";
  expect(free(source).replace(/\n+/g, "\n")).toBe("call f(a, &\n b, &\n c)\n");
});

test("a condition may be in capitals, use Fortran's operators, and end in a comment", () => {
  const { text, messages } = run("#IF 1 .neqv. 0 .and. !defined(X) ! it's so\nx\n#ELSE\ny\n#ENDIF\n", {
    language: "fortran",
  });
  expect([text.trim(), messages]).toEqual(["x", []]);
});

test("an empty comment pastes, as in a traditional preprocessor", () => {
  expect(free("#define NAME(a) solve_/**/a\ncall NAME(r8)(x)\n").trim()).toBe("call solve_r8(x)");
});

test("arguments go on through continuation lines", () => {
  expect(free("#define F(a, b) \\\n b-a\nx = F(1, & ! c\n ! d\n  & y(2)) + 3\nz\n").trim()).toBe("x = y(2)-1 + 3\nz");
  expect(free("#define F(a) a+1\nx = F &\n (2) + F &\n * 3\n").trim()).toBe("x = 2+1 + F &\n * 3");
  expect(fixed("#define F(a, b) b-a\n      x = F(1,\nc\n     &  2) + 3\n")).toBe("\n      x = 2-1 + 3\n");
});

test("includes are inlined, and C's comments go", () => {
  expect(
    free('#include "h.inc"\n/* a\n b */\nx = K /* c */ + 1\n', { "h.inc": "#define K 2\ninteger x" }).replace(
      /\n+/g,
      "\n",
    ),
  ).toBe("\ninteger x\nx = 2  + 1\n");
});

test("fixed form is cut before macros are replaced, and continued after", () => {
  const line = "      x = LONG + 1".padEnd(72);
  const lines = fixed(`#define LONG ${"y+".repeat(40)}y\nc LONG\n${line}LONG0010\nc$acc wait(LONG)\n`)
    .trim()
    .split("\n");
  expect(lines).toEqual([
    "c LONG",
    `      x = ${"y+".repeat(31)}`,
    `     &${"y+".repeat(9)}y + 1`,
    `c$acc wait(${"y+".repeat(30)}y`,
    `!$acc&${"+y".repeat(10)})`,
  ]);
});

test("in fixed form, a literal that is continued keeps its column", () => {
  expect(fixed("#define NAME s\n      NAME = 'ab\n     &cd'\n")).toBe("\n      s = \n     &       'ab\n     &cd'\n");
});
