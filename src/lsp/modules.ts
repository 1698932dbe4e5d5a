/** The Fortran module files that a project's sources make, kept in memory as they are edited. */
import { basename, relative, resolve, sep } from "node:path";
import type { ModuleFile } from "../openacc/front-end.ts";
import type { FileSystem } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";

interface Made {
  readonly text: string;
  readonly stamp: string;
}

/** A file's absolute path; but a module file's name, since it is the same in whatever folder it is looked for. */
export function dependencyKey(path: string): string {
  return /\.s?mod$/.test(path) ? basename(path) : resolve(path);
}

export class ModuleStore {
  /** By name, then by the source that makes it. */
  private readonly made = new Map<string, Map<string, Made>>();
  private readonly namesBySource = new Map<string, readonly string[]>();

  /** Replaces what a source makes. Returns the names of the module files that changed. */
  update(source: string, files: readonly ModuleFile[]): string[] {
    const gone = (this.namesBySource.get(source) ?? []).filter((old) => !files.some(({ name }) => name === old));
    const changed = files.filter(({ name, text }) => this.made.get(name)?.get(source)?.text !== text);
    for (const name of gone) this.made.get(name)!.delete(source);
    for (const { name, text } of changed) {
      this.made.set(name, (this.made.get(name) ?? new Map<string, Made>()).set(source, { text, stamp: hashOf(text) }));
    }
    this.namesBySource.set(
      source,
      files.map(({ name }) => name),
    );
    return [...gone, ...changed.map(({ name }) => name)];
  }

  /** Of the sources that make a module file, the one nearest to `user`. */
  sourceOf(name: string, user: string): string | undefined {
    const distance = (source: string): number => relative(user, source).split(sep).length;
    const sources = [...(this.made.get(name)?.keys() ?? [])].filter((source) => source !== user);
    return sources.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The files as `user` sees them. Whatever it asks for, found or not, is added to `asked`. */
  filesFor(user: string, base: FileSystem, asked: Set<string>): FileSystem {
    const find = (path: string): Made | undefined => {
      const key = dependencyKey(path);
      asked.add(key);
      const source = this.made.has(key) ? this.sourceOf(key, user) : undefined;
      return source === undefined ? undefined : this.made.get(key)!.get(source);
    };
    return {
      read: (path) => find(path)?.text ?? base.read(path),
      stamp: (path) => find(path)?.stamp ?? base.stamp(path),
    };
  }
}
