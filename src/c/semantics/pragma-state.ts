/** Records the settings of a unit's pragmas by their position in the text. */
import type { Visibility } from "../../source/options.ts";
import { lastAtOrBefore, type Span } from "../../source/text.ts";

/** A value that pragmas push, set and pop as the text goes on. */
class Setting<T> {
  private readonly stack: { value: T | undefined; name?: string }[] = [];
  private value: T | undefined;
  private readonly starts = [0];
  private readonly values: (T | undefined)[] = [undefined];

  at(offset: number): T | undefined {
    return this.values[lastAtOrBefore(this.starts, offset)];
  }

  set(value: T | undefined, { start }: Span): void {
    this.value = value;
    this.starts.push(start);
    this.values.push(value);
  }

  push(name?: string): void {
    this.stack.push({ value: this.value, name });
  }

  pop(span: Span, name?: string): void {
    const index = this.stack.findLastIndex((entry) => name === undefined || entry.name === name);
    if (index >= 0) this.set(this.stack.splice(index)[0].value, span);
  }
}

export class Pragmas {
  readonly packing = new Setting<number>();
  readonly visibility = new Setting<Visibility>();
  /** The `weak` pragmas by link name, each with its position and the target of any alias. */
  readonly weak = new Map<string, { readonly span: Span; readonly target: string | undefined }>();
  readonly renamed = new Map<string, string>();
}
