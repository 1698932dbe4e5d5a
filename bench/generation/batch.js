// Builds programs and compares their output with that of a serial build by GCC. Many programs share one executable,
// and each runs as a process of its own.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, firstError } from "../support.js";
import { withData } from "./data.js";
import { cLanguage } from "./print-c.js";
import { fortranLanguage } from "./print-fortran.js";

const SANITIZERS = ["-fsanitize=undefined,address,float-cast-overflow", "-fno-sanitize-recover=all"];

const languages = {
  c: { ...cLanguage(".c"), gcc: ["gcc"], checks: SANITIZERS },
  "c++": { ...cLanguage(".cpp"), gcc: ["g++"], checks: SANITIZERS },
  fortran: {
    ...fortranLanguage,
    gcc: ["gfortran", "-ffree-line-length-none"],
    checks: [...SANITIZERS, "-std=f2018", "-fcheck=all,no-array-temps", "-finit-integer=-77777", "-finit-real=nan"],
  },
};

/** A printed program. Within an executable, each needs a `prefix` of its own. */
export function unitOf(program, prefix = `p${program.seed}`) {
  const { seed, language } = program;
  const { print, comment } = languages[language];
  const unit = print(program, withData(program), prefix);
  const headed = (lines) => lines && [`${comment} Program ${prefix}`, ...lines];
  return { ...unit, seed, language, prefix, near: headed(unit.near), far: headed(unit.far), main: headed(unit.main) };
}

/** Splits units of one language into groups that can each be one executable. */
export function batchesOf(units, size) {
  const batches = [];
  for (const unit of units) {
    const fits = (batch) => batch.length < size && !(unit.main && batch.some(({ main }) => main));
    const batch = batches.find(fits);
    if (batch) batch.push(unit);
    else batches.push([unit]);
  }
  return batches;
}

/** Returns the lines of each file. */
export function writeSources(units, folder) {
  const shownTypes = [...new Set(units.flatMap((unit) => [...unit.shownTypes]))];
  const files = languages[units[0].language].files(units, shownTypes);
  mkdirSync(folder, { recursive: true });
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
  return files;
}

/** The first error, without the names and numbers that differ from program to program. */
const causeOf = (result) => firstError(result).replace(/'[^']*\d[^']*'|\w*\d+\w*/g, "_");

/** The first error on the lines of each program. */
function errorsByPrefix(stderr, files) {
  const errors = new Map();
  for (const [text, name, line] of stderr.matchAll(/^(?:\S*\/)?(\w+\.\w+):(\d+):.*error.*/gm)) {
    const heading = files[name]?.slice(0, Number(line)).findLast((each) => /^\S+ Program /.test(each));
    const prefix = heading?.split(" ").at(-1);
    if (prefix && !errors.has(prefix)) errors.set(prefix, text);
  }
  return errors;
}

/**
 * Builds the units with a command, and calls `use` with each executable and the units in it. If the build fails, the
 * units that its errors name are left out, or else it is halved. Returns the cause for each unit that does not build.
 */
export async function build(units, command, scratch, use) {
  if (units.length === 0) return new Map();
  const cwd = mkdtempSync(join(scratch, "build-"));
  const files = writeSources(units, cwd);
  const built = await execute([...command, ...Object.keys(files), "-lm", "-o", "program"], { cwd, timeout: 900_000 });
  if (built.status === 0) await use(join(cwd, "program"), units);
  rmSync(cwd, { recursive: true });
  if (built.status === 0) return new Map();
  if (units.length === 1) return new Map([[units[0], causeOf(built)]]);
  const errors = errorsByPrefix(built.stderr, files);
  const blamed = units.filter(({ prefix }) => errors.has(prefix));
  const causes = blamed.map((unit) => [unit, causeOf({ stderr: errors.get(unit.prefix) })]);
  const half = units.length >> 1;
  const rest =
    blamed.length > 0 ? [units.filter((unit) => !blamed.includes(unit))] : [units.slice(0, half), units.slice(half)];
  for (const group of rest) causes.push(...(await build(group, command, scratch, use)));
  return new Map(causes);
}

/** A hang is judged by CPU time, so that a busy machine does not look like one. */
function run(executable, position) {
  const env = { ...process.env, ACC_NUM_CORES: "3", ASAN_OPTIONS: "detect_leaks=0" };
  return execute(["prlimit", "--cpu=5", executable, String(position)], {
    env,
    timeout: 120_000,
    killSignal: "SIGKILL",
  });
}

/** For each unit, its `output`, or the `cause` of its having none. */
async function outcomes(units, command, scratch) {
  const results = new Map();
  const unbuilt = await build(units, command, scratch, async (executable, built) => {
    for (const [position, unit] of built.entries()) {
      const ran = await run(executable, position);
      const isClean = ran.status === 0 && ran.stderr === "";
      results.set(unit, isClean ? { output: ran.stdout } : { cause: `run: ${causeOf(ran)}` });
    }
  });
  for (const [unit, cause] of unbuilt) results.set(unit, { cause: `build: ${cause}` });
  return results;
}

export const buildCommand = ({ compiler, flags }, device, level) => [
  ...[...compiler, "build", "-w", "--device", device, level],
  ...flags,
];

/**
 * Returns the `expected` output of each unit, and the `failures`, each with its unit, device and cause. A failure on
 * the device "gcc" is a fault of the generator.
 */
export async function compare(units, level, settings) {
  const { devices, scratch, sanitize } = settings;
  const { gcc, checks } = languages[units[0].language];
  const expected = new Map();
  const failures = [];
  for (const [unit, { output, cause }] of await outcomes(units, [...gcc, "-w", ...(sanitize ? checks : [])], scratch)) {
    if (cause) failures.push({ unit, device: "gcc", cause });
    else expected.set(unit, output);
  }
  for (const device of devices) {
    const results = await outcomes([...expected.keys()], buildCommand(settings, device, level), scratch);
    for (const [unit, { output, cause }] of results) {
      if (output !== expected.get(unit)) failures.push({ unit, device, cause: cause ?? "wrong output", output });
    }
  }
  return { expected, failures };
}
