/** The rules for Make and Ninja that say which files an output was made from. */
import { Failure } from "../source/failure.ts";
import { encode } from "../source/text.ts";

export function escapeForMake(path: string): string {
  if (path.includes("\n")) throw new Failure("file", `a dependency file cannot name '${path}', which has a line break`);
  return path.replace(/(\\*)([ \t#:])/g, "$1$1\\$2").replaceAll("$", "$$$$");
}

/** A byte string. The source comes first in `files`; if `phony`, each of the others gets an empty rule. */
export function depfile(escapedTargets: readonly string[], files: readonly string[], phony: boolean): string {
  const escaped = files.map(escapeForMake);
  const rules = [
    `${escapedTargets.join(" ")}: ${escaped.join(" \\\n  ")}`,
    ...(phony ? escaped.slice(1).map((file) => `${file}:`) : []),
  ];
  return encode(`${rules.join("\n\n")}\n`);
}
