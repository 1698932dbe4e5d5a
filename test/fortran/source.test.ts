import { expect, test } from "vitest";
import { scanModules } from "../../src/fortran/index.ts";
import { readSource } from "../../src/fortran/source/index.ts";
import { SourceFile } from "../../src/source/text.ts";
import { analyse, contextOf } from "./support.ts";

function joined(path: string, lines: string[], files = {}) {
  const context = contextOf({ path, files });
  const { text } = readSource(new SourceFile(path, lines.join("\n")), context).text;
  expect(context.diagnostics.all).toEqual([]);
  return text
    .trimEnd()
    .split("\n")
    .map((line) => line.slice(1).replace(/ +(?=([^'"]*['"][^'"]*['"])*[^'"]*$)/g, " "));
}

test.for<[string, string[], string[]]>([
  ["case and comments", ["PRINT *, 'It''s ! Here' ! Not this"], ["print *, 'It''s ! Here'"]],
  ["semicolons", ["a = 1; b = ';';; 10 c = 2;"], ["a = 1", "b = ';'", "10 c = 2"]],
  ["a split name", ["ab& ! why", "", "! note", "  &cd = 1"], ["abcd = 1"]],
  ["a continued line with no mark", ["call&", "f"], ["call f"]],
  ["a string continued with no mark", ["s = 'a &", "   b'"], ["s = 'a b'"]],
  ["a split string", ["s = 'a & &", "   & b'"], ["s = 'a &  b'"]],
  [
    "a continued directive",
    ["!$ACC parallel &", "! note", " !$acc& Copy(a) & ! more", "!$acc async"],
    ["!$acc parallel copy(a) async"],
  ],
  [
    "a directive's words at a line's end",
    ["!$acc parallel&", "!$acc&copy&", "!$acc&in(a, wait&", "!$acc&s)"],
    ["!$acc parallel copyin(a, waits)"],
  ],
  ["lookalikes of sentinels", ["!$accx", "! $acc loop", "!$omp do", "x = 1 !$acc loop"], ["x = 1"]],
  ["the conditional sentinel", ["!@acc use openacc"], ["use openacc"]],
  ["a saved file's marks", ["\xef\xbb\xbfa = &\r", "\f\t1\r"], ["a = 1"]],
  ["Hollerith text in a format", ["10 format(3HA!', 1x)"], [`10 format("A!'", 1x)`]],
])("free form: %s", ([, lines, expected]) => expect(joined("a.f90", lines)).toEqual(expected));

test.for<[string, string[], string[]]>([
  ["comments", ["C one", "* two", "   ! three", "d     four", "      X = 1 ! five"], ["x=1"]],
  ["blanks and labels", [" 1 0  GO TO 1 0", "     0 A B = 1 000"], ["10 goto10", "ab=1000"]],
  ["continuation marks", ["      a = 1", "C", "     !+ 2", "     $+ 3"], ["a=1+2+3"]],
  ["sequence numbers", ["      a = 1".padEnd(72) + "PROG0010"], ["a=1"]],
  ["a string padded to column 72", ["      s = '".padEnd(69, "x"), "     +y'"], [`s='${"x".repeat(58)}   y'`]],
  ["tabs", ["10\ta = 1", "\t1+ 2", "\tb = 3"], ["10 a=1+2", "b=3"]],
  ["sentinels", ["C$ACC parallel loop", "*$acc&gang", "!$acc0wait"], ["!$acc parallel loop gang", "!$acc wait"]],
  ["a directive's word split", ["c$acc update dev", "c$acc&ice(a", "c$acc&b)"], ["!$acc update device(ab)"]],
  [
    "Hollerith constants",
    ["      call f(4HA, B)", "      real*8 h", "      data a/2*1H!/"],
    ['callf(h"A, B")', "real*8h", 'dataa/2*h"!"/'],
  ],
  ["lines that suit both forms", ["      a = 1 +".padEnd(72) + "&", "     & 2"], ["a=1+2"]],
])("fixed form: %s", ([, lines, expected]) => expect(joined("a.f", lines)).toEqual(expected));

test("fixed form tells loops from assignments, and functions from arrays", () => {
  const lines = [
    "real function f(n)",
    "real function(3), do 10 i, if(2)",
    "do 10 i = 1.5",
    "if(1) = 2",
    "do 10 i = 1, 5",
  ];
  const { program, findings } = analyse(
    [...lines.map((line) => `      ${line}`), "10    if (n.eq.1.or.n.eq.2) call = 3", "      end"].join("\n"),
    { path: "a.f" },
  );
  expect(findings).toEqual([]);
  expect(program.units[0].body.map(({ kind }) => kind)).toEqual(["assignment", "assignment", "do"]);
  expect(program.units[0].scope.variables.map(({ name }) => name).sort()).toEqual([
    "call",
    "do10i",
    "f",
    "function",
    "i",
    "if",
    "n",
  ]);
});

test("an indented sentinel in fixed form gets a warning", () => {
  expect(analyse("      !$acc wait\n      end", { path: "a.f" }).findings).toEqual([
    expect.stringMatching(/^1:7: .*\[mistyped-sentinel\]/),
  ]);
});

test("an include is found beside its includer, and errors point into it", () => {
  const files = { "d/one.h": "include 'e/two.h'", "d/e/two.h": "\n  x = 1 + &\n   'a'" };
  expect(analyse("include 'one.h'\nend", { path: "d/a.f90", files }).findings).toEqual([
    "2:7: no '+' applies to integer(4) and character [type]",
  ]);
  expect(analyse("include 'a.h'\nend", { files: { "a.h": "include 'a.h'" } }).findings).toEqual([
    "1:1: 'a.h' includes itself [limit]",
  ]);
});

test("what a scan for modules read is not used once an include has changed or is hidden", () => {
  const text = "include 'a.h'\nend";
  const before = { "inc/a.h": "x = 1" };
  for (const after of [{ "inc/a.h": "stop" }, { ...before, "a.h": "stop" }]) {
    scanModules(new SourceFile("a.f90", text), contextOf({ files: before, includeFolders: ["inc"] }));
    expect(analyse(text, { files: after, includeFolders: ["inc"] }).program.units[0].body[0].kind).toBe("stop");
  }
});

test("modules are found without parsing", () => {
  const text =
    "module A\nuse b, only: x\nuse :: c\nuse, intrinsic :: d\nuser = 1\nmodule procedure e\nend\nsubmodule (p:q) r\nuse a\nend";
  expect(scanModules(new SourceFile("a.f90", text), contextOf())).toEqual({
    defines: ["a", "p-r"],
    uses: ["b", "c", "p-q"],
  });
});
