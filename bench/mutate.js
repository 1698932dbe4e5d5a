// Seeded mutations of our own fixtures and test programs. None may crash or hang, and whatever compiles must verify.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { root } from "../scripts/parser-sources.js";
import { acclower, callersFolder, execute, languageOf, llvm, temporaryFolder } from "./support.js";

const options = new Command("npm run mutate --")
  .option("--count <n>", "inputs to try", Number, 2000)
  .option("--seed <n>", "the first batch's seed", Number, 1)
  .option("--only <pattern>", "only the originals whose paths match", (pattern) => new RegExp(pattern), /(?:)/)
  .option("--largest <bytes>", "leave out larger originals", Number, 4000)
  .option("--keep <dir>", "save an input for each fault here")
  .parse()
  .opts();

const batchSize = 1000;
const separator = "// -----\n";
const originals = globSync(["fixtures/**", "test/programs/**"], { cwd: root, absolute: true })
  .sort()
  .filter((path) => (languageOf(path) || path.endsWith(".mlir")) && options.only.test(path))
  .flatMap((path) =>
    readFileSync(path, "latin1")
      .split(separator)
      .map((text) => ({ path, text })),
  )
  .filter(({ text }) => text.length < options.largest);

const noise = [
  "(",
  ")",
  "{",
  "}",
  "[",
  "]",
  ",",
  ";",
  ":",
  "*",
  "&",
  "#",
  '"',
  "'",
  "\\",
  "\n",
  "0",
  "-1",
  "99999999999999999999",
  "1e999",
  "\xff",
];

/** Each changes a list of tokens or lines at `at`, perhaps with the one at `other`. Like for like gets past the parser. */
const edits = [
  (parts, at) => parts.splice(at, 1),
  (parts, at, other) => parts.splice(at, 0, parts[other]),
  (parts, at, other) => ([parts[at], parts[other]] = [parts[other], parts[at]]),
  (parts, at, other) => (parts[at] = noise[other % noise.length]),
  ...Array(4).fill((parts, at, other) => {
    const kindOf = (part) => [/^\d/, /^%/, /^\w/, /^[-+*/<>=]/].findIndex((pattern) => pattern.test(part));
    const alike = parts.filter((part) => kindOf(part) === kindOf(parts[at]));
    parts[at] = alike[other % alike.length];
  }),
];

function mutate(text, [byLine, edit, at, other]) {
  const parts = text.match(byLine ? /[^\n]*\n|[^]+/g : /(?:%?\w+|[^])[ \t]*/g) ?? [""];
  edits[edit % edits.length](parts, at % parts.length, other % parts.length);
  return parts.join("");
}

const number = fc.noBias(fc.nat());
const mutant = fc
  .tuple(
    number,
    fc.array(
      fc.tuple(
        number.map((n) => n % 4 === 0),
        number,
        number,
        number,
      ),
      { minLength: 1, maxLength: 2 },
    ),
  )
  .map(([index, changes]) => {
    const { path, text } = originals[index % originals.length];
    return { path, text: changes.reduce(mutate, text) };
  });

/** Each cause is shown once. */
const faults = new Set();
const counts = { tried: 0, compiled: 0 };

function fault(cause, file) {
  const general = cause.replace(/%\w+|\d+/g, "_").slice(0, 240);
  if (faults.has(general)) return;
  const kept = options.keep && resolve(callersFolder, options.keep, basename(file));
  if (kept) writeFileSync(kept, readFileSync(file));
  faults.add(general);
  console.log(`${general}\n    ${kept ?? basename(file)}`);
}

/** Runs a command on all the files, and halves them to find one on which it dies. Returns its diagnostics.
 * A hang is judged by CPU time, so that a busy machine does not look like one. */
