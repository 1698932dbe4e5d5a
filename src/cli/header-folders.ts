/** Tells someone who checks a folder without its flags where the missing headers are. */
import { join } from "node:path";
import { join as shellWords } from "shlex";
import { escapePath, globSync } from "tinyglobby";
import { isFolder } from "../node/files.ts";
import { printable } from "../source/render.ts";
import type { ResolvedDiagnostic } from "../source/resolved.ts";
import { toolFolders } from "./source-command.ts";

/** Returns a note for standard error, or an empty string if the folders among `paths` hold none of the headers. */
export function headerAdvice(missing: readonly ResolvedDiagnostic[], paths: readonly string[]): string {
  const names = missing.flatMap(({ message }) => /^cannot find '([^./'][^']*)'/.exec(message)?.[1] ?? []);
  const patterns = names.map((name) => `**/${escapePath(name)}`);
  const found = paths.filter(isFolder).flatMap((cwd) =>
    globSync(patterns, { cwd, ignore: toolFolders })
      .sort()
      .map((name) => join(cwd, name)),
  );
  // If several headers have one name, only the user knows which is meant.
  const folders = names.flatMap((name) => {
    const places = found.filter((path) => `/${path}`.endsWith(`/${name}`));
    return places.length === 1 ? places[0].slice(0, -name.length).replace(/\/$/, "") || "." : [];
  });
  const flags = [...new Set(folders)].sort().map((folder) => `-I${folder}`);
  if (flags.length === 0) return "";
  return `acclower: note: to find the missing headers, add ${printable(shellWords(flags))}, or give -p and a build folder\n`;
}
