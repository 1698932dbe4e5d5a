/** Every pass that has a flag. */
import type { Pass } from "./pass.ts";

export const passes: readonly Pass[] = [];
