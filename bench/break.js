// Breaks the directives of right programs, and counts how many of the mistakes are named. docs/sanitizer.md has the method.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, extname, join, relative, resolve } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { split } from "shlex";
import { brokenVersions } from "./mutation/directives.js";
import { acclower, callersFolder, execute, inParallel, languageOf, ownArguments } from "./support.js";
import { passedFlags, sourcesBelow, temporaryFolder } from "./support.js";

const command = new Command("npm run break --")
  .usage("[options] <program...> [-- compiler flags]")
  .argument("<program...>", "a file, or a folder of a program's sources and inputs")
  .option("--each <n>", "the most changes of each kind to one program", Number, 5)
  .option("--seed <n>", "chooses the changes", Number, 1)
  .option("--args <words>", "the programs' arguments", split, [])
  .option(
    "--ignore <pattern>",
    "the lines of output that vary",
    (text) => new RegExp(text, "i"),
    /time|sec|\/s\b|wall/i,
  )
  .option("--output <file>", "a file that the programs write, which is part of their result")
  .option("--verbose", "list every change, and not only those that are missed")
  .parse(ownArguments);
const options = command.opts();

const scratch = temporaryFolder();
const flags = ["-O1", "-fsanitize=openacc", "-ffree-line-length-none", "-ffixed-line-length-none", ...passedFlags];
const RULES =
  "stale-read,lost-write,unwritten-read,race,queue-race,host-memory,device-memory,out-of-bounds,dangling-data,left-data";
const objectOf = (source) => `${basename(source, extname(source))}.o`;
const build = (args, cwd) => execute([...acclower, "build", ...args, ...flags], { cwd });

function run(cwd, disabled) {
  const env = { ...process.env, ACCLOWER_SANITIZER_DISABLE: disabled };
  return execute(["./program", ...options.args], { cwd, env, timeout: 60_000, killSignal: "SIGKILL" });
}

/** What a program gives when nothing is reported. */
async function resultIn(cwd) {
  const { status, stdout, stderr } = await run(cwd, RULES);
  const written = options.output && existsSync(join(cwd, options.output)) && readFileSync(join(cwd, options.output));
  return [status, ...`${stdout}\n${stderr}\n${written}`.split("\n").filter((line) => !options.ignore.test(line))].join(
    "\n",
  );
}

const messagesIn = ({ stderr }) => stderr.match(/^.*(?:error|warning|note): .*|^ *= fix: .*/gm) ?? [];
/** A directive's columns move when it is changed. */
const keyOf = (message) => message.replace(/:\d+: |\d+(?=[^:]*$)|0x\w+/g, "");

/** Builds the program in a folder of its own, and notes what it says when it is right. */
async function prepare(path) {
  const cwd = join(scratch, basename(path));
  mkdirSync(cwd);
  cpSync(path, statSync(path).isDirectory() ? cwd : join(cwd, basename(path)), { recursive: true });
  const sources = sourcesBelow([cwd]).map((source) => relative(cwd, source));
  const compiled = await build(["-c", ...sources], cwd);
  const linked = await build([...sources.map(objectOf), "-o", "program"], cwd);
  const result = linked.status === 0 && (await resultIn(cwd));
  if (!result || !result.startsWith("0\n") || result !== (await resultIn(cwd))) return undefined;
  const reported = await run(cwd, "");
  // Data that is never removed harms no result.
  if (/error: .*(?<!\[(?:left|dangling)-data\])$/m.test(reported.stderr)) return undefined;
  const known = new Set([compiled, reported].flatMap(messagesIn).map(keyOf));
  return { cwd, sources, result, known };
}

function changesIn({ cwd, sources }) {
  const all = sources.flatMap((file) => {
    const versions = brokenVersions(readFileSync(join(cwd, file), "latin1"), languageOf(file) === "fortran");
    return [...versions].map((version) => ({ ...version, file }));
  });
  return [...new Set(all.map(({ kind }) => kind))].flatMap((kind) => {
    const some = all.filter((change) => change.kind === kind);
    const length = Math.min(options.each, some.length);
    return fc.sample(fc.shuffledSubarray(some, { minLength: length, maxLength: length }), {
      seed: options.seed,
      numRuns: 1,
    })[0];
  });
}

async function verdictOn({ kind, variables, file, source }, { sources, result, known }, cwd) {
  writeFileSync(join(cwd, file), source, "latin1");
  const built = await build([file, ...sources.filter((each) => each !== file).map(objectOf), "-o", "program"], cwd);
  if (built.status !== 0) return { outcome: "refused", messages: messagesIn(built) };
  const messages = [built, await run(cwd, "")].flatMap(messagesIn).filter((message) => !known.has(keyOf(message)));
  const races = messages.some((message) => /\[(?:queue-)?race\]/.test(message));
  // The sanitizer runs queued work at once, so only a plain build shows what a missing wait does.
  if (kind === "wait" && !races)
    await execute([...acclower, "build", ...sources, ...passedFlags, "-o", "program"], { cwd });
  // A library such as MPI may fail once for its own reasons.
  if (!races && ((await resultIn(cwd)) === result || (await resultIn(cwd)) === result))
    return { outcome: "harmless", messages };
  const quoted = messages.flatMap((message) => message.toLowerCase().match(/'[^']*'/g) ?? []).join(" ");
  const names = new Set(quoted.match(/\w+/g));
  const isNamed = variables?.some((name) => names.has(name.toLowerCase())) ?? /wait/.test(messages.join());
  return { outcome: isNamed ? "named" : "missed", messages };
}

const counts = {};
for (const path of command.args) {
  const program = await prepare(resolve(callersFolder, path));
  if (!program)
    console.log(`${path}: left out, since it does not build, fails, is reported, or varies from run to run`);
  await inParallel(
    program ? [...changesIn(program).entries()] : [],
    availableParallelism(),
    async ([number, change]) => {
      const cwd = `${program.cwd}-${number}`;
      cpSync(program.cwd, cwd, { recursive: true });
      const { outcome, messages } = await verdictOn(change, program, cwd);
      rmSync(cwd, { recursive: true });
      (counts[change.kind] ??= { named: 0, missed: 0, harmless: 0, refused: 0 })[outcome]++;
      const where = `${basename(path)} ${change.file}:${change.line} ${change.kind} ${change.variables?.[0] ?? ""}`;
      if (outcome === "missed" || options.verbose) console.log(`${outcome}: ${where}: ${messages[0] ?? ""}`);
    },
  );
}
console.table(counts);
