/** Finds the headers of the target's C library and of its libstdc++, where Linux distributions put them. */
import { join } from "node:path";
import { chosenTarget, isCross, type CpuTarget } from "../source/cpu-targets.ts";
import type { Environment, FileSystem } from "../source/environment.ts";
import type { SourceOptions } from "../source/options.ts";

/** The releases of libstdc++ whose headers are looked for, newest first. */
const RELEASES = Array.from({ length: 12 }, (_, age) => 20 - age);

export const NO_STANDARD_LIBRARY =
  "install g++ for the standard library's headers, or name their folders with -isystem";

/** The headers of ISO C and the commonest of POSIX and glibc, less their `.h`. */
const C_HEADERS =
  `assert complex ctype errno fenv inttypes locale math setjmp signal stdio stdlib string threads time uchar wchar
  wctype alloca dirent dlfcn endian execinfo fcntl features getopt libgen malloc memory poll pthread pwd regex sched semaphore
  strings termios unistd`.split(/\s+/);

/** Whether a header is one that the C library or libstdc++ supplies. */
export function isSystemHeader(name: string): boolean {
  return /^(?:[a-z_]+$|sys\/|linux\/|netinet\/|arpa\/)/.test(name) || C_HEADERS.includes(name.replace(/\.h$/, ""));
}

export class SystemFolders {
  readonly target: CpuTarget;
  private readonly files: FileSystem;
  private readonly sysroot: string | undefined;
  /** Whether `/usr/include` is for another system, so that it has no C library for the target by itself. */
  private readonly isForeign: boolean;

  constructor(environment: Environment, options: SourceOptions) {
    this.target = chosenTarget({ options, environment });
    this.files = environment.files;
    this.sysroot = options.sysroot || undefined;
    this.isForeign = this.sysroot === undefined && isCross({ options, environment });
  }

  private has(folder: string, header: string): boolean {
    return this.files.stamp(`${folder}/${header}`) !== undefined;
  }

  /** The folders that hold a whole tree of headers. A sysroot may be Debian's `/usr/TARGET`, which has no `usr`. */
  private get trees(): string[] {
    const { sysroot, target } = this;
    if (sysroot !== undefined) return [join(sysroot, "usr/include"), join(sysroot, "include")];
    return this.isForeign ? [`/usr/${target.name}/include`, "/usr/include"] : ["/usr/include"];
  }

  get ofCLibrary(): string[] {
    const { sysroot = "/", target, trees } = this;
    const ofMachine = join(sysroot, "usr/include", target.name);
    // The host's headers serve for other libraries, but must not stand in for a C library that is missing.
    if (this.isForeign && !this.has(trees[0], "stdio.h") && !this.has(ofMachine, "bits/types.h")) return [];
    const ordered = this.isForeign ? [trees[0], ofMachine, trees[1]] : [ofMachine, ...trees];
    return [join(sysroot, "usr/local/include"), ...ordered];
  }

  /**
   * The folders of the newest installed libstdc++, which is the one that Clang uses. There are none if it is not
   * installed.
   */
  get ofStandardLibrary(): string[] {
    const { name, architectures } = this.target;
    const vendors = ["redhat-linux", "suse-linux", "pc-linux-gnu", "unknown-linux-gnu"];
    const triples = [name, ...vendors.map((vendor) => `${architectures[0]}-${vendor}`)];
    for (const tree of this.trees) {
      for (const release of RELEASES) {
        const root = `${tree}/c++/${release}`;
        if (!this.has(root, "cstddef")) continue;
        // Debian's own compiler has the first, and cross compilers and other distributions have one of the rest.
        const candidates = [`${tree}/${name}/c++/${release}`, ...triples.map((triple) => `${root}/${triple}`)];
        const machine = candidates.find((folder) => this.has(folder, "bits/c++config.h"));
        if (machine !== undefined) return [root, machine, `${root}/backward`];
      }
    }
    return [];
  }

  /** Returns advice on a missing C library, or undefined if one of the folders has it. */
  adviceForCLibrary(folders: readonly string[]): string | undefined {
    if (folders.some((folder) => this.has(folder, "stdio.h"))) return undefined;
    const { name, debianArchitecture } = this.target;
    if (this.sysroot !== undefined) return `the sysroot '${this.sysroot}' has no C library's headers in 'usr/include'`;
    const debian = this.isForeign ? `libc6-dev-${debianArchitecture}-cross` : "libc6-dev";
    return (
      `this machine has no C library's headers for ${name}; ` +
      `give --sysroot a copy of such a system, work in a Linux container, or on Debian install ${debian}`
    );
  }
}
