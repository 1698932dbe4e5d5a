// Generates valid OpenACC programs from seeds, and compares their output on each device with a serial build by GCC.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { batchesOf, build, buildCommand, compare, unitOf, writeSources } from "./generation/batch.js";
import { LANGUAGES, generate, languageOfSeed } from "./generation/program.js";
import { shrink } from "./generation/shrink.js";
import { acclower, callersFolder, inParallel, ownArguments, passedFlags, temporaryFolder } from "./support.js";

const DEVICES = ["emulator", "multicore", "host"];
const path = (text) => resolve(callersFolder, text);
const several = (flags, description, choices) => new Option(flags, description).choices(choices).default(choices);

const options = new Command("npm run generate --")
  .usage("[options] [-- compiler flags]")
  .option("--seed <n>", "the first seed, which also decides a program's language and -O level", Number, 1)
  .option("--count <n>", "programs to try", Number, 300)
  .option("--seeds <n...>", "try just these seeds")
  .addOption(several("--language <name...>", "pass over the seeds of other languages", LANGUAGES))
  .addOption(several("--device <name...>", "the devices to run on", [...DEVICES, "nvidia"]).default(DEVICES))
  .option("--compiler <file>", "the acclower.js to test, if not this one", path)
  .option("--sanitize", "have GCC check that the programs are valid")
  .option("--keep <dir>", "save the sources of each failing program here", path)
  .option("--shrink", "make those programs smaller first")
  .option("--write <dir>", "only write the sources of each program here", path)
  .option("--export <dir>", "only build for nvidia, into a folder with a script that checks the results", path)
  .option("--batch <n>", "programs in one executable", Number, 60)
  .option("-j, --jobs <n>", "executables at a time", Number, availableParallelism())
  .parse(ownArguments)
  .opts();

const settings = {
  compiler: options.compiler ? [process.execPath, options.compiler] : acclower,
  flags: passedFlags,
  devices: options.export ? [] : options.device,
  sanitize: options.sanitize,
  scratch: temporaryFolder(),
};

/** Neighbouring seeds share a level, so that a short run needs few executables. */
const levelOf = (seed) => ["-O2", "-O0", "-O3", "-O0"][Math.floor(seed / 48) % 4];

function chosenSeeds() {
  if (options.seeds) return options.seeds.map(Number);
  const seeds = [];
  for (let { seed } = options; seeds.length < options.count; seed++) {
    if (options.language.includes(languageOfSeed(seed))) seeds.push(seed);
  }
  return seeds;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

/** Builds for a GPU that is elsewhere. Returns the failures to build. */
async function exportBatch(expected, level) {
  const command = buildCommand(settings, "nvidia", level);
  const unbuilt = await build([...expected.keys()], command, settings.scratch, (executable, units) => {
    const folder = join(options.export, units[0].prefix);
    mkdirSync(folder, { recursive: true });
    copyFileSync(executable, join(folder, "program"));
    for (const [position, unit] of units.entries()) {
      writeFileSync(join(folder, `${position}-${unit.seed}.expected`), expected.get(unit));
    }
    copyFileSync(new URL("generation/check.sh", import.meta.url), join(options.export, "check.sh"));
  });
  return [...unbuilt].map(([unit, cause]) => ({ unit, device: "nvidia", cause: `build: ${cause}` }));
}

/** Saves a program on its own, with what it should print and what it does. */
async function keep(failure) {
  const { device, unit: original } = failure;
  const level = levelOf(original.seed);
  const unit = options.shrink ? await shrink(failure, level, settings) : original;
  const folder = join(options.keep, String(unit.seed));
  const files = Object.keys(writeSources([unit], folder)).join(" ");
  const { expected, failures } = await compare([unit], level, {
    ...settings,
    devices: device === "gcc" ? [] : [device],
  });
  const [alone] = failures;
  const actual = alone ? (alone.output ?? `${alone.cause}\n`) : "It fails only in an executable with others.\n";
  const command = ["acclower run --device", device, level, ...passedFlags, files].join(" ");
  writeFileSync(join(folder, "result.txt"), `${command}\nExpected:\n${expected.get(unit) ?? ""}Actual:\n${actual}`);
}

async function tryAll(seeds) {
  const kinds = groupBy(seeds, (seed) => `${languageOfSeed(seed)} ${levelOf(seed)}`);
  const batches = [...kinds.values()].flatMap((group) => {
    const units = group.map((seed) => unitOf(generate(seed)));
    return batchesOf(units, options.batch);
  });
  const failures = [];
  let tried = 0;
  await inParallel(batches, options.jobs, async (units) => {
    const level = levelOf(units[0].seed);
    const result = await compare(units, level, settings);
    failures.push(...result.failures, ...(options.export ? await exportBatch(result.expected, level) : []));
    tried += units.length;
    if (tried < seeds.length) console.error(`${tried} programs, ${failures.length} failures`);
  });
  return failures;
}

const seeds = chosenSeeds();
if (options.write) {
  for (const seed of seeds) writeSources([unitOf(generate(seed))], join(options.write, String(seed)));
} else {
  const bySeed = groupBy(await tryAll(seeds), ({ unit }) => unit.seed);
  const describe = (failures) => {
    const byCause = groupBy(failures, ({ cause }) => cause);
    const causes = [...byCause].map(([cause, alike]) => `${alike.map(({ device }) => device).join(", ")}: ${cause}`);
    return `${failures[0].unit.language}, ${causes.join("; ")}`;
  };
  for (const [why, alike] of [...groupBy(bySeed.values(), describe)].sort((a, b) => b[1].length - a[1].length)) {
    const numbers = alike.map(([{ unit }]) => unit.seed).sort((a, b) => a - b);
    console.log(`${String(numbers.length).padStart(4)}  ${why}\n      ${numbers.join(" ")}`);
  }
  console.log(`${seeds.length - bySeed.size} of ${seeds.length} programs ${options.export ? "were built" : "agree"}`);
  if (options.keep) await inParallel([...bySeed.values()], options.jobs, ([failure]) => keep(failure));
  process.exitCode = bySeed.size > 0 ? 1 : 0;
}
