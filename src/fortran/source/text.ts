/** The text that the parser reads, built a byte at a time, and where each of its bytes came from. */
import { Buffer } from "node:buffer";
import { INCLUDED_FROM, lastAtOrBefore, type Place, type SourceText, type Span } from "../../source/text.ts";

/** A file's text, after any preprocessing, and the `include` line that brought it in. */
export interface Origin {
  readonly source: SourceText;
  readonly includedAt?: { readonly line: Span; readonly within: Origin };
}

/** Runs of bytes that are consecutive in their origin: where each starts in the text, and what to add to get there. */
interface Runs {
  readonly starts: number[];
  readonly shifts: number[];
  readonly origins: Origin[];
}

export class TextBuilder {
  bytes = new Uint8Array(1 << 14);
  length = 0;
  private readonly runs: Runs = { starts: [], shifts: [], origins: [] };
  private shift = NaN;

  constructor(private origin: Origin) {}

  readFrom(origin: Origin): void {
    this.origin = origin;
    this.shift = NaN;
  }

  /** Appends a byte that stands for the one at offset `at` of the origin. */
  put(byte: number, at: number): void {
    if (at - this.length !== this.shift) {
      this.shift = at - this.length;
      this.runs.starts.push(this.length);
      this.runs.shifts.push(this.shift);
      this.runs.origins.push(this.origin);
    }
    if (this.length === this.bytes.length) {
      const larger = new Uint8Array(2 * this.length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes[this.length++] = byte;
  }

  truncate(length: number): void {
    const { starts, shifts, origins } = this.runs;
    let count = starts.length;
    while (count > 0 && starts[count - 1] >= length) count--;
    if (count < starts.length) {
      starts.length = count;
      shifts.length = count;
      origins.length = count;
      this.shift = NaN;
    }
    this.length = length;
  }

  slice(start: number, end = this.length): string {
    return Buffer.from(this.bytes.buffer, start, end - start).toString("latin1");
  }

  finish(): SourceText {
    return new JoinedText(this.slice(0), this.runs, this.origin);
  }
}

class JoinedText implements SourceText {
  constructor(
    readonly text: string,
    private readonly runs: Runs,
    private readonly file: Origin,
  ) {}

  resolve(start: number, end: number): Place {
    const { starts, shifts, origins } = this.runs;
    if (starts.length === 0) return this.file.source.resolve(0, 0);
    const first = lastAtOrBefore(starts, start);
    const last = end > start ? lastAtOrBefore(starts, end - 1) : first;
    const origin = origins[first];
    const from = start + shifts[first];
    const to = origins[last] === origin ? Math.max(from, end + shifts[last]) : from;
    const place = origin.source.resolve(from, to);
    if (!origin.includedAt) return place;
    const trail = [...place.trail];
    for (let step: Origin["includedAt"] = origin.includedAt; step; step = step.within.includedAt) {
      trail.push({ span: step.line, message: INCLUDED_FROM });
    }
    return { ...place, trail };
  }
}
