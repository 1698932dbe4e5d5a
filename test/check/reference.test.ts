// The reference tables in the docs are made from the directive tables and the catalogue. `vitest -u` rewrites them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { catalogue } from "../../src/source/rules.ts";
import { clauseForms, type ClauseForm } from "../../src/openacc/clauses.ts";
import { directives } from "../../src/openacc/directives.ts";
import { root } from "../support/cli.ts";

const code = (text: string) => `\`${text}\``;
const table = (rows: string[][]) =>
  rows
    .toSpliced(
      1,
      0,
      rows[0].map(() => "---"),
    )
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");

async function expectSections(page: string, sections: Record<string, string>) {
  const path = join(root, "docs", page);
  let text = readFileSync(path, "utf8");
  for (const [name, content] of Object.entries(sections)) {
    const section = new RegExp(`(<!-- ${name} -->)[^]*(<!-- /${name} -->)`);
    expect(text).toMatch(section);
    text = text.replace(section, (_, start, end) => `${start}\n\n${content}\n\n${end}`);
  }
  await expect(await format(text, { ...(await resolveConfig(path)), filepath: path })).toMatchFileSnapshot(path);
}

const argumentNames = {
  variable: "var",
  integer: "int",
  constant: "const",
  size: "const or *",
  condition: "cond",
  device: "device",
  procedure: "name",
  integerOrStar: "int or *",
};

function argumentsOf({ takes, most, words, modifiers = [], labels = {}, parenthesesOptional }: ClauseForm) {
  if (!takes) return "";
  const plain = takes === "word" ? words!.join(" or ") : argumentNames[takes] + (most === 1 ? "" : ", ...");
  const prefixes = [...modifiers, ...Object.keys(labels)].map((prefix) => code(`${prefix}:`));
  return [code(plain) + (parenthesesOptional ? " or none" : ""), prefixes.join(" ")].filter(Boolean).join("; ");
}

test("docs/openacc.md has the directives and clauses", async () => {
  const directiveRows = Object.entries(directives).map(([name, { section, summary, clauses }]) => {
    const allowed = Object.entries(clauses).map(([clause, count]) => {
      const shown = /perDevice/i.test(count) ? `**${clause}**` : clause;
      return count === "once" || count === "perDevice" ? `${shown}¹` : shown;
    });
    return `- ${code(name)} (${section}). ${summary}${allowed.length > 0 ? ` Clauses: ${allowed.join(", ")}.` : ""}`;
  });
  const clauseRows = Object.entries(clauseForms).map(([name, form]) => [code(name), argumentsOf(form), form.summary]);
  await expectSections("openacc.md", {
    directives: directiveRows.join("\n"),
    clauses: table([["Clause", "Arguments; modifiers", "Meaning"], ...clauseRows]),
  });
});

test("docs/rules/README.md has the rules", async () => {
  const rules = Object.entries(catalogue);
  const topics = [...new Set(rules.map(([, { topic }]) => topic))].map((topic) => {
    const rows = rules
      .filter(([, rule]) => rule.topic === topic)
      .map(([name, { severity, summary }]) => [
        `[${name}](${name}.md)`,
        severity.replace("either", "error or warning").replace("waivable", "error, unless disabled"),
        summary,
      ]);
    return `## ${topic}\n\n${table([["Rule", "Severity", "When"], ...rows])}`;
  });
  await expectSections("rules/README.md", { rules: topics.join("\n\n") });
});
