/** A count on the terminal's last line, once a run has taken long enough to wonder about. */
import { reachesTerminal, setStatusLine } from "./output.ts";

/** The milliseconds that pass before progress is shown. */
const patience = 1000;

export class Progress {
  private readonly start = Date.now();
  private onTerminal: boolean | undefined;

  constructor(
    private readonly total: number,
    private readonly things = "files",
  ) {}

  show(remaining: number): void {
    if (Date.now() - this.start < patience) return;
    this.onTerminal ??= reachesTerminal(2);
    if (!this.onTerminal) return;
    setStatusLine(`${this.total - remaining} of ${this.total} ${this.things}`);
  }

  clear(): void {
    setStatusLine("");
  }
}
