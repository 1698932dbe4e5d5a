/** The system that a build is for, and what LLVM's drivers and this machine need to build and run its programs. */
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { host } from "../node/host.ts";
import { chosenTarget, isCross, type CpuTarget } from "../source/cpu-targets.ts";
import { Failure } from "../source/failure.ts";
import type { SourceOptions } from "../source/options.ts";

export class Platform {
  readonly target: CpuTarget;
  readonly isCross: boolean;
  readonly sysroot: string | undefined;

  constructor(options: Pick<SourceOptions, "target" | "sysroot"> = {}) {
    this.target = chosenTarget({ options, environment: { host } });
    this.isCross = isCross({ options, environment: { host } });
    this.sysroot = options.sysroot ? resolve(options.sysroot) : undefined;
  }

  /** The flags that select this platform in the drivers of Clang and Flang. */
  get flags(): string[] {
    const flags = this.isCross ? [`--target=${this.target.triple}`] : [];
    return this.sysroot === undefined ? flags : [...flags, `--sysroot=${this.sysroot}`];
  }

  /** The folder that stands for `/` when a program is loaded. Debian's cross libraries have one. */
  get root(): string {
    return this.sysroot ?? (this.isCross ? `/usr/${this.target.name}` : "/");
  }

  /**
   * Returns the command prefix that runs a program on this machine. Throws a `Failure` if the program cannot be run.
   */
  launcher(): string[] {
    if (!this.isCross) return [];
    const name = `qemu-${this.target.architectures[0]}`;
    const folders = (process.env.PATH ?? "").split(delimiter);
    const candidates = [name, `${name}-static`].flatMap((each) => folders.map((folder) => join(folder, each)));
    const emulator = candidates.find((path) => existsSync(path));
    if (emulator !== undefined) return [resolve(emulator), "-L", this.root];
    const advice = "on Linux, install qemu-user; or use 'build', and copy the program to such a machine";
    throw new Failure("toolchain", `cannot run a program for ${this.target.name} without '${name}'; ${advice}`);
  }
}
