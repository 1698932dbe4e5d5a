// Installs and bundles whatever is out of date.
import "./install.js";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./parser-sources.js";

const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = readdirSync(join(root, "src"), { recursive: true }).map((name) => join("src", name));
const built = changed("dist/cli/launch.cjs");

if ([...sources, "package-lock.json", "scripts/build.js", "scripts/bundle.js"].some((path) => changed(path) >= built))
  await import("./build.js");
