// Builds and runs every program in test/programs. Each checks its own results, prints PASS last and exits with 0.
// A folder there is one program of several files. A comment such as "devices: host multicore emulator" chooses the
// devices; the default is the emulator.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { expect } from "vitest";
import { sourceExtensions } from "../src/driver/inputs.ts";
import { acclower, folderWith, root } from "./support/cli.ts";
import { llvmTest } from "./support/llvm.ts";

const programs = join(root, "test/programs");

function sourcesOf(path: string) {
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return paths.filter((each) => sourceExtensions.includes(extname(each)));
}

for (const group of readdirSync(programs)) {
  for (const name of readdirSync(join(programs, group))) {
    const sources = sourcesOf(join(programs, group, name));
    if (sources.length === 0) continue;
    const text = sources.map((path) => readFileSync(path, "latin1")).join("\n");
    const devices = /\bdevices:((?: (?:host|multicore|emulator))+)/.exec(text)?.[1].trim().split(" ") ?? ["emulator"];

    llvmTest.for(devices)(`${group}/${name} passes on %s`, (device) => {
      const { status, stdout, stderr } = acclower(["run", "--device", device, ...sources], { cwd: folderWith() });
      expect({ status, last: stdout.trimEnd().split("\n").at(-1)?.trim() }, stderr + stdout).toEqual({
        status: 0,
        last: "PASS",
      });
    });
  }
}
