/** The file system as one input of a run sees it. */
import { basename } from "node:path";
import type { FileSystem } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";

/** Module files that this run has made hide any of the same name, in whatever folder. */
export class RunFiles implements FileSystem {
  /** The module files that only one input defines. */
  readonly modules = new Map<string, string>();
  /** The versions chosen for the current input, of the module files that several inputs define. */
  private chosen: ReadonlyMap<string, string> = new Map();
  /** The files that the current input has read or relied on. */
  touched = new Set<string>();
  /** The stamps are cached, since files are assumed not to change during a run. */
  private readonly stamps = new Map<string, string | undefined>();
  private readonly moduleStamps = new Map<string, string>();

  constructor(private readonly base: FileSystem) {}

  startInput(chosen: ReadonlyMap<string, string>): void {
    this.chosen = chosen;
    this.touched = new Set();
  }

  private made(path: string): string | undefined {
    return path.endsWith("mod") ? (this.chosen.get(basename(path)) ?? this.modules.get(basename(path))) : undefined;
  }

  read(path: string): string | undefined {
    const made = this.made(path);
    if (made !== undefined) return made;
    const text = this.base.read(path);
    if (text !== undefined) this.touched.add(path);
    return text;
  }

  stamp(path: string): string | undefined {
    const made = this.made(path);
    if (made !== undefined) {
      if (!this.moduleStamps.has(made)) this.moduleStamps.set(made, hashOf(made));
      return this.moduleStamps.get(made);
    }
    let stamp = this.stamps.get(path);
    if (stamp === undefined && !this.stamps.has(path)) {
      stamp = this.base.stamp(path);
      this.stamps.set(path, stamp);
    }
    if (stamp !== undefined) this.touched.add(path);
    return stamp;
  }
}
