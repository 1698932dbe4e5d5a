// The reference pages are made from the definitions. `npx vitest run test/opt/reference -u` writes them again.
import { expect, test } from "vitest";
import { registry } from "../../src/dialects/index.ts";
import type { Constraint, OpDefinition, Slot } from "../../src/ir/definition.ts";
import { Type } from "../../src/ir/entity.ts";
import { EntityWriter, typeText } from "../../src/ir/print/entities.ts";
import { passes } from "../../src/passes/index.ts";
import type { Pass } from "../../src/passes/pass.ts";

const NOTICE = "<!-- Generated from the definitions in src, by test/opt/reference.test.ts. -->";

const code = (text: unknown) => `\`${text}\``;
const byName = <T extends { name: string }>(items: Iterable<T>) =>
  [...items].sort((a, b) => (a.name < b.name ? -1 : 1));
const page = (...blocks: (string | false | undefined)[]) => `${blocks.filter(Boolean).join("\n\n")}\n`;

function table(headings: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 && [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

function passSection({ name, summary, description, options = {}, local }: Pass) {
  const rows = Object.entries(options).map(([key, { initial, summary, choices }]) => [
    code(key),
    initial === "" ? "" : code(initial),
    summary + (choices ? `: ${choices.map(code).join(", ")}` : ""),
  ]);
  const nesting = local && "A pipeline may nest it in functions.";
  return page(`## ${name}`, summary, description, nesting, table(["Option", "Default", "Meaning"], rows)).trimEnd();
}

const accepts = (constraint: Constraint) =>
  constraint instanceof Type ? code(typeText(constraint)) : constraint.description;
const counted = (role: string, { arity }: Slot) => (arity === "one" ? role : `${arity} ${role}`);

function opSection({ name, spec, operands, properties, results, regions }: OpDefinition) {
  const rows = [
    ...operands.map((slot) => [code(slot.name), counted("operand", slot), accepts(slot.constraint)]),
    ...properties.map((slot) => {
      const initial = slot.fallback
        ? new EntityWriter(false).attribute(slot.codec.toAttribute(slot.fallback))
        : undefined;
      return [
        code(slot.name),
        counted("property", slot),
        slot.codec.description + (initial ? `, by default ${code(initial)}` : ""),
      ];
    }),
    ...results.map((slot) => [code(slot.name), counted("result", slot), accepts(slot.constraint)]),
    ...regions.map((region) => [code(region), "region", ""]),
  ];
  const format = typeof spec.format === "string" && `\`\`\`\n${name} ${spec.format}\n\`\`\``;
  return page(`### ${name}`, spec.summary, format, table(["Field", "Kind", "Type"], rows)).trimEnd();
}

const dialectOf = ({ name }: { name: string }) => name.split(".")[0];
const inAcc = (item: { name: string }) => dialectOf(item) === "acc";

function kinds(dialect: string) {
  const all = byName([...registry.types.values(), ...registry.attributes.values()]);
  return all
    .filter((kind) => dialectOf(kind) === dialect)
    .map(({ sort, name, spec }) => [code((sort === "type" ? "!" : "#") + name), spec.summary ?? ""]);
}

const ops = byName(registry.ops.values());

const pages = {
  passes: page(
    "# Passes",
    NOTICE,
    "Each is a flag of [`opt`](../opt.md) and of `compile`: `--name`, or `--name='option=value option=value'`.",
    ...byName(passes).map(passSection),
  ),
  acc: page(
    "# The acc dialect",
    NOTICE,
    "In a format, `$name` is a field, `{{...}}` may be left out, `{{a | b}}` are clauses in any order, and " +
      "`custom(...)` has syntax of its own.",
    "## Ops",
    ...ops.filter(inAcc).map(opSection),
    "## Types and attributes",
    table(["Name", "Meaning"], kinds("acc")),
  ),
  "host-dialects": page(
    "# The other dialects",
    NOTICE,
    "These ops are read in custom form and verified. Any other op passes through, if it is written in generic form.",
    ...[...new Set(ops.map(dialectOf))]
      .filter((dialect) => dialect !== "acc")
      .flatMap((dialect) => [
        `## ${dialect}`,
        table(
          ["Op", "Meaning"],
          ops.filter((op) => dialectOf(op) === dialect).map(({ name, spec }) => [code(name), spec.summary]),
        ),
        kinds(dialect).length > 0 &&
          `Types and attributes: ${kinds(dialect)
            .map(([name]) => name)
            .join(", ")}.`,
      ]),
  ),
};

test.for(Object.entries(pages))("docs/reference/%s.md is current", async ([name, text]) => {
  await expect(text).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
});
