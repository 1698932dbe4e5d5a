// Seeded mutations of our own fixtures and test programs. None may crash or hang, and whatever compiles must verify.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { root } from "../scripts/parser-sources.js";
import { mutantsOf } from "./mutation/mutants.js";
import { originalsMatching, separator } from "./mutation/originals.js";
import { acclowerAlone, callersFolder, execute, languageOf, llvm, temporaryFolder } from "./support.js";

const options = new Command("npm run mutate --")
  .option("--count <n>", "inputs to try", Number, 2000)
  .option("--seed <n>", "the first batch's seed; each batch of 1,000 takes the next", Number, 1)
  .option("--only <pattern>", "only the originals whose paths match", (pattern) => new RegExp(pattern), /(?:)/)
  .option("--lower <n>", "of each batch, how many that compile are also lowered to LLVM IR", Number, 12)
  .option("--keep <dir>", "save an input for each fault here")
  .parse()
  .opts();

const batchSize = 1000;
const modulesPerPipeline = 50;
const devices = ["emulator", "nvidia", "multicore", "host"];
const includes = ["c", "cpp"].map((name) => `-I${join(root, "test/programs", name)}`);

/** Each cause is shown once. */
const faults = new Set();
const counts = { tried: 0, compiled: 0, lowered: 0, modules: 0, accepted: 0 };

function fault(cause, file, args = []) {
  const general = cause.replace(/%\w+|\d+/g, "_").slice(0, 240);
  if (faults.has(general)) return;
  const kept = options.keep && resolve(callersFolder, options.keep, basename(file));
  if (kept) copyFileSync(file, kept);
  faults.add(general);
  console.log(`${general}\n    ${[...args, kept ?? basename(file)].join(" ")}`);
}

/**
 * Runs a command on all the files, and halves them to find one on which it dies. Returns its standard output.
 * A hang is judged by CPU time, so that a busy machine does not look like one.
 */
async function survive(args, files, cwd, argumentsFor = (some) => [...includes, ...some]) {
  const limit = ["prlimit", `--cpu=${10 + Math.ceil(files.length / 10)}`];
  const { status, stdout, stderr } = await execute([...limit, ...acclowerAlone, ...args, ...argumentsFor(files)], {
    cwd,
  });
  const bugs = [...stderr.matchAll(/^acclower: error: on '(.*?)': (.*)\n\s*at (\S+)/gm)];
  for (const [, file, message, place] of bugs) fault(`${message} at ${place}`, file, args);
  const crash =
    /internal error: (.*\n.*)/.exec(stderr) ??
    (stderr.includes("[toolchain]") ? /^acclower: error: on (.*\n?.*)/m.exec(stderr) : null);
  if (!crash && (status === 0 || status === 1 || (status === 70 && bugs.length > 0))) return stdout;
  if (files.length === 1) {
    fault(`${status}: ${(crash?.[1] ?? "").replace(/\/\S+/g, "").replace(/\s+/g, " ")}`, files[0], args);
    return "";
  }
  const middle = files.length >> 1;
  const first = await survive(args, files.slice(0, middle), cwd, argumentsFor);
  return first + (await survive(args, files.slice(middle), cwd, argumentsFor));
}

/** Writes many modules as one file. Returns the line that each starts on. */
function joinModules(paths, cwd) {
  const texts = paths.map((path) => `${readFileSync(path, "latin1")}\n`);
  writeFileSync(join(cwd, "all.mlir"), texts.join(separator), "latin1");
  let line = 1;
  return texts.map((text) => (line += text.split("\n").length) - text.split("\n").length);
}

const outputOf = (file, cwd) => join(cwd, "out", `${basename(file, extname(file))}.mlir`);

