import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { grammars, sourceHash } from "../scripts/parser-sources.js";
import { defaultParserBuild, loadParser } from "../src/node/parsers.ts";
import type { GrammarName } from "../src/syntax/parser.ts";
import { folderWith, root } from "./support/cli.ts";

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

test("where the addon cannot be loaded, as with musl, WebAssembly serves", () => {
  const prebuilt = (name: string) => readFileSync(join(root, "grammars/prebuilt", name));
  // It then needs a C library that the system lacks.
  const foreign = prebuilt("c.linux-x64.node").toString("latin1").replaceAll("libc.so.6", "libc.so.0");
  const folder = folderWith({
    "grammars/prebuilt/c.linux-x64.node": Buffer.from(foreign, "latin1"),
    "grammars/prebuilt/c.wasm": prebuilt("c.wasm"),
  });
  const source = Buffer.from("int x;");
  expect(loadParser(folder, "c", "addon").parse(source).join()).toBe(loadParser(root, "c").parse(source).join());
});
