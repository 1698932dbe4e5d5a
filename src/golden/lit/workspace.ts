/** The folder that one test's commands work in, which lasts as long as the test. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { readFile, writeFile } from "../../node/files.ts";
import { limits } from "../../source/limits.ts";
import { CannotRun } from "./script.ts";

const NOWHERE = "/dev/null";

export class Workspace {
  private readonly root = mkdtempSync(join(tmpdir(), "acclower-test-"));
  /** The working folder, which `cd` changes. */
  folder = this.root;
  readonly source: string;

  constructor(path: string) {
    this.source = resolve(path);
  }

  substitute(word: string): string {
    const values: Readonly<Record<string, string | undefined>> = {
      "%": "%",
      s: this.source,
      S: dirname(this.source),
      p: dirname(this.source),
      t: join(this.root, `${basename(this.source)}.tmp`),
      T: this.root,
    };
    return word.replace(/%(?:%|\{[^}]*\}|[A-Za-z][a-z\d]*_\w+|\/?[A-Za-z])/g, (name) => {
      const value = values[name.replace(/^%\/?/, "")];
      if (value === undefined) throw new CannotRun(`'${name}' has no value here`);
      return value;
    });
  }

  read(path: string): string {
    return path === NOWHERE ? "" : readFile(resolve(this.folder, path), limits.moduleBytes);
  }

  /** Resolves a path that a command is about to change, and checks that it lies in the test's folder. */
  own(path: string): string {
    const whole = resolve(this.folder, path);
    if (!whole.startsWith(this.root + sep)) throw new CannotRun(`'${path}' is outside the test's temporary folder`);
    return whole;
  }

  write(path: string, bytes: string): void {
    if (path !== NOWHERE) writeFile(this.own(path), bytes);
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
