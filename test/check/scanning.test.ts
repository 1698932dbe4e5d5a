// What a code-scanning service needs of the formats that it reads.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { formatSarif } from "../../src/check/formats/sarif.ts";
import { rulePage } from "../../src/node/package.ts";
import { errorWithoutSite } from "../../src/source/resolved.ts";
import { catalogue, isRuleName } from "../../src/source/rules.ts";
import { acclower, folderWith } from "../support/cli.ts";
import { readSarif } from "../support/sarif.ts";

const misspelt = "void f(float *a) {\n#pragma acc data copyinn(a[0:4])\n;\n}\n";

interface Result {
  locations: { physicalLocation: { artifactLocation: { uri: string }; region: { startLine: number } } }[];
}

const placesIn = (results: Result[]) => results.map(({ locations }) => locations[0].physicalLocation);

test("paths are from the repository's root, wherever the command runs and however a file is named", () => {
  const top = folderWith({
    "repo/.git/HEAD": "",
    "repo/src/a.c": misspelt,
    "repo/b.c": misspelt,
    "repo/c.c": misspelt,
    "d.c": misspelt,
  });
  const check = (format: string) =>
    acclower(["check", "a.c", "../b.c", join(top, "repo/c.c"), "../../d.c", "--format", format], {
      cwd: join(top, "repo/src"),
    }).stdout;
  const { results, originalUriBaseIds } = readSarif(check("sarif"));
  const inside = ["b.c", "c.c", "src/a.c"];
  const locations = placesIn(results).map(({ artifactLocation }) => artifactLocation);
  expect(new Set(locations)).toEqual(
    new Set([...inside.map((uri) => ({ uri, uriBaseId: "%SRCROOT%" })), { uri: pathToFileURL(join(top, "d.c")).href }]),
  );
  expect(originalUriBaseIds).toEqual({ "%SRCROOT%": { uri: pathToFileURL(join(top, "repo/")).href } });
  expect(
    check("github")
      .match(/(?<=file=)[^,]+/g)
      ?.sort(),
  ).toEqual([join(top, "d.c"), ...inside]);
});

test("a line that a marker numbers zero is given as the first", () => {
  const cwd = folderWith({ "a.c": misspelt.replace("#pragma", '# 0 "model.tmpl"\n#pragma') });
  const { results } = readSarif(acclower(["check", "a.c", "--format", "sarif"], { cwd }).stdout);
  expect(placesIn(results)).toMatchObject([{ artifactLocation: { uri: "model.tmpl" }, region: { startLine: 1 } }]);
  expect(acclower(["check", "a.c", "--format", "github"], { cwd }).stdout).toContain("file=model.tmpl,line=1,");
});

test("every rule has a full description in whole sentences, within GitHub's 1,024 characters", () => {
  const diagnostics = Object.keys(catalogue)
    .filter(isRuleName)
    .map((rule) => errorWithoutSite(rule, "a fault"));
  const { rules } = readSarif(formatSarif(diagnostics, { root: "/", pageOf: rulePage })).tool.driver;
  expect(rules).toHaveLength(diagnostics.length);
  for (const { id, fullDescription, help } of rules) {
    expect(fullDescription.text, id).toMatch(/^[^#|\n][^\n]{10,1022}[.:]$/);
    expect(help.markdown, id).not.toContain(".md)");
  }
});
