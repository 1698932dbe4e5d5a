// Tries a folder of self-checking programs, one to a file, and lists the failures by cause.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, extname, join, relative } from "node:path";
import { Command, Option } from "commander";
import {
  acclower,
  callersFolder,
  execute,
  firstError,
  inParallel,
  languageOf,
  llvm,
  ownArguments,
  passedFlags,
  sourcesBelow,
  temporaryFolder,
} from "./support.js";

const command = new Command("npm run suite --")
  .usage("[options] <path...> [-- compiler flags]")
  .argument("<path...>", "programs, or folders of them")
  .option("--verify", "only compile, and have mlir-opt or fir-opt verify the MLIR")
  .addOption(new Option("--language <name>", "only this language").choices(["c", "c++", "fortran"]))
  .option("--device <name>", "the device to run on", "emulator")
  .option("--timeout <seconds>", "for each program", Number, 20)
  .option("-j, --jobs <n>", "programs at a time", Number, availableParallelism())
  .option("--failures <file>", "write the paths that fail to a file")
  .parse(ownArguments);
const options = command.opts();
const files = sourcesBelow(command.args).filter((path) => (options.language ?? languageOf(path)) === languageOf(path));
const folder = temporaryFolder();

const cause = (stage, result) => `${stage}: ${firstError(result)}`;

const compile = (args) => execute([...acclower, ...passedFlags, ...args], { cwd: callersFolder, timeout: 600_000 });

async function verify(path) {
  // The files were compiled together. One that has no output is compiled again, to learn why.
  let output = join(folder, languageOf(path), `${basename(path, extname(path))}.mlir`);
  if (!existsSync(output)) {
    output = join(folder, `${files.indexOf(path)}.mlir`);
    const compiled = await compile([path, "-J", folder, "-o", output]);
    if (compiled.status !== 0) return cause("compile", compiled);
  }
  const verified = await execute([
    llvm(languageOf(path) === "fortran" ? "fir-opt" : "mlir-opt"),
    output,
    "-o",
    "/dev/null",
  ]);
  return verified.status === 0 ? undefined : cause("verify", verified);
}

async function run(path) {
  const cwd = join(folder, String(files.indexOf(path)));
  const program = join(cwd, "program");
  mkdirSync(cwd);
  const build = [...acclower, "build", "--device", options.device, path, ...passedFlags, "-o", program];
  const built = await execute(build, { cwd: callersFolder, timeout: 600_000 });
  const ran =
    built.status === 0 && (await execute([program], { cwd, timeout: options.timeout * 1000, killSignal: "SIGKILL" }));
  rmSync(cwd, { recursive: true });
  if (!ran) return cause("build", built);
  return ran.status === 0 ? undefined : cause("run", ran);
}

for (const language of options.verify ? new Set(files.map(languageOf)) : []) {
  await compile([
    ...files.filter((path) => languageOf(path) === language),
    "-J",
    folder,
    "--out-dir",
    join(folder, language),
  ]);
}
const failures = new Map();
await inParallel(files, options.jobs, async (path) => {
  const why = await (options.verify ? verify : run)(path);
  if (why !== undefined) failures.set(why, [...(failures.get(why) ?? []), path]);
});

for (const [why, paths] of [...failures].sort((a, b) => b[1].length - a[1].length)) {
  const names = paths.map((path) =>
    files.filter((file) => basename(file) === basename(path)).length > 1
      ? relative(callersFolder, path)
      : basename(path),
  );
  console.log(`${String(paths.length).padStart(4)}  ${why}\n      ${names.sort().join(" ")}`);
}
const failed = [...failures.values()].flat().sort();
if (options.failures) writeFileSync(options.failures, failed.map((path) => `${path}\n`).join(""));
for (const language of new Set(files.map(languageOf))) {
  const count = (paths) => paths.filter((path) => languageOf(path) === language).length;
  console.log(`${language}: ${count(files) - count(failed)} of ${count(files)} ${options.verify ? "verify" : "pass"}`);
}
process.exitCode = failed.length > 0 ? 1 : 0;
