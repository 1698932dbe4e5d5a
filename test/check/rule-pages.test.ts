// Every rule has a page, and the page's examples do what it says.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { catalogue } from "../../src/source/rules.ts";
import { checkFiles, programDiagnostics } from "../../src/driver/check.ts";
import { noSourceFlags } from "../../src/driver/flags.ts";
import { isSourcePath, optionsFor } from "../../src/driver/inputs.ts";
import { diskWorkspace } from "../../src/node/environment.ts";
import { acclower, folderWith, root } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const folder = join(root, "docs/rules");
const extensions: Record<string, string> = { c: "c", cpp: "cpp", fortran: "f90", mlir: "mlir" };
/** A page cannot hold a file that is not text, or a bug that we know of. */
const withoutExamples = ["encoding", "internal-error", "plugin"];
const workspace = diskWorkspace();

/** The files under a heading. One whose first line is a comment with a file's name has that name. */
function filesUnder(page: string, heading: string) {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) ?? "";
  const blocks = [...section.matchAll(/^```(\w+)\n([^]*?)^```$/gm)].filter(([, language]) => language in extensions);
  expect(blocks.length).toBeGreaterThan(0);
  const nameOf = (language: string, code: string) =>
    /^(?:\/\/|!) (\w+\.\w+)\n/.exec(code)?.[1] ?? `example.${extensions[language]}`;
  return Object.fromEntries(blocks.map(([, language, code]) => [nameOf(language, code), code]));
}

async function rulesBrokenBy(files: Record<string, string>, command: string | undefined) {
  const cwd = folderWith(files);
  if (command) {
    const { status, stderr } = acclower(command.split(" "), { cwd });
    const rules = [...stderr.matchAll(/ ?\[([a-z-]+)\]$/gm)].map(([, rule]) => rule);
    expect(status, stderr).toBe(rules.length > 0 ? 1 : 0);
    return [...new Set(rules)];
  }
  const paths = Object.keys(files)
    .filter(isSourcePath)
    .map((name) => join(cwd, name));
  const checked = await checkFiles(
    paths.map((path) => ({ path, options: optionsFor(path, noSourceFlags()) })),
    workspace,
  );
  return [...new Set(programDiagnostics(checked, {}).map(({ rule }) => rule))];
}

test("the pages are those of the catalogue's rules", () => {
  const pages = readdirSync(folder).filter((name) => name !== "README.md");
  expect(pages.sort()).toEqual(
    Object.keys(catalogue)
      .map((name) => `${name}.md`)
      .sort(),
  );
});

describe.each(Object.entries(catalogue).filter(([name]) => !withoutExamples.includes(name)))(
  "%s",
  (name, { severity }) => {
    const page = readFileSync(join(folder, `${name}.md`), "utf8");
    const command = /run with `acclower (.*)`/.exec(page)?.[1];
    if (severity === "remark") {
      test("the example gives the remarks shown", () => {
        const { stdout } = acclower(["remarks", "."], { cwd: folderWith(filesUnder(page, "Example")) });
        const shown = /^```text\n([^]*?)\n```$/m.exec(page)![1].split("\n");
        for (const line of shown) expect(line).toContain(`[${name}]`);
        expect(stdout.split("\n")).toEqual(expect.arrayContaining(shown));
      });
      return;
    }
    (command?.startsWith("build") ? llvmTest : test)(
      "the wrong example breaks this rule alone, and the right one none",
      async () => {
        expect(await rulesBrokenBy(filesUnder(page, "Wrong"), command)).toEqual([name]);
        expect(await rulesBrokenBy(filesUnder(page, "Right"), command)).toEqual([]);
      },
    );
  },
);

test("explain prints a page, lists the rules, and suggests a name", () => {
  expect(acclower(["explain", "loop-form"]).stdout).toBe(readFileSync(join(folder, "loop-form.md"), "utf8"));
  expect(acclower(["explain"]).stdout.trimEnd().split("\n")).toHaveLength(Object.keys(catalogue).length);
  expect(acclower(["explain", "loop-from"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("'loop-form'"),
  });
});
