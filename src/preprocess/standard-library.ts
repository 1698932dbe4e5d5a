/** Finds the headers of the installed libstdc++. */
import type { FileSystem } from "../source/environment.ts";

/** The releases whose headers are looked for, newest first. */
const RELEASES = Array.from({ length: 12 }, (_, age) => 20 - age);

/** Where Debian, and then Fedora, SUSE and others, put the headers that depend on the machine. */
const machineFolders = (release: number): string[] => [
  `/usr/include/x86_64-linux-gnu/c++/${release}`,
  ...["redhat-linux", "suse-linux", "pc-linux-gnu"].map((system) => `/usr/include/c++/${release}/x86_64-${system}`),
];

export const NO_STANDARD_LIBRARY =
  "install g++ for the standard library's headers, or name their folders with -isystem";

/** Those of the newest release, as Clang takes it. None if there is none. */
export function standardLibraryFolders(files: FileSystem): string[] {
  for (const release of RELEASES) {
    const root = `/usr/include/c++/${release}`;
    if (files.stamp(`${root}/cstddef`) === undefined) continue;
    const machine = machineFolders(release).find((folder) => files.stamp(`${folder}/bits/c++config.h`) !== undefined);
    if (machine !== undefined) return [root, machine, `${root}/backward`];
  }
  return [];
}
