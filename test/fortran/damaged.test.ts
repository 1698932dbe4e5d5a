// Whatever is done to a program's text, the result is diagnostics or a module: never a crash.
// ACCLOWER_SEED and ACCLOWER_CASES choose other and more of the changes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/source/diagnostic.ts";
import { root } from "../support/cli.ts";
import { analyse } from "./support.ts";

const programs = ["fortran", "applications"].flatMap((group) => {
  const folder = join(root, "test/programs", group);
  const paths = readdirSync(folder).filter((name) => /\.f(90)?$/.test(name));
  return paths.map((path) => ({ path, text: readFileSync(join(folder, path), "latin1") }));
});

/** Deletes, replaces or repeats one line or token. */
function damage(text: string, [how, where, source]: number[]) {
  const parts = text.match(how % 4 === 0 ? /.*\n/g : /\w+|[^]/g)!;
  const candidates = parts.flatMap((part, at) => (part.trim() ? at : []));
  const [at, other] = [where, source].map((number) => candidates[number % candidates.length]);
  parts[at] = ["", parts[other], parts[other] + parts[at]][how % 3];
  return parts.join("");
}

test("damaged programs give diagnostics, not crashes", { timeout: 600_000 }, () => {
  const number = fc.noBias(fc.nat(1e6));
  const options = { seed: Number(process.env.ACCLOWER_SEED ?? 95), numRuns: Number(process.env.ACCLOWER_CASES ?? 200) };
  const crashes = new Map<string, string>();
  for (const [which, ...change] of fc.sample(fc.tuple(number, number, number, number), options)) {
    const { path, text } = programs[which % programs.length];
    const damaged = damage(text, change);
    try {
      const unit = analyse(damaged, { path });
      unit.outline();
      unit.moduleFiles!();
      // Directives must also pass the OpenACC rules before they are emitted.
      if (unit.findings.length === 0 && !text.includes("!$acc")) unit.emit();
    } catch (error) {
      if (error instanceof InputError) continue;
      const line = damaged.split("\n").find((each, at) => each !== text.split("\n")[at]);
      crashes.set((error as Error).stack!.split("\n", 3).join(), `${path}: ${line}`);
    }
  }
  expect([...crashes]).toEqual([]);
});
