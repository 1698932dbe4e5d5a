/** The options that choose among warnings, for every command that applies the rules. */
import { InvalidArgumentError, type Command } from "commander";
import type { Policy } from "../check/policy.ts";
import { catalogue, isRuleName } from "../source/rules.ts";
import { suggestion } from "../source/spelling.ts";
import type { SourceCommand } from "./source-command.ts";

function addRules(list: string, earlier: readonly string[] = []): string[] {
  const names = list.split(",");
  for (const name of names) {
    if (!isRuleName(name))
      throw new InvalidArgumentError(`There is no rule '${name}'${suggestion(name, Object.keys(catalogue))}`);
    if (catalogue[name].severity === "error")
      throw new InvalidArgumentError(`'${name}' is an error, which cannot be turned off.`);
  }
  return [...earlier, ...names];
}

export function withPolicy<T extends Command>(command: T): T {
  return command
    .option("--strict", "make portability and host-library-call warnings errors")
    .option("--disable <rule,...>", "leave out these rules' warnings, or default-none's errors", addRules);
}

export function policyOf(command: SourceCommand): Policy {
  const { strict, disable } = command.opts<{ strict?: boolean; disable?: string[] }>();
  return { ...command.warningFlags, strict, disabled: disable };
}
