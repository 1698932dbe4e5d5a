// Our FileCheck gives the status that LLVM's does.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { utilities } from "../../src/golden/lit/utilities.ts";
import { Workspace } from "../../src/golden/lit/workspace.ts";
import { requireTool } from "../../src/toolchain/find.ts";
import { llvmTest } from "../support/llvm.ts";

const word = fc.constantFrom("a", "b", "ab", "a", "b", "1", "2", "10", "0x1f", "-3", "A", "(", ".", "[");
const line = fc.array(fc.tuple(word, fc.constantFrom(" ", " ", " ", "", "  ", "\t")), { maxLength: 4 });
const inputs = fc.array(
  line.map((words) => words.flat().join("")),
  { maxLength: 12, size: "max" },
);

const special = fc.constantFrom(
  ...["{{.*}}", "{{.+}}", "{{a|ab}}", "{{[^a]*}}", "{{[[:alpha:]]+}}", "{{^}}", "{{$}}", "{{(a|b)?}}", "{{[0-9]{2} }}"],
  ...[
    "{{[[:space:]]}}",
    "{{\\(|\\.}}",
    "{{[].[]}}",
    "[[X:[ab]+]]",
    "[[X:.]]",
    "[[X]]",
    "[[X]]",
    "[[$G:[0-9]]]",
    "[[$G]]",
  ],
  ...[
    "[[#]]",
    "[[#N:]]",
    "[[#N]]",
    "[[#N+1]]",
    "[[#N - 1]]",
    "[[#%d,M:]]",
    "[[#%#x,H:]]",
    "[[#mul(N,5)]]",
    "[[#%.2u,]]",
  ],
  ...["[[@LINE]]", "[[#@LINE-1]]", "[[#K:N+1]]", "[[#min(2,(N+N))]]"],
);
const broken = fc.constantFrom("{{", "{{(}}", "{{a**}}", "[[", "[[1]]", "[[#N+]]", "[[#f(1,2)]]");
const piece = fc.oneof({ arbitrary: word, weight: 50 }, { arbitrary: special, weight: 50 }, broken);
const suffix = fc.constantFrom("", "", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-DAG", "-COUNT-2", "{LITERAL}");
const directive = fc.oneof(
  {
    arbitrary: fc
      .tuple(suffix, fc.array(piece, { minLength: 1, maxLength: 2 }), fc.constantFrom("", " "))
      .map(([kind, pieces, space]) => `${kind}: ${pieces.join(space)}`),
    weight: 12,
  },
  word.map((text) => `-LABEL: ${text}`),
  fc.constant("-EMPTY:"),
);
const prefix = fc.constantFrom("// CHECK", "// CHECK", "// CHECK", "! CHECK", "OTHER", "COM: CHECK", "X-CHECK");
const checks = fc.array(
  fc.tuple(prefix, directive).map((parts) => parts.join("")),
  { minLength: 1, maxLength: 4 },
);
const option = fc.constantFrom(
  ...["--check-prefixes=CHECK,OTHER", "--allow-unused-prefixes", "--implicit-check-not=10", "--match-full-lines"],
  ...["--strict-whitespace", "--ignore-case", "--enable-var-scope", "--allow-empty"],
);

llvmTest("random directives and inputs", () => {
  const workspace = new Workspace("checks.txt");
  const file = join(workspace.folder, "checks.txt");
  const counts = [0, 0, 0];
  const property = fc.property(checks, inputs, fc.uniqueArray(option, { maxLength: 2 }), (lines, input, options) => {
    writeFileSync(file, `${lines.join("\n")}\n`);
    const args = [file, "-DX=a", "-D#N=1", ...options];
    const text = input.join("\n");
    const { status } = spawnSync(requireTool("FileCheck"), args, { input: text });
    expect(utilities.get("FileCheck")!(args, text, workspace).status).toBe(status);
    counts[status!]++;
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 19), numRuns: Number(process.env.RUNS ?? 600) });
  workspace.remove();
  for (const count of counts) expect(count).toBeGreaterThan(50);
});
