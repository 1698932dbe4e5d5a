// Times whole processes.
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { inParallel, temporaryFolder } from "./support.js";

export const folder = temporaryFolder();

// It makes Node read certificates as it starts, which takes longer than most of what is measured here.
delete process.env.NODE_EXTRA_CA_CERTS;

export function writeFiles(name, files) {
  mkdirSync(join(folder, name), { recursive: true });
  return Object.entries(files).map(([file, text]) => {
    writeFileSync(join(folder, name, file), text);
    return join(folder, name, file);
  });
}

export function succeeds([program, ...args]) {
  return new Promise((done) => {
    const child = spawn(program, args, { cwd: folder, stdio: "ignore" });
    child.on("error", () => done(false)).on("exit", (status) => done(status === 0));
  });
}

/** In milliseconds, with as many commands at a time as there are cores. NaN if one fails. */
async function elapsed(commands) {
  let failed = false;
  const start = performance.now();
  await inParallel(commands, availableParallelism(), async (command) => {
    if (!(await succeeds(command))) failed = true;
  });
  return failed ? NaN : performance.now() - start;
}

/** The median time of each side. The sides take turns, after runs that fill the caches; quick ones run more often. */
export async function race(sides, runs) {
  const times = sides.map(() => []);
  let slowest = 0;
  for (const commands of sides) slowest = Math.max(slowest, await elapsed(commands));
  const [warmUps, rounds] = slowest < 500 ? [3, runs * 5] : [0, runs];
  for (let round = -warmUps; round < rounds; round++) {
    for (const [side, commands] of sides.entries()) {
      const time = await elapsed(commands);
      if (round >= 0) times[side].push(time);
    }
  }
  return times.map((list) => (list.some(Number.isNaN) ? NaN : list.sort((a, b) => a - b)[list.length >> 1]));
}

/** CPU time in milliseconds and peak memory in megabytes, by GNU time. NaN if the command fails. */
export async function usage(command) {
  const report = join(folder, "usage");
  if (!(await succeeds(["/usr/bin/time", "-f", "%U %S %M", "-o", report, ...command])))
    return { cpu: NaN, memory: NaN };
  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: (user + system) * 1000, memory: kilobytes / 1024 };
}

export function printRow(...cells) {
  console.log(`| ${cells.map((cell, index) => (index === 0 ? cell.padEnd(44) : cell.padStart(10))).join(" | ")} |`);
}

export function printHeading(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map((_, index) => (index === 0 ? "-".repeat(44) : `${"-".repeat(9)}:`)));
}

export const figure = (value, unit, digits = 0) => (Number.isNaN(value) ? "failed" : value.toFixed(digits) + unit);
