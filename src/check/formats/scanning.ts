/** What the formats for code scanning need to know of the world. A service matches their paths against a repository's. */
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { RuleName } from "../../source/rules.ts";

export interface Scanning {
  /** The absolute path of the repository that holds the current folder, or else of that folder. */
  readonly root: string;
  /** A rule's page, in Markdown. */
  pageOf(rule: RuleName): string;
}

/** A path from the root, or an absolute one for a file outside it. */
export function pathFrom(root: string, path: string): string {
  const inside = relative(root, resolve(path));
  return inside.split(sep)[0] === ".." || isAbsolute(inside) ? resolve(path) : inside;
}
