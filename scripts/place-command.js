// Makes the programs in bin, which npm links as commands: the native client where it runs, and otherwise the script.
import { chmodSync, copyFileSync, renameSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pathOf = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

// A tarball must work on any machine, and other package managers give a package's commands to Node.
const { npm_command: action, npm_config_user_agent: manager = "npm/" } = process.env;
const isNative =
  `${process.platform}-${process.arch}` === "linux-x64" &&
  manager.startsWith("npm/") &&
  !["pack", "publish"].includes(action);

for (const name of ["acclower", "acclower-cc", "acclower-c++", "acclower-fortran", "clang-scan-deps-22.1"]) {
  const temporary = pathOf(`bin/acclower.${process.pid}`);
  copyFileSync(pathOf(isNative ? "client/prebuilt/acclower.linux-x64" : "bin/acclower.js"), temporary);
  chmodSync(temporary, 0o755);
  renameSync(temporary, pathOf(`bin/${name}`));
}
