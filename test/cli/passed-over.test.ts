// The page on what has no effect is made from the tables. `npx vitest run test/cli/passed-over -u` writes it again.
import { expect, test } from "vitest";
import { otherFlags } from "../../src/driver/other-flags.ts";
import { spellings } from "../../src/driver/spellings.ts";
import { dirRows, gccAttributeRows, gccRows } from "../../src/fortran/source/directive-table.ts";
import { clauseRows, directiveRows } from "../../src/openmp/tables.ts";
import { gnuAttributes } from "../../src/preprocess/attribute-table.ts";
import { pragmaRows } from "../../src/preprocess/pragma-table.ts";
import { wordsOf, type TreatmentRow } from "../../src/source/treatment.ts";

type Rows = readonly TreatmentRow<string>[];

const sentence = (text: string) => `${text.replace(/(?<!\w)'(\S[^']*)'(?!\w)/g, "`$1`")}.`;

function table(rows: Rows, spell = (name: string) => name) {
  const names = (list: string) => wordsOf(list).map((name) => `\`${spell(name)}\``);
  const withEffect = (foreign: boolean) =>
    rows.flatMap(([list, treatment]) =>
      "effect" in treatment && (treatment.effect === "foreign") === foreign ? names(list) : [],
    );
  const lines = [
    [withEffect(false), "Has its effect."],
    [withEffect(true), "A comment, as to gfortran and Flang, with a warning that Intel's compiler acts on it."],
    ...rows.flatMap(([list, each]) => ("harmless" in each ? [[names(list), `None: ${sentence(each.harmless)}`]] : [])),
    ...rows.flatMap(([list, each]) =>
      "refused" in each ? [[names(list), `An error: ${sentence(each.refused)}`]] : [],
    ),
  ] as [string[], string][];
  const body = lines.filter(([list]) => list.length > 0).map(([list, text]) => `| ${list.join(", ")} | ${text} |`);
  return ["| Names | Effect |", "| --- | --- |", ...body].join("\n");
}

const page = [
  "# What is passed over",
  "<!-- Generated from the tables in src, by test/cli/passed-over.test.ts. -->",
  "Each flag, attribute, pragma and directive has its effect, or cannot change what a correct program does, or is an error.",
  "## Flags",
  "[Commands](../commands.md) describes those that have an effect, in some commands or in all. Any other is an error.",
  table(otherFlags),
  "## Other spellings",
  "A list of keywords, as in `-gpu=cc80,nofma`, `-check bounds` or `-h acc`, is shown one keyword at a time, after `=`.",
  [
    "| Theirs | Ours |",
    "| --- | --- |",
    ...spellings.map(([theirs, ours]) => `| \`${wordsOf(theirs).join("`, `")}\` | \`${ours}\` |`),
  ].join("\n"),
  "## Attributes",
  "Any other in `__attribute__`, `[[gnu::...]]` or `[[clang::...]]` is an error. As in GCC and Clang, `[[...]]` is ignored " +
    "if it has another prefix, or has none and is not the standard's. `__declspec` is a syntax error.",
  table(gnuAttributes),
  "## Pragmas",
  "Any other that starts with `STDC`, `GCC` or `clang` is an error. The rest mean nothing to GCC or Clang, and are ignored.",
  table(pragmaRows, (name) => name.replace(".", " ")),
  "## Fortran's directives",
  "Any other after `!GCC$` is an error.",
  table(
    [
      ...gccRows.slice(1),
      ...gccAttributeRows.map(([list, each]) => [list.replace(/\w+/g, "attributes.$&"), each] as const),
    ],
    (name) => `!GCC$ ${name.replace(".", " ")}`,
  ),
  "Any other after `!DIR$` or `!DEC$` is a comment, as it is to gfortran and Flang. `fixed` or `free` is an error if it would " +
    "change the source form.",
  table(dirRows),
  "## OpenMP's directives",
  "These apply [with `-fopenmp`](../openmp.md). Any other is an error.",
  table(directiveRows, (name) => name.replaceAll("_", " ")),
  "## OpenMP's clauses",
  table(clauseRows),
];

test("the reference page is up to date", async () => {
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/reference/passed-over.md");
});

test("no table treats a name in two ways", () => {
  const tables: Rows[] = [otherFlags, gnuAttributes, pragmaRows, gccRows, dirRows, directiveRows, clauseRows];
  for (const rows of tables) {
    const names = rows.flatMap(([list]) => wordsOf(list));
    expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  }
});
