/** Writes the rules that tell Make and Ninja which files an output depends on. */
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

/**
 * Returns the rules as a byte string. The source is first in `files`. If `phony` is set, each other file gets an empty
 * rule.
 */
export function depfile(escapedTargets: readonly string[], files: readonly string[], phony: boolean): string {
  const escaped = files.map(escapeForMake);
  // As a target, a name with one of these would be a pattern or an assignment.
  const headers = phony ? escaped.slice(1).filter((file) => !/[%=]/.test(file)) : [];
  const rules = [`${escapedTargets.join(" ")}: ${escaped.join(" \\\n  ")}`, ...headers.map((file) => `${file}:`)];
  return encode(`${rules.join("\n\n")}\n`);
}
