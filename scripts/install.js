// Installs the dependencies if they are missing or out of date, so that a fresh clone needs no other step.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./parser-sources.js";

const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// When npm prepares a package from git for a global install, it leaves out what the build needs.
const needed = process.argv.includes("--if-missing")
  ? changed("node_modules/esbuild") === 0
  : changed("node_modules/.package-lock.json") < changed("package-lock.json");

if (needed) {
  const args = [
    "install",
    "--global=false",
    "--location=project",
    "--no-save",
    "--ignore-scripts",
    "--include=dev",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  const { status } = spawnSync("npm", args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}
