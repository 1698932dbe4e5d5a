// The LLVM IR that we write must mean what MLIR's own translation of the same module means.
import { join } from "node:path";
import { expect } from "vitest";
import { requireTool } from "../../src/toolchain/find.ts";
import { acclower, folderWith, read, root, runProgram } from "../support/cli.ts";
import { llvmTest, verifyWith } from "../support/llvm.ts";

function through(tool: string, args: string[], input: string) {
  const { status, stdout, stderr } = runProgram(requireTool(tool), args, { input });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** The globals, the signatures and the instructions that touch memory or call, without what depends on the order of blocks. */
function essence(ir: string) {
  const text = through("opt", ["-S", "-strip-debug", "-passes=function(unreachableblockelim,instsimplify,dce)"], ir);
  const lines = text.match(
    /^(?:@|define|declare|module|target| .*\b(?:alloca|load|store|call|invoke|atomicrmw|cmpxchg)\b).*/gm,
  )!;
  const general = (line: string) =>
    line.replace(/%(?:"[^"]*"|[\w.]+)|[!#]\d+/g, "_").replace(/, i64 1(?=, align)| inbounds| nuw/g, "");
  return lines.map(general).sort();
}

const programs = ["aggregates.c", "attributes.c", "constants.c", "extensions.c", "float-bits.c", "levels.c"];

llvmTest.for([...programs.map((name) => `c/${name}`), "cpp/exceptions.cpp"])("%s", (name) => {
  const cwd = folderWith();
  const args = ["build", "-c", "-O0", "--save-temps", join(root, "test/programs", name)];
  expect(acclower(args, { cwd }).status).toBe(0);
  const stem = /\/(.*)\./.exec(name)![1];
  const conversions = ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
  const theirs = through(
    "mlir-translate",
    ["--mlir-to-llvmir"],
    verifyWith("mlir-opt", read(cwd, `${stem}.mlir`), conversions),
  );
  expect(essence(read(cwd, `${stem}.raw.ll`))).toEqual(essence(theirs));
});

llvmTest("a trap stops the program only where it is reached", () => {
  const cwd = folderWith({ "a.c": "int main(int count, char **words) { if (count > 1) __builtin_trap(); }\n" });
  expect(acclower(["build", "a.c", "-o", "a"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect([[], ["x"]].map((args) => runProgram(join(cwd, "a"), args).status === 0)).toEqual([true, false]);
});
