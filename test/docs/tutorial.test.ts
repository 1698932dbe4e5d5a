// Follows the tutorial: makes each of its edits, and runs each of its commands.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith, read, root, shell } from "../support/cli.ts";
import { standIn } from "../support/gpu.ts";
import { llvmTest } from "../support/llvm.ts";

/** The lines of a diff, before or after it. */
const sideOf = (diff: string, sign: "-" | "+") =>
  diff
    .split("\n")
    .filter((line) => line.startsWith(sign) || line.startsWith(" "))
    .map((line) => line.slice(1))
    .join("\n");

/** Times vary, and so does the element that the sanitizer meets first. */
const steady = (output: string) =>
  output
    .replace(/^( +\d+)( +\d+\.\d{3}){3}/gm, "$1")
    .replace(/'from\[\d+\]'/g, "'from[]'")
    .replace("-nan", "nan");

llvmTest("the tutorial's commands print what it shows", { timeout: 120_000 }, () => {
  const cwd = folderWith();
  const path = join(cwd, "heat.c");
  const blocks = [...read(root, "docs/tutorial.md").matchAll(/^```(\w+)\n([^]*?)^```$/gm)];
  expect(blocks.filter(([, language]) => language === "console")).toHaveLength(8);
  for (const [, language, text] of blocks) {
    if (language === "c") writeFileSync(path, text);
    else if (language === "diff") writeFileSync(path, read(path).replace(sideOf(text, "-"), sideOf(text, "+")));
    else {
      const commands = [...text.matchAll(/^\$ (.*)\n/gm)].map(([, command]) => command);
      const { stdout, stderr } = shell(commands.join(" && "), { cwd, env: standIn });
      expect(steady(stderr + stdout), commands[0]).toBe(steady(text.replace(/^\$ .*\n/gm, "")));
    }
  }
});
