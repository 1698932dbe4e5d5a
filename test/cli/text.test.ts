// Names, strings and paths stay text in all that we write. Each format is read back by its own tool.
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, runProgram, shell } from "../support/cli.ts";
import { llvmTest, verifyWith } from "../support/llvm.ts";
import { readSarif } from "../support/sarif.ts";
import { testWith } from "../support/tools.ts";

const path = 'é "$(x)" \\n %0A,::\n::error::\x1b[31m.c';
const bound = "a&lt;b [c](1) {0} <x>";
const source = `#pragma acc routine seq bind("${bound}")
void f(void);
char text[] = "\\" } %0 \\\\22 // \\n";
void run(void) {
#pragma acc serial
  f();
}
`;
const run = (...args: string[]) => acclower([...args, path], { cwd: folderWith({ [path]: source }) });

llvmTest("in MLIR", () => {
  const module = verifyWith("mlir-opt", run("--mlir-print-debuginfo").stdout, ["--mlir-print-debuginfo"]);
  const unquoted = [...module.matchAll(/"([^"\n]*)"/g)].map(([, text]) =>
    decodeURIComponent(text.replace(/%|\\\\|\\/g, (mark) => (mark === "\\" ? "%" : encodeURIComponent(mark[0])))),
  );
  expect(unquoted).toEqual(expect.arrayContaining([path, bound, '" } %0 \\22 // \n\0']));
});

test("in JSON", () => {
  expect(JSON.parse(run("check", "--format", "json").stdout)).toMatchObject([
    { file: path, message: expect.stringContaining(bound) },
  ]);
  expect(JSON.parse(run("routines", "--format", "json").stdout)[0]).toMatchObject({ file: path, bind: bound });
});

test("in SARIF", () => {
  const [{ message, locations }] = readSarif(run("check", "--format", "sarif").stdout).results;
  expect(decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)).toBe(path);
  expect(message.text).toContain("a&lt;b \\[c\\](1) {{0}} <x>");
});

test("in SARIF, a fault with no place belongs to the run", () => {
  const { results, invocations } = readSarif(acclower(["check", "gone.c", "--format", "sarif"]).stdout);
  expect(results).toEqual([]);
  expect(invocations).toMatchObject([
    {
      executionSuccessful: false,
      toolExecutionNotifications: [{ message: { text: expect.stringContaining("gone.c") } }],
    },
  ]);
});

test("in annotations", () => {
  const [, properties, message] = /^::error ([^:\n]*)::(.*)\n$/.exec(run("check", "--format", "github").stdout)!;
  const file = properties.split(",")[0].replace("file=", "");
  expect([decodeURIComponent(file), message.includes(bound)]).toEqual([path, true]);
});

testWith("dot")("in Graphviz", () => {
  const { stdout, stderr } = runProgram("dot", ["-Tjson"], { input: run("routines", "--format", "dot").stdout });
  const drawn = JSON.parse(stdout).objects[0]._ldraw_.flatMap(({ text }: { text?: string }) => text ?? []);
  expect([drawn, stderr]).toEqual([["f", `seq bind(${bound})`], ""]);
});

test("on a terminal", () => {
  const shown = path.replace("\n", "␊").replace("\x1b", "␛");
  expect(run("check").stderr.startsWith(`${shown}:1:`)).toBe(true);
  expect(run("routines").stdout).toContain(`${shown}:1\n`);
});

llvmTest("in dependency files", () => {
  const headers = ["a #$(x): é.h", "CC=b.h", "c%.h"];
  const cwd = folderWith({
    ...Object.fromEntries([...headers, "d;touch e.h"].map((name) => [name, ""])),
    "a.c": headers.map((name) => `#include "${name}"\n`).join(""),
    "b.c": '#include "d;touch e.h"\n',
    Makefile: "a.o: a.c\n\t@echo $(CC) again\n-include a.d\n",
  });
  expect(shell("acclower build -c -MMD -MP a.c; make -s", { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
  for (const name of headers) {
    utimesSync(join(cwd, name), new Date(), new Date(Date.now() + 60_000));
    expect(shell("make -s CC=cc", { cwd }).stdout).toBe("cc again\n");
    utimesSync(join(cwd, name), 0, 1);
  }
  expect(acclower(["build", "-c", "-MMD", "b.c"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has ";" in it'),
  });
});
