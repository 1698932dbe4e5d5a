// The GPU benchmark's kernels, sized for a CPU: `multicore` beside OpenMP, and `host` beside serial code, all at -O3.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { figure, folder, printHeading, printRow, writeFiles } from "./measure.js";
import { acclower, execute, llvm } from "./support.js";

const smaller = { 8192: 2048, 2048: 400, 65536: 4096 };
const languages = {
  C: { file: "kernels.c", compiler: "clang", loop: "for", libraries: ["-lm"] },
  Fortran: { file: "kernels.f90", compiler: "flang", loop: "do", libraries: [] },
};

/** The same loops with the same collapsing, private variables and reductions. The other directives are ignored. */
function toOpenMp(source, loop) {
  return source.replace(/acc parallel loop(.*)/g, (_, clauses) =>
    [`omp parallel ${loop}`, ...(clauses.match(/(?:collapse|private|reduction)\(.*?\)/g) ?? [])].join(" "),
  );
}

async function run(command) {
  const { status, stdout, stderr } = await execute(command, { cwd: folder });
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return stdout;
}

/** For each program, each kernel's best time and its checksum. The programs take turns. */
async function bestOf(programs, runs) {
  const results = programs.map(() => new Map());
  for (let round = 0; round < runs; round++) {
    for (const [side, program] of programs.entries()) {
      for (const line of (await run([program])).trim().split("\n")) {
        const [name, time, checksum] = line.split(/\s+/);
        const best = Math.min(Number(time), results[side].get(name)?.time ?? Infinity);
        results[side].set(name, { time: best, checksum: Number(checksum) });
      }
    }
  }
  return results;
}

export async function cpu({ only, runs }) {
  printHeading("Kernel, in ms", "multicore", "OpenMP", "Ratio", "host", "Serial", "Ratio");
  for (const [language, { file, compiler, loop, libraries }] of Object.entries(languages)) {
    if (!only.test(language)) continue;
    const original = readFileSync(join(import.meta.dirname, "gpu", file), "utf8");
    const source = original.replace(/\d+/g, (number) => smaller[number] ?? number);
    const [acc, omp] = writeFiles("cpu", { [file]: source, [`omp-${file}`]: toOpenMp(source, loop) });
    const builds = [
      [...acclower, "build", "--device", "multicore", acc],
      [llvm(compiler), "-fopenmp", omp],
      [...acclower, "build", "--device", "host", acc],
      [llvm(compiler), omp],
    ];
    const programs = builds.map((_, side) => join(folder, `${language}-${side}`));
    for (const [side, build] of builds.entries()) await run([...build, "-O3", ...libraries, "-o", programs[side]]);
    const results = await bestOf(programs, runs);
    for (const [name, expected] of results[3]) {
      const right = ({ checksum }) => Math.abs(checksum - expected.checksum) <= 1e-8 * Math.abs(expected.checksum);
      const times = results.map((side) => (right(side.get(name)) ? side.get(name).time : NaN));
      const pair = (ours, theirs) => [figure(ours, "", 4), figure(theirs, "", 4), figure(ours / theirs, "x", 2)];
      printRow(`${name} in ${language}`, ...pair(times[0], times[1]), ...pair(times[2], times[3]));
    }
  }
}
