/** The flags with which GCC and Clang choose among warnings. */
import type { Policy } from "../check/policy.ts";
import type { Flag } from "./flags.ts";

export type WarningFlags = { -readonly [Name in keyof Policy]: Policy[Name] };

/** GCC's names for the warnings that are a whole rule of ours. */
const ruleNames = new Map([
  ["pedantic", "portability"],
  ["cpp", "warning-directive"],
  ["#warnings", "warning-directive"],
]);

function choose(to: WarningFlags, name: string, choice: "error" | "warning" | "off"): void {
  to.chosen = { ...to.chosen, [ruleNames.get(name) ?? name]: choice };
}

/**
 * The flags. A name that is neither a rule's nor a diagnostic's `alias` belongs to a warning that we never give, and
 * has no effect.
 */
export const warningFlags: readonly Flag<WarningFlags>[] = [
  { names: ["-w"], summary: "leave out all warnings", sets: { quiet: true } },
  { names: ["-Werror"], summary: "make all warnings errors", sets: { fatal: true } },
  { names: ["-Wno-error"], sets: { fatal: false } },
  { names: ["-pedantic-errors"], apply: (to) => choose(to, "portability", "error") },
  {
    names: ["-Werror=", "-Werror-"],
    value: "rule",
    joined: true,
    summary: "make one rule's warnings errors",
    apply: (to, name) => choose(to, name, "error"),
  },
  { names: ["-Wno-error="], value: "rule", joined: true, apply: (to, name) => choose(to, name, "warning") },
  {
    names: ["-Wno-"],
    value: "rule",
    joined: true,
    summary: "leave out one rule's warnings",
    apply: (to, name) => choose(to, name, "off"),
  },
];
