// The pages hang together, and the README shows what the command prints.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { acclower, folderWith, root } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";

const textOf = (page: string) => readFileSync(join(root, page), "utf8").replace(/^```[^]*?^```$/gm, "");
const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads somewhere, and every page is reached from the README", () => {
  const reached = new Set(["README.md"]);
  const broken = [];
  for (const page of reached) {
    for (const [link, path, anchor] of textOf(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor))) broken.push(page + link);
      else if (target.endsWith(".md")) reached.add(target);
    }
  }
  expect(broken).toEqual([]);
  expect(globSync("docs/**/*.md", { cwd: root }).filter((page) => !reached.has(page))).toEqual([]);
});

test("the README's MLIR and diagnostic are those of its source", () => {
  const [source, module, diagnostic] = ["c", "mlir", "text"].map((language) => blocksOf("README.md", language)[0]);
  const compile = (text: string) => acclower(["saxpy.c"], { cwd: folderWith({ "saxpy.c": text }) });
  const squeezed = (text: string) => text.replace(/%\w+/g, "%").replace(/\s+/g, " ").trim();
  const output = squeezed(compile(source).stdout);
  for (const part of module.split(/\.\.\.|\n/)) expect(output).toContain(squeezed(part));
  expect(compile(source.replace("copyin", "copyinn")).stderr).toBe(diagnostic);
});
