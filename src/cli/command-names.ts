/** The commands, in the order of help. Any other first argument belongs to `compile`. */
// prettier-ignore
export const commandNames = [
  "compile", "build", "run", "check", "routines", "remarks", "explain", "opt", "test", "lsp", "server", "aliases",
] as const;

/** The other programs in `bin`, which give their own name as the first argument. scripts/place-command.js makes them. */
const programNames = ["acclower-cc", "acclower-c++", "acclower-fortran", "clang-scan-deps-22.1"] as const;

export type CommandName = (typeof commandNames | typeof programNames)[number];

export function namedCommand([first]: readonly string[]): CommandName | undefined {
  return [...commandNames, ...programNames].find((name) => name === first);
}
