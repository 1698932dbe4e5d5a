/** Finds the file that an `#include` names. */
import { dirname, isAbsolute, join, normalize } from "node:path";
import type { Environment } from "../source/environment.ts";
import type { SourceOptions } from "../source/options.ts";
import { SystemFolders } from "./system-folders.ts";

export interface HeaderName {
  readonly name: string;
  readonly angled: boolean;
}

export interface Found {
  readonly path: string;
  readonly stamp: string;
  /**
   * The index of the file's folder, after which `#include_next` continues. It is -1 if the search path was not used.
   */
  readonly folder: number;
  readonly system: boolean;
}

/**
 * Joins two paths. Unlike `join`, it leaves `..` for the file system to follow, since that may come after a symbolic
 * link.
 */
function inFolder(folder: string, name: string): string {
  if (folder === ".") return name;
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export class HeaderSearch {
  readonly folders: readonly string[];
  readonly firstAngledFolder: number;
  readonly lacksStandardLibrary: boolean;
  private readonly firstSystemFolder: number;
  private readonly installed: SystemFolders;
  /** This is called for each path that is tried. */
  onProbe: ((path: string, stamp: string | undefined) => void) | undefined;

  constructor(
    private readonly environment: Environment,
    options: SourceOptions,
  ) {
    const { language, includeFolders, systemFolders = [], quoteFolders = [], lastFolders = [] } = options;
    this.installed = new SystemFolders(environment, options);
    const ours = join(environment.runtimeFolder, "include");
    const intrinsics = join(ours, this.installed.target.architectures[0]);
    const standard = language === "c++" && !options.omitsStandardLibrary ? this.installed.ofStandardLibrary : [];
    this.lacksStandardLibrary = language === "c++" && standard.length === 0;
    const system = [...systemFolders, ...standard, ours, intrinsics, ...this.installed.ofCLibrary, ...lastFolders];
    // As in GCC, `-I/usr/include` does not move libc's headers ahead of the compiler's.
    const user = includeFolders.filter((folder) => !system.includes(normalize(`${folder}/.`)));
    this.folders = [...quoteFolders, ...new Set(user), ...system];
    this.firstAngledFolder = quoteFolders.length;
    this.firstSystemFolder = this.folders.length - system.length;
  }

  /** Advice for the user if the target's C library is missing altogether. */
  get adviceForCLibrary(): string | undefined {
    return this.installed.adviceForCLibrary(this.folders);
  }

  private probe(path: string, folder: number, system: boolean): Found | undefined {
    const stamp = this.environment.files.stamp(path);
    this.onProbe?.(path, stamp);
    return stamp === undefined ? undefined : { path, stamp, folder, system };
  }

  /** Finds a header. Whatever a system header includes is a system header too. */
  find({ name, angled }: HeaderName, includer: Found, next = false): Found | undefined {
    if (isAbsolute(name)) return this.probe(name, -1, includer.system);
    let found =
      angled || next ? undefined : this.probe(inFolder(dirname(includer.path), name), includer.folder, includer.system);
    const first = angled ? this.firstAngledFolder : 0;
    for (let index = next ? includer.folder + 1 : first; !found && index < this.folders.length; index++) {
      found = this.probe(
        inFolder(this.folders[index], name),
        index,
        includer.system || index >= this.firstSystemFolder,
      );
    }
    return found;
  }
}
