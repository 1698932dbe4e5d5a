/** Matches directives against the input. */
import type { Directive, Step } from "./directives.ts";
import { BadValue } from "./fault.ts";
import type { Range, Variables } from "./pattern.ts";

export class Mismatch extends Error {
  constructor(
    message: string,
    readonly directive: Directive,
    /** An offset in the input. `note` says how it relates to the directive. */
    readonly offset: number,
    readonly note: string,
  ) {
    super(message);
  }
}

/** The number of newlines that each kind of directive requires between the last match and its own. */
const distances: Partial<Record<Directive["kind"], number>> = { SAME: 0, NEXT: 1, EMPTY: 1 };

export class Matcher {
  constructor(
    private readonly input: string,
    readonly variables: Variables,
    /** Whether a label forgets the variables whose names have no `$`. */
    private readonly hasScopes: boolean,
  ) {}

  /**
   * Matches all steps. Labels divide the input into blocks, each of which is matched on its own and reports at most one
   * mismatch.
   */
  run(steps: readonly Step[], report: (mismatch: Mismatch) => void): void {
    /** Returns the position at which a match ends, or reports its mismatch. */
    const attempt = (match: () => number): number | undefined => {
      try {
        return match();
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        report(error);
        return undefined;
      }
    };
    let block: Step[] = [];
    let start = 0;
    for (const step of steps) {
      block.push(step);
      const label = step.directive;
      if (label && label.kind !== "LABEL") continue;
      const rest = { start, end: this.input.length };
      const end = label ? attempt(() => this.require(label, rest).end) : rest.end;
      if (end === undefined) return;
      if (this.hasScopes && block[0] !== steps[0]) this.forgetLocals();
      attempt(() => block.reduce((from, each) => this.matchStep(each, { start: from, end }), start));
      block = [];
      start = end;
    }
  }

  private forgetLocals(): void {
    for (const table of [this.variables.texts, this.variables.numbers]) {
      for (const name of [...table.keys()]) if (!name.startsWith("$")) table.delete(name);
    }
  }

  private find(directive: Directive, range: Range): Range | undefined {
    try {
      return directive.pattern.find(this.input, range, this.variables);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      throw new Mismatch(error.message, directive, range.start, "the search starts here");
    }
  }

  private require(directive: Directive, range: Range): Range {
    const match = this.find(directive, range);
    if (!match) throw new Mismatch("this is not found", directive, range.start, "the search starts here");
    return match;
  }

  private exclude(directives: readonly Directive[], range: Range): void {
    for (const directive of directives) {
      const match = this.find(directive, range);
      if (match) throw new Mismatch("this is found, and should not be", directive, match.start, "it is here");
    }
  }

  /** Matches one step, and returns the end of its match. */
  private matchStep({ before, directive }: Step, { start: first, end }: Range): number {
    const { start, excluded } = this.matchGroups(before, { start: first, end });
    if (!directive) {
      this.exclude(excluded, { start, end });
      return end;
    }
    const match = this.require(directive, { start, end });
    let last = match.end;
    for (let count = 1; count < directive.count; count++) last = this.require(directive, { start: last, end }).end;
    const distance = distances[directive.kind];
    if (distance !== undefined && this.input.slice(start, match.start).split("\n").length !== distance + 1) {
      const message = `this is not on the ${distance === 0 ? "same" : "next"} line`;
      throw new Mismatch(message, directive, match.start, "it is here");
    }
    this.exclude(excluded, { start, end: match.start });
    return last;
  }

  /**
   * Matches the groups of `DAG` directives, which `NOT` directives separate. It returns the `NOT` directives after the
   * last group for the caller to check.
   */
  private matchGroups(directives: readonly Directive[], range: Range): { start: number; excluded: Directive[] } {
    let { start } = range;
    let excluded: Directive[] = [];
    let taken: Range[] = [];
    directives.forEach((directive, at) => {
      if (directive.kind === "NOT") {
        excluded.push(directive);
        return;
      }
      this.takeFreeMatch(directive, taken, { start, end: range.end });
      if (directives[at + 1]?.kind === "DAG") return;
      this.exclude(excluded, { start, end: taken[0].start });
      [start, excluded, taken] = [taken[taken.length - 1].end, [], []];
    });
    return { start, excluded };
  }

  /** Adds the first match that overlaps none of `taken`, which stays in order. */
  private takeFreeMatch(directive: Directive, taken: Range[], { start, end }: Range): void {
    let match = this.require(directive, { start, end });
    let at = 0;
    for (; at < taken.length; at++) {
      if (match.start >= taken[at].end) continue;
      if (match.end <= taken[at].start) break;
      match = this.require(directive, { start: taken[at].end, end });
    }
    taken.splice(at, 0, match);
  }
}
