// The runtime on its own, built with Clang's sanitizers.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { folderWith, root, runProgram } from "../support/cli.ts";
import { clangRuntimeTest, llvm } from "../support/llvm.ts";

const runtime = join(root, "runtime");
// The rest of it needs Flang's library.
const sources = (readdirSync(runtime, { recursive: true }) as string[]).filter((name) =>
  /^(?!fortran-|crashes|heap-calls)(?:(?:cuda|profile|sanitizer)\/)?[\w-]+\.c$/.test(name),
);

clangRuntimeTest.for([
  ["address,undefined", "data.c", [[]]],
  ["thread", "threads.c", [["emulator"], ["multicore"]]],
] as const)("-fsanitize=%s finds nothing in %s", ([sanitizers, test, runs]) => {
  const program = join(folderWith(), "test");
  const files = [join(import.meta.dirname, test), ...sources.map((name) => join(runtime, name))];
  const flags = ["-g", "-Wall", "-Werror", `-fsanitize=${sanitizers}`, "-fno-sanitize-recover=all", "-I", runtime];
  const built = llvm("clang", [...flags, ...files, "-o", program]);
  expect(built.status, built.stderr).toBe(0);
  for (const args of runs) {
    const outcome = runProgram(program, [...args], { env: { ACC_NUM_CORES: "3" } });
    expect(outcome).toEqual({ status: 0, stdout: "PASS\n", stderr: "" });
  }
});
