// Builds and runs every program in test/programs. Each checks its own results, prints PASS last and exits with 0.
// A folder there is one program of several files. A comment such as "devices: host multicore emulator" chooses the
// devices; the default is the emulator. Each comment such as "flags: -O0 -fopenmp" is a way to build it.
// A program with directives that runs on the emulator runs as GPU code too, unless a comment says "not on a GPU", and why.
// A seeded sample of the other ways runs under QEMU for each other CPU target, or all of them with CROSS_PROGRAMS=all.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { languageOfName, sourceExtensions } from "../src/driver/inputs.ts";
import { host } from "../src/node/host.ts";
import { acclower, folderWith, root } from "./support/cli.ts";
import { standIn } from "./support/gpu.ts";
import { llvmTest } from "./support/llvm.ts";
import { canRun, hasFortranRuntime, targets } from "./support/targets.ts";

const programs = join(root, "test/programs");

function sourcesOf(path: string) {
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return paths.filter((each) => sourceExtensions.includes(extname(each)));
}

function expectPass(way: string, sources: string[]) {
  const args = ["run", "--device", ...way.split(" "), ...sources];
  const { status, stdout, stderr } = acclower(args, { cwd: folderWith(), env: standIn });
  expect({ status, last: stdout.trimEnd().split("\n").at(-1)?.trim() }, stderr + stdout).toEqual({
    status: 0,
    last: "PASS",
  });
}

const portable: { title: string; way: string; sources: string[] }[] = [];

for (const group of readdirSync(programs)) {
  for (const name of readdirSync(join(programs, group))) {
    const sources = sourcesOf(join(programs, group, name));
    if (sources.length === 0) continue;
    const text = sources.map((path) => readFileSync(path, "latin1")).join("\n");
    const devices = /\bdevices:((?: (?:host|multicore|emulator))+)/.exec(text)?.[1].trim().split(" ") ?? ["emulator"];
    const hasDirectives = /^\s*(?:#\s*pragma acc|[!c*]\$acc)/im.test(text);
    if (devices.includes("emulator") && hasDirectives && !/not on a GPU/i.test(text)) devices.push("nvidia");

    const flagLines = [...text.matchAll(/\bflags:((?: -\S+)+)/g)].map(([, flags]) => flags);
    const ways = devices.flatMap((device) => (flagLines.length > 0 ? flagLines : [""]).map((flags) => device + flags));

    llvmTest.for(ways)(`${group}/${name} passes on %s`, (way) => expectPass(way, sources));
    for (const way of ways) {
      if (!way.startsWith("nvidia")) portable.push({ title: `${group}/${name} passes on ${way}`, way, sources });
    }
  }
}

const SAMPLE_SIZE = 16;
const sampler = fc.subarray(portable, { minLength: SAMPLE_SIZE, maxLength: SAMPLE_SIZE });
const [sample] = fc.sample(sampler, { seed: Number(process.env.SEED ?? 1), numRuns: 1, unbiased: true });

for (const target of targets.filter((name) => name !== host.target)) {
  for (const { title, way, sources } of process.env.CROSS_PROGRAMS === "all" ? portable : sample) {
    const isFortran = sources.some((path) => languageOfName(path) === "fortran");
    const hasTools = canRun(target) && (!isFortran || hasFortranRuntime(target));
    test.skipIf(!hasTools)(`${title}, for ${target}`, () => expectPass(`${way} --target=${target}`, sources));
  }
}
