// Builds the library, and uses it from a project outside this one.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compile, parse, runPasses, UsageError } from "../src/index.ts";
import { folderWith, root, runProgram } from "./support/cli.ts";

const page = readFileSync(join(root, "docs/api.md"), "utf8");
const examples = [...page.matchAll(/```js\n(.*?)```/gs)].map(([, code], at) => [`example${at}.mts`, code] as const);
const node = (args: string[], cwd = root) => runProgram(process.execPath, args, { cwd });

function project(files: Record<string, string>) {
  const folder = folderWith(files);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/acclower"));
  symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"));
  return folder;
}

beforeAll(() => expect(node(["scripts/build-library.js"])).toMatchObject({ status: 0 }), 120_000);

test.for(examples)("the documented %s runs", ([, code]) => {
  expect(node(["main.mjs"], project({ "main.mjs": code }))).toMatchObject({ status: 0, stderr: "" });
});

test("the documented examples pass the type checker, and a wrong field does not", () => {
  const wrong = 'import { acc, parse } from "acclower";\nparse("").module?.collect(acc.LoopOp)[0].fields.nothing;\n';
  const files = { ...Object.fromEntries(examples), "wrong.mts": wrong };
  const options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  const { stdout } = node(
    [join(root, "node_modules/typescript/bin/tsc"), ...options, ...Object.keys(files)],
    project(files),
  );
  expect(stdout.match(/^\S+: error \w+/gm)).toEqual(["wrong.mts(2,49): error TS2339"]);
});

test("a file with an error has no module, and the others still compile", async () => {
  const { modules, diagnostics } = await compile({
    "user.f90": "program p\n  use sizes\n  print *, n\nend program\n",
    "sizes.f90": "module sizes\n  integer, parameter :: n = 3\nend module\n",
    "bad.c": "int f(void) { return missing; }\n",
  });
  expect(Object.keys(modules).sort()).toEqual(["sizes.f90", "user.f90"]);
  expect(diagnostics.map(({ site }) => site?.path)).toEqual(["bad.c"]);
});

test("one call's files are not seen by the next", async () => {
  const source = '#include "n.h"\nint n = N;\n';
  const errors = async (files: Record<string, string>) => (await compile({ "a.c": source, ...files })).diagnostics;
  expect(await errors({ "n.h": "#define N 1\n" })).toEqual([]);
  expect(await errors({ "n.h": "#error changed\n" })).not.toEqual([]);
  expect((await errors({}))[0].message).toContain("n.h");
});

test("a wrong call throws, and malformed text does not", async () => {
  await expect(compile({ "a.c": "" }, { flags: ["--nonsense"] })).rejects.toThrow(UsageError);
  await expect(compile({ "a.txt": "" })).rejects.toThrow(UsageError);
  expect(() => runPasses(parse("").module!, "no-such-pass")).toThrow(UsageError);
  expect(parse("func.func", "x.mlir").diagnostics[0].site).toMatchObject({ path: "x.mlir", line: 1 });
});
