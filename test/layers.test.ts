// The project's own lint configuration keeps imports pointing one way, lines plain, and passes from testing names.
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { root } from "./support/cli.ts";

const eslint = new ESLint({ cwd: root });

test.for([
  ["ir/a.ts", 'import "../passes/pass.ts";', "'ir' may not depend on 'passes'"],
  ["openacc/rules/a.ts", 'export type { Unit } from "../../c/index.ts";', "'openacc' may not depend on 'c'"],
  ["c/emit/a.ts", 'void import("../../fortran/index.ts");', "'c' may not depend on 'fortran'"],
  ["source/a.ts", 'export type T = import("../ir/entity.ts").Type;', "'source' may not depend on 'ir'"],
  ["driver/a.ts", 'export * from "../index.ts";', "'driver' may not depend on 'index.ts'"],
  ["check/a.ts", 'import "fs";', "'check' takes an Environment, not 'fs'"],
  ["openacc/a.ts", "process.exit();", "'openacc' takes an Environment, not 'process'"],
  ["novel/a.ts", "", "'novel' needs a place in scripts/layers.js"],
  ["c/emit/a.ts", 'import "../syntax/reader.ts";\nimport "../../ir/module.ts";\nimport "node:path";', undefined],
  ["cli/a.ts", 'import "node:fs";\nimport "../lsp/server.ts";\nprocess.exit();', undefined],
] as const)("src/%s with %j", async ([path, code, fault]) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: `src/${path}` });
  expect(messages.map(({ message }) => message.split(";")[0])).toEqual(fault ? [fault] : []);
});

test.for([
  ['import "./statements.ts";', "This import leads back here"],
  ['export * from "./statements.ts";', "This import leads back here"],
  ['export type { emitStatements } from "./statements.ts";', undefined],
  ['import "./types.ts";', undefined],
  ["export const a = [1].at(0)!;", "Forbidden non-null assertion."],
  ["export const a = 1 as unknown;", "Do not use any type assertions."],
  ["export const a = [1] as const;", undefined],
  ["export const a = (b: number): number => (b ? 1 : b > 1 ? 2 : 3);", "Do not nest ternary expressions."],
  ["export const a = (b: number[]): number => (b[0] = 1);", "Give this assignment a statement of its own."],
  ["for (let a = 0; a < 9; a += 2) Math.max(a);", undefined],
] as const)("a clean folder with %s", async ([code, fault]) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: "src/fortran/emit/body.ts" });
  expect(messages.map(({ message }) => message.split(/[,;]/)[0])).toEqual(fault ? [fault] : []);
});

const PRELUDE = `import type { Operation } from "../ir/operation.ts";
import { calledSymbol } from "./analysis/variables.ts";
export const both = [calledSymbol];
export const judge = (op: Operation): unknown => `;

test.for([
  ['op.name.endsWith(".add")', "an op"],
  ['op.parent?.definition.name === "fir.if"', "an op"],
  ["[op].map(({ name }) => /add/.test(name))", "an op"],
  ['calledSymbol(op) === "add"', "a callee"],
  ['{ const callee = calledSymbol(op) ?? ""; return /^add/.test(callee); }', "a callee"],
  ["`'${op.name}' is not supported`", undefined],
  ["op.definition.meaning.arithmetic ?? op.fields.name", undefined],
] as const)("a pass with %s", async ([code, subject]) => {
  const [{ messages }] = await eslint.lintText(`${PRELUDE}${code};`, { filePath: "src/passes/rewrite.ts" });
  const faults = subject ? [`Ask what ${subject} means, not its name`] : [];
  expect(messages.map(({ message }) => message.split(";")[0])).toEqual(faults);
});
