import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, root, runProgram } from "../support/cli.ts";

const applications = join(root, "test/programs/applications");

test("the files that are packed compile each language, with the addon or WebAssembly", () => {
  const folder = folderWith();
  const { files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const name of [...files, "package.json"]) cpSync(join(root, name), join(folder, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  const sources = ["heat2d.c", "line_fit.cpp", "tiled_gemm.f90"].map((name) => join(applications, name));
  const [addon, wasm] = ["addon", "wasm"].map((ACCLOWER_PARSER) =>
    runProgram(process.execPath, ["bin/acclower.js", ...sources], { cwd: folder, env: { ACCLOWER_PARSER } }),
  );
  expect([addon.status, addon.stdout.match(/^module /gm)?.length]).toEqual([0, 3]);
  expect(wasm).toEqual(addon);
});

test("the README's commands and examples are true", () => {
  const readme = readFileSync(join(root, "README.md"), "utf8");
  const commands = [...readme.matchAll(/^npm start -- (?!run|build)(.*)/gm)];
  expect(commands.length).toBeGreaterThan(0);
  for (const [, args] of commands) expect(acclower(args.split(" ")).status, args).toBe(0);

  const block = (language: string) => new RegExp(`\n\n\`\`\`${language}\n([^]*?)\`\`\``).exec(readme)![1];
  const compile = (text: string) => acclower(["saxpy.c"], { cwd: folderWith({ "saxpy.c": text }) });
  const squeezed = (text: string) => text.replace(/%\w+/g, "%").replace(/\s+/g, " ").trim();
  const output = squeezed(compile(block("c")).stdout);
  for (const part of block("mlir").split(/\.\.\.|\n/)) expect(output).toContain(squeezed(part));
  expect(compile(block("c").replace("copyin", "copyinn")).stderr).toBe(block(""));
});
