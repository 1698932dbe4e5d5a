// Where output goes: files, pipes, full disks and terminals.
import { chmodSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acclower, folderWith, read, shell } from "../support/cli.ts";
import { llvmTest } from "../support/llvm.ts";

const large = Array.from({ length: 3000 }, (_, n) => `int v${n};`).join("");

const inputs = {
  "a.c": '#include "h.h"',
  "h.h": "int x;",
  "m.mlir": "// mine",
  "a.raw.ll": "// mine",
  flags: "-DX",
  "compile_commands.json": "[]",
};

function expectRefusal(command: string) {
  const cwd = folderWith(inputs);
  symlinkSync("a.c", join(cwd, "link.mlir"));
  expect(acclower(command.split(" "), { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("would overwrite an input"),
  });
  for (const [name, text] of Object.entries(inputs)) expect(read(cwd, name)).toBe(text);
}

test.for([
  "a.c -o ./a.c",
  "a.c -o link.mlir",
  "a.c -o h.h",
  "a.c -E -o h.h",
  "a.c @flags -o flags",
  "a.c -p . -o compile_commands.json",
  "-x c m.mlir --out-dir .",
  "opt m.mlir -o m.mlir",
  "test m.mlir --junit m.mlir",
  "build a.c -o a.c",
])("'%s' does not overwrite its input", expectRefusal);

llvmTest.for(["build -c a.c -o h.h", "build -c a.c -MD -MF h.h", "build -c a.c -include a.raw.ll --save-temps"])(
  "'%s' does not overwrite its input",
  expectRefusal,
);

test("an output keeps its permissions, and a link stays a link", () => {
  const cwd = folderWith({ "a.c": "int x;", "a.mlir": "" });
  chmodSync(join(cwd, "a.mlir"), 0o660);
  expect(shell("umask 077; ln -s a.mlir link; acclower a.c -o link; test -L link", { cwd }).status).toBe(0);
  expect([read(cwd, "a.mlir").includes("@x"), statSync(join(cwd, "a.mlir")).mode & 0o777]).toEqual([true, 0o660]);
});

test("a write that fails half-way is an error, and leaves the old file and no other", () => {
  const cwd = folderWith({ "a.c": large, "a.mlir": "old" });
  const { status, stderr } = shell("ulimit -f 8; acclower a.c -o a.mlir", { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining("cannot write 'a.mlir'")]);
  expect([readdirSync(cwd), read(cwd, "a.mlir")]).toEqual([["a.c", "a.mlir"], "old"]);
});

test.for(["a.c", "check a.c --format json", "routines a.c", "opt m.mlir", "--help"])(
  "'%s' says that the disk is full, and nothing of a closed pipe",
  (args) => {
    const cwd = folderWith({ "a.c": large, "m.mlir": "" });
    expect(shell(`acclower ${args} > /dev/full`, { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no space left on device"),
    });
    expect(shell(`acclower ${args} | true`, { cwd })).toEqual({ status: 0, stdout: "", stderr: "" });
  },
);

test("a long run counts its files on a terminal, and only there", () => {
  // The first file is a pipe that is slow to fill.
  const slowly = `rm -f slow.c; mkfifo slow.c; (exec > slow.c; sleep 1.2; echo 'int x;') &
    ACCLOWER_JOBS=1 acclower check slow.c bad.c`;
  const cwd = folderWith({ "bad.c": "int y = z;", slowly });
  const { stdout } = shell("script -qec 'sh slowly' /dev/null", { cwd });
  // The count is wiped before the diagnostic is shown.
  expect(stdout.split("\x1b[K").slice(0, 3)).toEqual(["\r1 of 2 files", "\r", expect.stringContaining("bad.c:1:9")]);
  expect(shell("sh slowly", { cwd }).stderr).toMatch(/^bad\.c:1:9/);
});
