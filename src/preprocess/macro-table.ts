/**
 * The macros in force, in layers: the user's override those of each cached header, which override the predefined ones.
 */
import type { Macro } from "./macro.ts";

export interface Name {
  macro: Macro | undefined;
  /** Whether the user's code uses the name as an identifier. */
  used: boolean;
}

/** Macros that are looked up only on demand. `null` says that the layer undefines the name. */
export type MacroLayer = (name: string) => Macro | null | undefined;

/** What a system header did with macros while it was read. */
export interface MacroLog {
  /** The names whose earlier definitions it may depend on. */
  readonly consulted: Set<string>;
  readonly changed: Map<string, Macro | undefined>;
}

export class MacroTable {
  readonly names = new Map<string, Name>();
  /** The names that the user was the last to define or undefine. */
  readonly userChanges = new Map<string, Macro | undefined>();
  log: MacroLog | undefined;
  private readonly layers: MacroLayer[];

  constructor(predefined: MacroLayer) {
    this.layers = [predefined];
  }

  entry(name: string): Name {
    if (this.log && !this.log.changed.has(name)) this.log.consulted.add(name);
    return this.names.get(name) ?? this.add(name);
  }

  private add(name: string): Name {
    let macro: Macro | null | undefined;
    for (let index = this.layers.length - 1; index >= 0 && macro === undefined; index--)
      macro = this.layers[index](name);
    const entry = { macro: macro ?? undefined, used: false };
    this.names.set(name, entry);
    return entry;
  }

  get(name: string): Macro | undefined {
    return this.entry(name).macro;
  }

  /** Records that the output contains this identifier. */
  use(name: string): void {
    if (!this.log) this.entry(name).used = true;
  }

  /**
   * Returns the macro with this name, or records a use of the identifier if there is none. It takes only one look-up.
   */
  useUnlessMacro(name: string): Macro | undefined {
    const entry = this.entry(name);
    if (!entry.macro && !this.log) entry.used = true;
    return entry.macro;
  }

  set(name: string, macro: Macro | undefined): void {
    (this.log?.changed ?? this.userChanges).set(name, macro);
    this.entry(name).macro = macro;
  }

  push(layer: MacroLayer): void {
    this.layers.push(layer);
    for (const [name, entry] of this.names) {
      const macro = layer(name);
      if (macro === undefined) continue;
      entry.macro = macro ?? undefined;
      this.userChanges.delete(name);
    }
  }
}
