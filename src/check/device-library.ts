/** The library procedures that need an operating system, and that no GPU's library has. */

const hostOnly = new RegExp(
  `^(?:std::)?(?:${[
    "f(?:open|close|read|write|flush|seek|tell|gets|getc|puts|putc|printf|scanf)|scanf|getchar|perror",
    "s?rand|[dl]rand48|s?random|time|clock|clock_gettime|gettimeofday|u?sleep",
    "exit|atexit|system|getenv|qsort|open|close|read|write|pthread_\\w+",
    "MPI_\\w+|acc_(?!on_device)\\w+",
  ].join("|")})$`,
);

export function isHostOnly(name: string): boolean {
  return hostOnly.test(name);
}

/** Whether a name in `bind` is that of a GPU maker's own library or intrinsics. */
export function isVendorName(name: string): boolean {
  return /^(?:__|llvm\.)/.test(name);
}
