/** `acclower explain`: a rule's page. */
import { Command } from "commander";
import { catalogue, isRuleName } from "../../source/rules.ts";
import { rulePage } from "../../node/package.ts";
import { UsageError } from "../../source/failure.ts";
import { suggestion } from "../../source/spelling.ts";
import { print } from "../output.ts";

function listing(): string {
  const width = Math.max(...Object.keys(catalogue).map((name) => name.length));
  const lines = Object.entries(catalogue).map(([name, { summary }]) => `${name.padEnd(width)}  ${summary}\n`);
  return lines.join("");
}

function page(name: string): string {
  if (isRuleName(name)) return rulePage(name);
  throw new UsageError(
    `there is no rule '${name}'${suggestion(name, Object.keys(catalogue)) || "; 'acclower explain' lists them"}`,
  );
}

export function command(): Command {
  return new Command("explain")
    .description("describe a rule, with a wrong and a right example")
    .argument("[rule]", "the name that ends a diagnostic; without it, list the rules")
    .addHelpText("after", "\nExample:\n  acclower explain missing-routine")
    .action((name?: string) => print(name === undefined ? listing() : page(name.replace(/^\[(.*)\]$/, "$1"))));
}
