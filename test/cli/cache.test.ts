// The cache never changes a result, whatever happens to it.
import { chmodSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, shell } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const header = (length: number) => `#include <stdlib.h>\n#ifndef N\n#define N ${length}\n#endif\n`;
/** A server would remember what these tests damage. */
const env = { ACCLOWER_CACHE: "cache", ACCLOWER_SERVER: "0" };
const command = "acclower -isystem system -Iearlier a.c";

function project() {
  const cwd = folderWith({ "a.c": "#include <n.h>\nint a[N];", "system/n.h": header(11), "earlier/other.h": "" });
  const lengths = (script = command) => {
    const { stdout, stderr } = shell(script, { cwd, env });
    return [...stdout.matchAll(/array<(\d+) x i32>\n/g)].map(([, length]) => length).join() + stderr;
  };
  return { cwd, lengths };
}

const entriesOf = (cwd: string) =>
  readdirSync(join(cwd, "cache"), { recursive: true, encoding: "utf8" }).map((name) => join(cwd, "cache", name));
const filesOf = (cwd: string) => entriesOf(cwd).filter((path) => statSync(path).isFile());

test("it sees an edited header, one that comes earlier on the path, and another -D", () => {
  const { cwd, lengths } = project();
  expect([lengths(), lengths(), lengths(`${command} -DN=5`), lengths()]).toEqual(["11", "11", "5", "11"]);
  // The size and the date stay the same.
  writeFileSync(join(cwd, "new.h"), header(12));
  expect(lengths(`touch -r system/n.h new.h; cp -p new.h system/n.h; ${command}`)).toBe("12");
  writeFileSync(join(cwd, "earlier/n.h"), header(13));
  expect(lengths()).toBe("13");
  rmSync(join(cwd, "earlier/n.h"));
  expect(lengths()).toBe("12");
});

test("it serves parallel runs, and may be damaged, deleted or closed to writing", () => {
  const { cwd, lengths } = project();
  expect(lengths(`for n in 1 2 3 4; do ${command} -DN=$n > $n & done; wait; cat 1 2 3 4`)).toBe("1,2,3,4");
  expect(filesOf(cwd).length).toBeGreaterThan(1);
  for (const path of filesOf(cwd)) truncateSync(path, statSync(path).size - 9);
  expect(lengths()).toBe("11");
  expect(lengths(`rm -r cache; ulimit -f 0; ${command}`)).toBe("11");
  expect(lengths(`ACCLOWER_CACHE=a.c/not-a-folder ${command}`)).toBe("11");
});

test("an entry is not used if its bytes have changed, or if it is another's", () => {
  const { cwd, lengths } = project();
  const damages = [
    (text: string) => text.replaceAll("11", "77"),
    (text: string) => text.replace(/[^]{8192}/g, (part) => part.slice(0, 4096).padEnd(8192, "\0")),
    () => read(filesOf(cwd)[0]),
  ];
  for (const damage of damages) {
    expect(lengths()).toBe("11");
    for (const path of filesOf(cwd)) writeFileSync(path, damage(read(path)), "latin1");
  }
  expect(lengths()).toBe("11");
});

test("no run waits for a folder that cannot be made, or for an entry that is not a file", () => {
  const { cwd, lengths } = project();
  const limited = `timeout -s KILL 60 ${command}`;
  expect(lengths(`ACCLOWER_CACHE=/proc/none/below ${limited}`)).toBe("11");
  expect(lengths(`${limited} -o /proc/none/a.mlir`)).toMatch(/cannot write/);
  for (const make of ["mkfifo", "ln -s /dev/zero", "mkdir"]) {
    lengths();
    const entries = filesOf(cwd).join(" ");
    expect(lengths(`for entry in ${entries}; do rm $entry; ${make} $entry; done; ${limited}`)).toBe("11");
  }
});

test("a kill in the middle of any write leaves it sound", () => {
  const { cwd, lengths } = project();
  const killer = `const fs = require("node:fs"), { writeFileSync } = fs;
    let writes = 0;
    fs.writeFileSync = (path, data, options) => {
      if (data.length === 0 || ++writes < process.env.AT) return writeFileSync(path, data, options);
      writeFileSync(path, data.slice(0, data.length / 2), options);
      process.kill(process.pid, "SIGKILL");
    };`;
  writeFileSync(join(cwd, "killer.cjs"), killer);
  const killedAt = (write: number) =>
    shell(`rm -rf cache; AT=${write} NODE_OPTIONS='-r ./killer.cjs' ${command} || exit`, { cwd, env }).status === 137;
  let write = 1;
  for (; killedAt(write); write++) expect(lengths()).toBe("11");
  expect(write).toBeGreaterThan(2);
});

test("it is private, and is not used where others could write to it", () => {
  const { cwd, lengths } = project();
  lengths(`umask 0; ${command}`);
  const folders = entriesOf(cwd).filter((path) => statSync(path).isDirectory());
  for (const folder of [join(cwd, "cache"), ...folders]) expect(statSync(folder).mode & 0o77).toBe(0);
  for (const path of filesOf(cwd)) rmSync(path);
  for (const folder of folders) chmodSync(folder, 0o777);
  expect([lengths(), filesOf(cwd)]).toEqual(["11", []]);
});

llvmTest("a damaged runtime library is built again", () => {
  const cwd = folderWith({
    "a.c": "int main(void) {\n  int x = 0;\n#pragma acc serial copy(x)\n  x = 7;\n  return x;\n}",
  });
  expect(acclower(["run", "a.c"], { cwd, env }).status).toBe(7);
  const archives = filesOf(cwd).filter((path) => path.includes("libacclower-runtime"));
  expect(archives).toHaveLength(1);
  writeFileSync(archives[0], read(archives[0]).replaceAll("__acc_launch", "__acc_lounch"), "latin1");
  expect(acclower(["run", "a.c"], { cwd, env }).status).toBe(7);
});

test("a system header's declarator is seen even if it follows an initializer", () => {
  const cwd = folderWith({
    "a.c": "#include <n.h>\nint a[sizeof second + sizeof fourth];",
    "system/n.h": "static const char first[] = {1, 2}, second[] = {3, 4, 5};\nstatic char third = 3, fourth[4];\n",
  });
  const { stdout, stderr } = shell(command, { cwd, env });
  expect(stderr).toBe("");
  expect(stdout).toContain("array<7 x i32>");
});