async function survive(files, run) {
  const { status, stderr } = await run(files, ["prlimit", `--cpu=${10 + Math.ceil(files.length / 20)}`, ...acclower]);
  if (status === 0 || status === 1 || (status === 70 && !stderr.includes("acclower: internal error"))) return stderr;
  if (files.length === 1)
    fault(`${status}: ${/internal error: (.*\n.*)/.exec(stderr)?.[1].replace(/\s+/g, " ") ?? ""}`, files[0]);
  const halves = files.length === 1 ? [] : [files.slice(0, files.length >> 1), files.slice(files.length >> 1)];
  let all = "";
  for (const half of halves) all += await survive(half, run);
  return all;
}

/** Has a tool read many modules as one file. Its diagnostics lead back to the input by their line. */
async function verify(tool, modules, cwd) {
  writeFileSync(join(cwd, "all.mlir"), modules.map(({ text }) => text).join(separator), "latin1");
  const { stderr } = await execute([llvm(tool), "--split-input-file", "all.mlir", "-o", "/dev/null"], { cwd });
  let line = 1;
  const firstLines = modules.map(({ text }) => (line += text.split("\n").length) - text.split("\n").length);
  for (const [, at, message] of stderr.matchAll(/^(?:within split at )?all\.mlir:(\d+).*?: error: (.*)/gm)) {
    fault(
      `${tool}: ${message.replace(/'[!@].*|"[^"]*"/g, "_")}`,
      modules[firstLines.findLastIndex((first) => first <= Number(at))].file,
    );
  }
  if (stderr.includes("Stack dump")) fault(`${tool} crashed`, join(cwd, "all.mlir"));
}

async function trySources(files, cwd) {
  const includes = ["c", "cpp"].map((name) => `-I${join(root, "test/programs", name)}`);
  const stderr = await survive(files, (some, command) =>
    execute([...command, ...includes, ...some, "--out-dir", "out", "-J", "out/modules"], { cwd }),
  );
  for (const [, file, message, place] of stderr.matchAll(/^acclower: error: on '(.*?)': (.*)\n\s*at (\S+)/gm))
    fault(`${message} at ${place}`, file);
  const compiled = new Set(globSync("*.mlir", { cwd: join(cwd, "out") }));
  const modules = files.flatMap((file) => {
    const name = `${basename(file, extname(file))}.mlir`;
    return compiled.has(name) ? [{ file, text: readFileSync(join(cwd, "out", name), "latin1") }] : [];
  });
  counts.compiled += modules.length;
  await verify(
    "fir-opt",
    modules.filter(({ file }) => languageOf(file) === "fortran"),
    cwd,
  );
  await verify(
    "mlir-opt",
    modules.filter(({ file }) => languageOf(file) !== "fortran"),
    cwd,
  );
}

function tryModules(files, cwd) {
  return survive(files, (some, command) => {
    writeFileSync(
      join(cwd, "all.mlir"),
      some.map((file) => `${readFileSync(file, "latin1")}\n`).join(separator),
      "latin1",
    );
    return execute([...command, "opt", "--split-input-file", "all.mlir", "-o", "/dev/null"], { cwd });
  });
}

const folder = temporaryFolder();
if (options.keep) mkdirSync(resolve(callersFolder, options.keep), { recursive: true });
for (let { seed } = options; counts.tried < options.count; seed++) {
  const cwd = join(folder, String(seed));
  mkdirSync(cwd);
  const numRuns = Math.min(batchSize, options.count - counts.tried);
  const files = fc.sample(mutant, { seed, numRuns }).map(({ path, text }, index) => {
    const file = join(cwd, `${seed}-${index}-${basename(path)}`);
    writeFileSync(file, text, "latin1");
    return file;
  });
  const [sources, modules] = [files.filter(languageOf), files.filter((file) => !languageOf(file))];
  if (sources.length > 0) await trySources(sources, cwd);
  if (modules.length > 0) await tryModules(modules, cwd);
  counts.tried += numRuns;
  if (counts.tried < options.count) console.error(`${counts.tried} inputs, ${faults.size} faults`);
  rmSync(cwd, { recursive: true });
}

console.log(`${counts.tried} inputs, ${counts.compiled} compiled, ${faults.size} faults`);
process.exitCode = faults.size > 0 ? 1 : 0;
