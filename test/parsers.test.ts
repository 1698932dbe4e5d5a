import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { grammars, sourceHash } from "../scripts/parser-sources.js";
import { defaultParserBuild, loadParser } from "../src/node/parsers.ts";
import type { GrammarName } from "../src/syntax/parser.ts";
import { root } from "./support/cli.ts";

const extensions = { c: ".c", cpp: ".cpp", fortran: ".f90" };
const programs = join(root, "test/programs");

describe.for(Object.keys(grammars) as GrammarName[])("the %s parser", (grammar) => {
  test.for([...new Set([defaultParserBuild(), "wasm"] as const)])(
    "as %s was built from its present sources",
    (build) => {
      expect(loadParser(root, grammar, build).describe(), "run 'npm run build:parsers'").toContain(sourceHash(grammar));
    },
  );

  test("gives the same trees as an addon and as WebAssembly", () => {
    const [native, wasm] = [loadParser(root, grammar), loadParser(root, grammar, "wasm")];
    const names = readdirSync(programs, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(extensions[grammar]),
    );
    expect(names.length).toBeGreaterThan(0);
    for (const name of names.slice(0, 8)) {
      const tree = (parser: typeof native) => parser.parse(readFileSync(join(programs, name))).join();
      expect(tree(wasm) === tree(native), name).toBe(true);
    }
  });
});
