// `-fsanitize=openacc` names each mistake at its line, and is silent on right programs.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, root, runProgram } from "../support/cli.ts";
import { blocksOf } from "../support/docs.ts";
import { llvmTest } from "../support/llvm.ts";
import { readSarif } from "../support/sarif.ts";

const here = import.meta.dirname;

function build(source: string, flags: string[] = []) {
  const program = join(folderWith(), "program");
  const built = acclower(["build", "-w", "-fsanitize=openacc", ...flags, source, "-o", program], { cwd: here });
  expect(built.status, built.stderr).toBe(0);
  return (args: string[], env = {}) => runProgram(program, args, { cwd: here, env });
}

llvmTest.for([
  ["mistakes.c", "-O0"],
  ["mistakes.c", "-O2"],
  ["mistakes.cpp", "-O0"],
  ["mistakes.f90", "-O2"],
  ["arrays.f90", "-O0"],
  ["arrays.f90", "-O2"],
])("each mistake of %s is reported once at %s, and not when it is mended", ([source, level]) => {
  const run = build(source, [level]);
  const lines = read(here, source).split("\n");
  const expected = lines.flatMap((text, at) => {
    // After an equals sign, a comment has a part of the fix.
    const [, rule, message, fix = ""] = /\S +(?:\/\/|!) ([a-z-]+):(.*?)(?: = (.*))?$/.exec(text) ?? [];
    return rule ? [{ line: at + 1, rule, message, fix }] : [];
  });
  expect(expected.length).toBeGreaterThan(2);
  expected.forEach(({ line, rule, message, fix }, which) => {
    const wrong = run([`${which}`]);
    const reports = wrong.stderr.match(/^\S+: error: .*/gm) ?? [];
    expect(reports, wrong.stderr).toEqual([expect.stringMatching(`^${source}:${line}:\\d+: .*\\[${rule}\\]$`)]);
    expect(reports[0]).toContain(`error:${message}`);
    expect(/= fix: .*/.exec(wrong.stderr)?.[0] ?? "").toContain(fix);
    expect([wrong.status, wrong.stdout], message).toEqual([1, "finished\n"]);
    expect(run([`${which}`, "right"]), message).toEqual({ status: 0, stdout: "finished\n", stderr: "" });
  });
});

llvmTest.for([
  ["right.c", "3 7 9 3\n"],
  ["right.f90", "  4.  1.  4.  0.\n 33. 42. 12.\n 33.  4.\n"],
])("%s gets no report for what it does not use", ([source, stdout]) => {
  for (const level of ["-O0", "-O2"]) expect(build(source, [level])([])).toEqual({ status: 0, stdout, stderr: "" });
});

llvmTest("a rule can be turned off, and the reports written as SARIF", () => {
  const run = build("mistakes.c");
  expect(run(["0"], { ACCLOWER_SANITIZER_DISABLE: "race,stale-read" })).toMatchObject({ status: 0, stderr: "" });
  const folder = folderWith();
  run(["0"], { ACCLOWER_SANITIZER_SARIF: join(folder, "rank-%p.sarif") });
  const [file] = readdirSync(folder);
  expect(file).toMatch(/^rank-\d+\.sarif$/);
  expect(JSON.stringify(readSarif(read(folder, file)))).toMatch(/stale-read.*"startLine":17.*"startLine":15/);
});

const applications = join(root, "test/programs/applications");

llvmTest.for(["heat2d.c", "chebyshev_stream.c", "line_fit.cpp", "sparse_cg.f90"])("%s gets no report", (name) => {
  expect(build(join(applications, name), ["-lm"])([])).toMatchObject({ status: 0, stderr: "" });
});

llvmTest("the mistakes that are made mechanically in an application are named", () => {
  const args = [join(root, "bench/break.js"), "--each", "1", "--verbose", join(applications, "heat2d.c"), "--", "-lm"];
  const outcomes = runProgram(process.execPath, args).stdout.match(/^\w+(?=: )/gm);
  expect(outcomes).toContain("named");
  expect(outcomes).not.toContain("missed");
});

llvmTest("the README's report is that of its program, and a golden test records it", () => {
  const [source, report] = ["fortran", "text"].map(
    (language) => blocksOf("README.md", language, "Finding mistakes")[0],
  );
  const cwd = folderWith({ "cool.f90": `${source}! acclower: run -fsanitize=openacc\n` });
  expect(acclower(["run", "-fsanitize=openacc", "cool.f90"], { cwd })).toMatchObject({ status: 1, stderr: report });
  expect(acclower(["test", "--update", "."], { cwd }).status).toBe(0);
  expect(read(cwd, "cool.f90.golden")).toMatch(/\/\/ cool\.f90:.*\[stale-read\]\n[^]*\/\/ Exit status: 1\n$/);
  expect(acclower(["test", "."], { cwd }).status).toBe(0);
});

test("it is for the emulator alone", () => {
  const { status, stderr } = acclower(["build", "-fsanitize=openacc", "--device", "multicore", "mistakes.c"], {
    cwd: here,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("needs the emulator")]);
});
