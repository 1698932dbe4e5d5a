// The inputs that are mutated: the fixtures, their golden modules, the test programs, and the examples of the rules.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import { root } from "../../scripts/parser-sources.js";
import { acclower, execute, languageOf } from "../support.js";

export const separator = "// -----\n";

const extensions = { c: "c", cpp: "cpp", fortran: "f90", mlir: "mlir" };

function inputsIn(path) {
  const text = readFileSync(join(root, path), "latin1");
  const name = basename(path).replace(/\.golden$/, ".mlir");
  if (name.endsWith(".mlir")) return text.split(separator).map((piece) => ({ name, text: piece }));
  if (languageOf(path)) return [{ name, text }];
  if (!path.endsWith(".md")) return [];
  return [...text.matchAll(/^```(c|cpp|fortran|mlir)\n([^]*?)^```$/gm)].map(([, language, code]) => ({
    name: name.replace(/md$/, extensions[language]),
    text: code,
  }));
}

/** The valid modules, each also in generic form, which can spell ops that no custom form can. */
async function inBothForms(modules) {
  const input = modules.map(({ text }) => `${text}\n`).join(separator);
  const command = [...acclower, "opt", "--split-input-file", "--mlir-print-op-generic"];
  const { stdout } = await execute(command, { encoding: "latin1" }, Buffer.from(input, "latin1"));
  return stdout
    .split(separator)
    .flatMap((text, index) => (text ? [modules[index], { name: `generic-${modules[index].name}`, text }] : []));
}

/** Those whose paths match, without their lines of comments. */
export async function originalsMatching(pattern) {
  const inputs = globSync(["fixtures/**", "test/programs/**", "docs/rules/*.md"], { cwd: root })
    .sort()
    .filter((path) => pattern.test(path))
    .flatMap(inputsIn);
  const modules = inputs.filter(({ name }) => !languageOf(name));
  return [...inputs.filter(({ name }) => languageOf(name)), ...(await inBothForms(modules))]
    .map(({ name, text }) => ({ name, text: text.replace(/^[ \t]*(?:\/\/|!) .*\n/gm, "") }))
    .filter(({ text }) => /\w/.test(text));
}
