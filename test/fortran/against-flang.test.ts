// Generated expressions give what they give with Flang: at run time, and when they are folded.
// ACCLOWER_SEED and ACCLOWER_CASES choose other and more of them.
import fc from "fast-check";
import { expect } from "vitest";
import { acclower, folderWith, runProgram } from "../support/cli.ts";
import { llvm, llvmTest } from "../support/llvm.ts";
import { declarations, expression } from "./generators.ts";

const seed = Number(process.env.ACCLOWER_SEED ?? 2018);
const numRuns = Number(process.env.ACCLOWER_CASES ?? 120);

function program(statements: string[]) {
  const [data] = fc.sample(declarations, { seed, numRuns: 1 });
  const lines = ["module operands", ...data, "end module"];
  statements.forEach((statement, at) => lines.push(`subroutine case${at}`, "use operands", statement, "end"));
  lines.push("program main", ...statements.map((_, at) => `call case${at}`), "end");
  return lines.map((line) => line.replace(/.{200}/g, "$&&\n&")).join("\n") + "\n";
}

const show = (value: string) => `print '(*(g0, :, "|"))', kind(${value}), shape(${value}), ${value}`;

/** Numbers agree to single precision; a zero's sign, which `max` and `sum` leave open, does not count. */
function agree(ours: string, theirs: string) {
  const [a, b] = [ours, theirs].map((line) => line.split("|"));
  const close = (x: string, y: string) =>
    x.includes(".") && y.includes(".") && Math.abs(+x - +y) <= 1e-6 * Math.abs(+y);
  return a.length === b.length && a.every((value, at) => value === b[at] || close(value, b[at]));
}

llvmTest("expressions, sections and intrinsic calls agree with Flang", { timeout: 600_000 }, () => {
  const cases = fc.sample(expression, { seed, numRuns });
  const [running, folded] = ["v", "c"].map((prefix) => cases.map((each) => show(each.replaceAll("@", prefix))));
  const cwd = folderWith({ "theirs.f90": program(running), "ours.f90": program([...running, ...folded]) });
  const built = llvm("flang", ["-w", "theirs.f90", "-o", "theirs"], { cwd });
  expect(built.status, built.stderr).toBe(0);
  const expected = runProgram("./theirs", [], { cwd }).stdout.split("\n");
  expect(expected).toHaveLength(numRuns + 1);

  const { status, stdout, stderr } = acclower(["run", "--device", "host", "-O0", "ours.f90"], { cwd });
  expect(status, stderr).toBe(0);
  const lines = stdout.split("\n");
  const differences = [...running, ...folded]
    .map((statement, at) => ({ statement, ours: lines[at], theirs: expected[at % numRuns] }))
    .filter(({ ours, theirs }) => !agree(ours, theirs));
  expect(differences).toEqual([]);
});
