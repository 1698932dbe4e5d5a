// Rebuilds the prebuilt binaries that a change bears on, and fails unless they are the ones that are committed.
//
//   node scripts/check-prebuilt.js [--list] [--all]
//
// A change is all since the commit that ACCLOWER_CI_BASE names, or else since the branch left main, or else the last commit.
// With --list, this only prints the names of those binaries. They need the tools that their build scripts name.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { grammars, root } from "./parser-sources.js";

const { values } = parseArgs({ options: { list: { type: "boolean" }, all: { type: "boolean" } } });

const ofEveryParser = [
  "scripts/build-parsers.js",
  "scripts/parser-sources.js",
  "grammars/shim",
  "grammars/package*.json",
];

/** For each: the paths that it depends on, its own among them, the folder that it is kept in, and what builds it. */
const binaries = {
  client: {
    paths: ["client", "scripts/build-client.js", "scripts/client.js"],
    folder: "client/prebuilt",
    command: ["scripts/build-client.js"],
  },
};
for (const [name, { folders }] of Object.entries(grammars)) {
  binaries[name] = {
    paths: [...ofEveryParser, ...folders.map((folder) => `grammars/${folder}`), `grammars/prebuilt/${name}.*`],
    folder: "grammars/prebuilt",
    command: ["scripts/build-parsers.js", name],
  };
}

/** What Git prints, or undefined if it fails. */
function git(...args) {
  const { status, stdout } = spawnSync("git", args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

function baseCommit() {
  if (process.env.ACCLOWER_CI_BASE) return process.env.ACCLOWER_CI_BASE;
  const fork = git("merge-base", "HEAD", "origin/main") ?? git("merge-base", "HEAD", "main");
  return fork !== undefined && fork !== git("rev-parse", "HEAD") ? fork : git("rev-parse", "--verify", "HEAD^");
}

function changedBinaries() {
  const base = baseCommit();
  if (base === undefined) {
    console.error("The prebuilt binaries are not rebuilt, since this checkout has no history to show what changed.");
    return [];
  }
  // If Git cannot compare, nothing is known to be unchanged.
  return Object.keys(binaries).filter((name) => git("diff", "--name-only", base, "--", ...binaries[name].paths) !== "");
}

function check(name) {
  const { folder, command } = binaries[name];
  const output = join(root, "build/prebuilt", name);
  rmSync(output, { recursive: true, force: true });
  mkdirSync(output, { recursive: true });
  execFileSync(process.execPath, [...command, "--output", output], { cwd: root, stdio: "inherit" });
  for (const file of readdirSync(output)) {
    const isSame = readFileSync(join(output, file)).equals(readFileSync(join(root, folder, file)));
    console.log(`${folder}/${file} ${isSame ? "is" : "is not"} what 'node ${command.join(" ")}' builds`);
    if (!isSame) process.exitCode = 1;
  }
}

for (const name of values.all ? Object.keys(binaries) : changedBinaries()) {
  if (values.list) console.log(name);
  else check(name);
}
