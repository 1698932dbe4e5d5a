/** The rules for Make and Ninja that say which files an output was made from. */
import { Failure } from "../source/failure.ts";
import { encode } from "../source/text.ts";

/** Make and Ninja share no way to escape these, and Make would run what follows a semicolon. */
const UNESCAPABLE = /[\n\r;|]/;

export function escapeForMake(path: string): string {
  const [character] = UNESCAPABLE.exec(path) ?? [];
  if (character)
    throw new Failure("file", `a dependency file cannot name '${path}', which has ${JSON.stringify(character)} in it`);
  return path.replace(/(\\*)([ \t#:])/g, "$1$1\\$2").replaceAll("$", "$$$$");
}

/** A byte string. The source comes first in `files`; if `phony`, each of the others gets an empty rule. */
export function depfile(escapedTargets: readonly string[], files: readonly string[], phony: boolean): string {
  const escaped = files.map(escapeForMake);
  // As a target, a name with one of these would be a pattern or an assignment.
  const headers = phony ? escaped.slice(1).filter((file) => !/[%=]/.test(file)) : [];
  const rules = [`${escapedTargets.join(" ")}: ${escaped.join(" \\\n  ")}`, ...headers.map((file) => `${file}:`)];
  return encode(`${rules.join("\n\n")}\n`);
}
