/** The commands, in the order of help. Any other first argument belongs to `compile`. */
// prettier-ignore
export const commandNames = [
  "compile", "build", "run", "check", "routines", "remarks", "explain", "opt", "test", "lsp", "server",
] as const;

export type CommandName = (typeof commandNames)[number];

export function namedCommand([first]: readonly string[]): CommandName | undefined {
  return commandNames.find((name) => name === first);
}
