// The examples in the docs, for tests that run them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { root } from "./cli.ts";

/** The code blocks of one language in a page, or under one of its headings. There is at least one. */
export function blocksOf(page: string, language: string, heading = "") {
  const text = readFileSync(join(root, page), "utf8");
  const part = heading ? (text.split(/^## /m).find((section) => section.startsWith(`${heading}\n`)) ?? "") : text;
  const blocks = [...part.matchAll(/^```(\w*)\n([^]*?)^```$/gm)].filter((match) => match[1] === language);
  expect(blocks.length, `${language} in ${page}`).toBeGreaterThan(0);
  return blocks.map((match) => match[2]);
}
