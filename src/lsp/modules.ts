/** The Fortran module files that a project's sources produce. They are kept in memory as the sources are edited. */
import { basename, relative, resolve, sep } from "node:path";
import type { ModuleFile } from "../openacc/front-end.ts";
import type { FileSystem } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";

interface StoredModule {
  readonly text: string;
  readonly stamp: string;
}

/**
 * Returns the key under which a dependency on a file is recorded. It is the absolute path, except that a module file
 * has only its name, since it is the same file in whichever folder it is looked for.
 */
export function dependencyKey(path: string): string {
  return /\.s?mod$/.test(path) ? basename(path) : resolve(path);
}

export class ModuleStore {
  /** The module files by name, and then by the source that produces them. */
  private readonly stored = new Map<string, Map<string, StoredModule>>();
  private readonly namesBySource = new Map<string, readonly string[]>();

  /** Replaces the module files that a source produces. Returns the names of those that changed. */
  update(source: string, files: readonly ModuleFile[]): string[] {
    const gone = (this.namesBySource.get(source) ?? []).filter((old) => !files.some(({ name }) => name === old));
    const changed = files.filter(({ name, text }) => this.stored.get(name)?.get(source)?.text !== text);
    for (const name of gone) this.stored.get(name)?.delete(source);
    for (const { name, text } of changed) {
      this.stored.set(
        name,
        (this.stored.get(name) ?? new Map<string, StoredModule>()).set(source, { text, stamp: hashOf(text) }),
      );
    }
    this.namesBySource.set(
      source,
      files.map(({ name }) => name),
    );
    return [...gone, ...changed.map(({ name }) => name)];
  }

  /** Returns the source that produces a module file. If several do, it returns the one nearest to `user`. */
  sourceOf(name: string, user: string): string | undefined {
    const distance = (source: string): number => relative(user, source).split(sep).length;
    const sources = [...(this.stored.get(name)?.keys() ?? [])].filter((source) => source !== user);
    return sources.sort((a, b) => distance(a) - distance(b))[0];
  }

  /**
   * Returns the file system as the source `user` sees it. Every path that is asked for, found or not, is added to
   * `asked`.
   */
  filesFor(user: string, base: FileSystem, asked: Set<string>): FileSystem {
    const find = (path: string): StoredModule | undefined => {
      const key = dependencyKey(path);
      asked.add(key);
      const source = this.stored.has(key) ? this.sourceOf(key, user) : undefined;
      return source === undefined ? undefined : this.stored.get(key)?.get(source);
    };
    return {
      read: (path) => find(path)?.text ?? base.read(path),
      stamp: (path) => find(path)?.stamp ?? base.stamp(path),
    };
  }
}
