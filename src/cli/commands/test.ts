/** `acclower test`: golden-file tests. */
import { resolve } from "node:path";
import { targetNamed } from "../../driver/flags.ts";
import { exitStatus } from "../exit-status.ts";
import { Command, InvalidArgumentError } from "commander";
import { findTests, GOLDEN } from "../../golden/find.ts";
import { judgeOrphan, type Capturer, type Verdict } from "../../golden/judge.ts";
import { renderJUnit, renderTotals, renderVerdict } from "../../golden/report.ts";
import { Runner } from "../../golden/runner.ts";
import { writeFile } from "../../node/files.ts";
import { Failure } from "../../source/failure.ts";
import { encode } from "../../source/text.ts";
import { refuseOverwrite } from "../destination.ts";
import { print, showsColor } from "../output.ts";
import { pluginOption } from "../pass-flags.ts";
import { pattern } from "../pattern-argument.ts";
import { Progress } from "../progress.ts";

interface Flags {
  readonly update?: boolean;
  readonly filter?: RegExp;
  readonly jobs?: number;
  readonly timeout?: number;
  readonly loadPassPlugin?: readonly string[];
  readonly target?: string;
  readonly sysroot?: string;
  readonly junit?: string;
  readonly verbose?: boolean;
  readonly color?: boolean;
}

/** A worker process repays its start-up only if it gets about this many tests. */
const testsPerJob = 50;

function positive(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It must be a positive integer.");
  return Number(text);
}

export function command(capture: Capturer): Command {
  return new Command("test")
    .description("run the RUN: lines of sources and MLIR files, or compare what they give with golden files")
    .argument("<path...>", "files and folders")
    .option("-u, --update", "record the golden files, and remove orphaned ones")
    .option("--filter <regex>", "run only the tests whose paths match", pattern)
    .option("-j, --jobs <count>", "how many to run at once (default: up to one for each core)", positive)
    .option("--timeout <seconds>", "fail a run that takes longer", positive)
    .option("--target <triple>", "the target of each test that names none", targetNamed)
    .option("--sysroot <dir>", "the sysroot of each test that names none")
    .addOption(pluginOption())
    .option("--junit <file>", "write a JUnit XML report")
    .option("-v, --verbose", "list the tests that pass too")
    .option("--color", "use colour, even if the output is no terminal")
    .option("--no-color", "use no colour")
    .addHelpText("after", "\nExample:\n  acclower test fixtures --filter implicit-data")
    .action((paths: string[], flags: Flags) => withDefaults(flags, () => run(paths, flags, capture)));
}

/**
 * Runs `work` with the target and the sysroot in the environment, where each test's command finds them, in this process
 * or another.
 */
async function withDefaults({ target, sysroot }: Flags, work: () => Promise<void>): Promise<void> {
  const given = Object.entries({ ACCLOWER_TARGET: target, ACCLOWER_SYSROOT: sysroot && resolve(sysroot) });
  const before = given.map(([name]) => [name, process.env[name]] as const);
  for (const [name, value] of given) if (value !== undefined) process.env[name] = value;
  try {
    await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

async function run(
  paths: string[],
  { update = false, filter, timeout, ...flags }: Flags,
  capture: Capturer,
): Promise<void> {
  const suite = findTests(paths);
  const chosen = (path: string): boolean => filter?.test(path) ?? true;
  const tests = suite.tests.filter(({ path }) => chosen(path));
  const orphans = suite.orphans.map((golden) => golden.slice(0, -GOLDEN.length)).filter(chosen);
  if (tests.length + orphans.length === 0) throw new Failure("no-tests", `no tests ${filter ? "match" : "were found"}`);
  refuseOverwrite(
    flags.junit,
    tests.flatMap(({ path }) => [path, path + GOLDEN]),
  );

  const colored = flags.color ?? showsColor(1);
  const verdicts: Verdict[] = [];
  const progress = new Progress(tests.length + orphans.length, "tests");
  const report = (verdict: Verdict): void => {
    verdicts.push(verdict);
    if (flags.verbose || verdict.outcome !== "passed") print(renderVerdict(verdict, colored));
    progress.show(tests.length + orphans.length - verdicts.length);
  };
  const useful = Math.ceil(tests.length / testsPerJob);
  const jobs = flags.jobs ?? (useful > 1 ? Math.min((await import("node:os")).availableParallelism(), useful) : 1);
  const plugins = (flags.loadPassPlugin ?? []).map((path) => resolve(path));
  // A plugin that cannot be loaded would otherwise look like a pass that we lack.
  for (const path of plugins) await (await import("../plugins.ts")).loadPasses(path);
  const runner = new Runner({ jobs: Math.max(1, Math.min(jobs, tests.length)), update, timeout, plugins }, capture);
  try {
    await runner.runAll(tests, report);
  } finally {
    await runner.close();
  }
  for (const path of orphans) report(judgeOrphan(path, update));
  print(renderTotals(verdicts));
  if (flags.junit !== undefined) writeFile(flags.junit, encode(renderJUnit(verdicts)));
  if (verdicts.some(({ outcome }) => outcome === "failed")) process.exitCode = exitStatus.badInput;
}
