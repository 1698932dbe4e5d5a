// Damages the modules among the fixtures at random. Whatever is left must get output or a located error.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findTests, GOLDEN } from "../../src/golden/find.ts";
import { passes } from "../../src/passes/index.ts";
import { root } from "../support/cli.ts";
import { opt } from "./support.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 2025);
const numRuns = Number(process.env.ACCLOWER_MUTANTS ?? 1500);

const pieces = findTests([join(root, "fixtures")])
  .tests.map(({ path }) => (path.endsWith(".mlir") ? path : path + GOLDEN))
  .filter((path) => existsSync(path))
  .flatMap((path) => readFileSync(path, "latin1").split("// -----\n"))
  .filter((text) => text.length < 20_000 && /\bacc\.|func/.test(text) && opt(text).errors.length === 0);
const modules = pieces.flatMap((text) => [opt(text).output, opt(text, [], { generic: true }).output]);

const TOKEN = /"[^"\n]*"|[%^@#!]?[\w.]+|\s+|./g;

/** Values, ops, types and numbers are swapped for their like, since that leaves text that often still parses. */
const kindOf = (token: string) => /^(?:[%^@#!]|"|\d|[if]\d|\w+\.)?/.exec(token)![0].replace(/\d/, "0");

type Mutation = (tokens: string[], at: number, other: number) => void;

function lineAround(tokens: string[], at: number) {
  const start = tokens.findLastIndex((token, position) => position <= at && token.includes("\n")) + 1;
  const end = tokens.findIndex((token, position) => position > at && token.includes("\n")) + 1;
  return [start, Math.max(start, end)];
}

const swapForLike: Mutation = (tokens, at, other) => {
  const alike = tokens.filter((token) => kindOf(token) === kindOf(tokens[at]) && token.trim() !== "");
  tokens[at] = alike[other % alike.length] ?? "";
};

const mutations: Mutation[] = [
  swapForLike,
  swapForLike,
  swapForLike,
  (tokens, at, other) => tokens.splice(at, 1 + (other % 7)),
  (tokens, at, other) => tokens.splice(at, 0, tokens[other % tokens.length]),
  (tokens, at) => {
    const [start, end] = lineAround(tokens, at);
    tokens.splice(start, end - start);
  },
  (tokens, at, other) => {
    const [start, end] = lineAround(tokens, at);
    tokens.splice(lineAround(tokens, other % tokens.length)[0], 0, ...tokens.slice(start, end));
  },
];

const anywhere = fc.noBias(fc.nat());
const mutant = fc
  .tuple(fc.noBias(fc.constantFrom(...modules)), fc.noBias(fc.constantFrom(...mutations)), anywhere, anywhere)
  .map(([module, mutate, place, other]) => {
    const tokens = [...module.match(TOKEN)!];
    const solid = tokens.flatMap((token, at) => (/\w/.test(token) || place % 4 === 0 ? at : []));
    mutate(tokens, solid[place % solid.length], other);
    return tokens.join("");
  });
const flags = fc.noBias(fc.array(fc.constantFrom(...passes.map(({ name }) => `--${name}`)), { maxLength: 4 }));

test("no damaged module crashes the parser, the verifier, a pass or the printer", () => {
  let accepted = 0;
  const crashes = new Map<string, string>();
  for (const [text, chosen] of fc.sample(fc.tuple(mutant, flags), { seed, numRuns })) {
    try {
      const { output, diagnostics } = opt(text, chosen);
      expect(output === "").toBe(diagnostics.length > 0 && diagnostics.some(({ severity }) => severity === "error"));
      if (output !== "") accepted++;
    } catch (error) {
      crashes.set((error as Error).stack!.split("\n").slice(0, 3).join("\n"), `${chosen.join(" ")}\n${text}`);
    }
  }
  expect([...crashes.keys()], [...crashes.values()][0]).toEqual([]);
  expect(accepted).toBeGreaterThan(numRuns / 20);
});
