// `acclower test`, on folders of a user's own.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith } from "../support/cli.ts";

function suite(files: Record<string, string>) {
  const cwd = folderWith(files);
  return {
    run: (...args: string[]) => acclower(["test", ...args], { cwd }),
    path: (name: string) => join(cwd, name),
    read: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

const failure = (text: string) => ({ status: 1, stdout: expect.stringContaining(text) });

test("a golden file is first missing, then recorded, then compared", () => {
  const { run, path, read } = suite({
    "a b.c": "// acclower: --emit cir -DN='1 + 2'\nint n = N;\n",
    "deep/m.mlir": "acc.wait\n",
  });
  expect(run(".")).toMatchObject(failure("a b.c.golden is missing"));
  expect(run(".", "--update")).toMatchObject({ status: 0, stdout: expect.stringContaining("2 updated") });
  expect(read("a b.c.golden")).toContain("@n = #cir.int<3>");
  writeFileSync(path("deep/m.mlir.golden"), read("deep/m.mlir.golden").replaceAll("\n", "\r\n"));
  expect(run(".", "-j2")).toMatchObject({ status: 0, stdout: "2 passed\n" });

  writeFileSync(path("deep/m.mlir"), 'acc.wait attributes {s = "<&>"}\n');
  const added = '\x1b[32m+  acc.wait attributes {s = "<&>"}';
  expect(run(".", "--color", "--junit", "report.xml")).toMatchObject(failure(added));
  expect(read("report.xml")).toMatch(/tests="2" failures="1".*<failure .*&#60;&#38;&#62;/s);
  expect(run(".", "--filter", "\\.c$", "-v").stdout).toBe("PASS a b.c\n1 passed\n");
});

test("an orphaned golden file fails, and --update removes only ours", () => {
  const { run, path } = suite({ "gone.c.golden": "", "other.txt.golden": "", "help.c": "// acclower: ignore\n" });
  expect(run(".")).toMatchObject(failure("gone.c.golden is orphaned"));
  expect(run(".", "-u").status).toBe(0);
  expect(["gone.c.golden", "other.txt.golden"].map((name) => existsSync(path(name)))).toEqual([false, true]);
  expect(run(".")).toMatchObject({ status: 1, stderr: expect.stringContaining("no tests were found") });
});

test("diagnostics are recorded, unless the input expects them", () => {
  const bad = (comment: string) => `${comment}\nint n = missing;\n`;
  const { run, read, path } = suite({
    "recorded.c": bad(""),
    "expected.c": bad("// expected-error@+1 {{missing}}"),
    "wrong.c": bad("// expected-warning@+1 {{missing}}"),
  });
  expect(run(".", "-u").stdout).toMatch(
    /FAIL wrong\.c.*unexpected error.*was not produced.*1 passed, 1 updated, 1 failed/s,
  );
  expect(read("recorded.c.golden")).toMatch(/^\/\/ recorded\.c:2:9: error: .*Exit status: 1/ms);
  expect(existsSync(path("expected.c.golden"))).toBe(false);
});

test("a wrong header fails, and is never recorded", () => {
  const { run, path } = suite({ "m.mlir": "// acclower: --no-such-pass\n" });
  expect(run("m.mlir", "-u")).toMatchObject(failure("unknown option or pass 'no-such-pass'"));
  expect(existsSync(path("m.mlir.golden"))).toBe(false);
});

test("a folder with an acclower.test is one program", () => {
  const { run } = suite({
    "program/acclower.test": "check\n",
    "program/main.c": "void f(void);\nint main(void) {\n#pragma acc serial\n  f(); // expected-error {{'f'}}\n}\n",
    "program/f.c": "void f(void) {}\n",
  });
  expect(run(".", "-v")).toMatchObject({ status: 0, stdout: "PASS program/acclower.test\n1 passed\n" });
});
