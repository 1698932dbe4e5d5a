/** A count of files on the terminal's last line, once a run has taken long enough to wonder about. */
import { errorsReachTerminal, printError } from "./output.ts";

const patience = 1000;

export class Progress {
  private readonly start = Date.now();
  private shown = false;
  private onTerminal: boolean | undefined;

  constructor(private readonly total: number) {}

  show(remaining: number): void {
    if (Date.now() - this.start < patience || !(this.onTerminal ??= errorsReachTerminal())) return;
    printError(`\r${this.total - remaining} of ${this.total} files`);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) printError("\r\x1b[K");
    this.shown = false;
  }
}