async function verify(tool, files, cwd) {
  const outputs = files.map((file) => outputOf(file, cwd));
  const firstLines = joinModules(outputs, cwd);
  const { stderr } = await execute([llvm(tool), "--split-input-file", "all.mlir", "-o", "/dev/null"], { cwd });
  for (const [, at, message] of stderr.matchAll(/^(?:within split at )?all\.mlir:(\d+).*?: error: (.*)/gm)) {
    const file = files[firstLines.findLastIndex((first) => first <= Number(at))];
    fault(`${tool}: ${message.replace(/'[!@].*|"[^"]*"/g, "_")}`, file);
  }
  if (stderr.includes("Stack dump")) fault(`${tool} crashed`, join(cwd, "all.mlir"));
}

/** Compiling applies the rules to each file, so `check` gets only a share, for its own reading and its fixes. */
async function trySources(files, cwd, seed) {
  await survive(["compile", "--out-dir", "out", "-J", "out/modules"], files, cwd);
  await survive(["check", "--diff"], files.slice(0, Math.ceil(files.length / 8)), cwd);
  const compiled = files.filter((file) => existsSync(outputOf(file, cwd)));
  for (const tool of ["fir-opt", "mlir-opt"]) {
    const readable = compiled.filter((file) => (languageOf(file) === "fortran") === (tool === "fir-opt"));
    await verify(tool, readable, cwd);
  }
  const offloading = compiled.filter((file) => /\bacc\./.test(readFileSync(outputOf(file, cwd), "latin1")));
  if (offloading.length > 0) await survive(["remarks"], offloading, cwd);
  const lowered = offloading.slice(0, options.lower);
  const lower = ["compile", "--emit", "llvm", "--device", devices[seed % devices.length], "-J", "out/modules"];
  if (lowered.length > 0) await survive([...lower, "--out-dir", "out"], lowered, cwd);
  counts.compiled += compiled.length;
  counts.lowered += lowered.length;
}

const passes = (await execute([...acclowerAlone, "opt", "--list-passes"])).stdout.match(/^--\S+/gm);
const pipeline = fc.noBias(fc.array(fc.constantFrom(...passes), { maxLength: 8 }));

async function tryModules(files, cwd, seed) {
  const pipelines = fc.sample(pipeline, { seed, numRuns: Math.ceil(files.length / modulesPerPipeline) });
  for (const [index, flags] of pipelines.entries()) {
    const group = files.slice(index * modulesPerPipeline, (index + 1) * modulesPerPipeline);
    const output = await survive(["opt", "--split-input-file", ...flags], group, cwd, (some) => {
      joinModules(some, cwd);
      return ["all.mlir"];
    });
    counts.accepted += output.split(separator).filter(Boolean).length;
  }
  counts.modules += files.length;
}

const mutant = mutantsOf(await originalsMatching(options.only));
const folder = temporaryFolder();
if (options.keep) mkdirSync(resolve(callersFolder, options.keep), { recursive: true });
for (let { seed } = options; counts.tried < options.count; seed++) {
  const cwd = join(folder, String(seed));
  mkdirSync(cwd);
  const numRuns = Math.min(batchSize, options.count - counts.tried);
  const files = fc.sample(mutant, { seed, numRuns }).map(({ name, text }, index) => {
    const file = join(cwd, `${seed}-${index}-${name}`);
    writeFileSync(file, text, "latin1");
    return file;
  });
  const [sources, modules] = [files.filter(languageOf), files.filter((file) => !languageOf(file))];
  if (sources.length > 0) await trySources(sources, cwd, seed);
  await tryModules(modules, cwd, seed);
  counts.tried += numRuns;
  if (counts.tried < options.count) console.error(`${counts.tried} inputs, ${faults.size} faults`);
  rmSync(cwd, { recursive: true });
}

const { tried, compiled, lowered, modules, accepted } = counts;
console.log(`${tried - modules} sources, of which ${compiled} compiled and ${lowered} were lowered`);
console.log(`${modules} modules, of which ${accepted} were accepted`);
console.log(`${tried} inputs, ${faults.size} faults`);
process.exitCode = faults.size > 0 ? 1 : 0;
