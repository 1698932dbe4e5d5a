/** Bounds the constants of one file. A few words can ask for one of any size, so each is paid for before it is made. */
import { InputError } from "./diagnostic.ts";
import type { Environment } from "./environment.ts";
import type { Span } from "./text.ts";

/** For each kind of work: the most that a file may ask for, and about how many bytes of heap each one takes. */
const kinds = {
  stored: { most: 2 ** 24, heap: 24, what: "elements in constants and initial values" },
  computed: { most: 2 ** 22, heap: 200, what: "elements that are worked out one by one" },
  repeated: { most: 2 ** 21, heap: 1000, what: "repeated elements in initializers" },
  bytes: { most: 224 * 2 ** 20, heap: 4, what: "bytes in long strings and initialized blocks" },
} as const;

export type Cost = keyof typeof kinds;

/** Every heap has this much to spare, so its size is not asked for until more is needed. */
const SURE_HEAP = 2 ** 25;

export class Budget {
  private readonly spent: Record<Cost, number> = { stored: 0, computed: 0, repeated: 0, bytes: 0 };
  private heap = 0;

  constructor(private readonly environment: Pick<Environment, "heapBytes"> = {}) {}

  /** Why `count` more cannot be had, if they cannot. */
  private refusal(kind: Cost, count: number): string | undefined {
    const { most, heap, what } = kinds[kind];
    if (this.spent[kind] + count > most) return `this is too large: a file may have at most ${most} ${what}`;
    const needed = this.heap + count * heap;
    if (needed <= SURE_HEAP || needed <= (this.environment.heapBytes?.() ?? Infinity) - SURE_HEAP) return undefined;
    return "this is too large for Node's heap, which NODE_OPTIONS=--max-old-space-size=MB enlarges";
  }

  /** Whether so many would leave half of the budget, for work that cannot be done without. */
  canSpare(kind: Cost, count: number): boolean {
    return this.refusal(kind, this.spent[kind] + 2 * count) === undefined;
  }

  /** Throws an `InputError` unless there is room for so many. */
  require(kind: Cost, count: number, span: Span): void {
    const refusal = this.refusal(kind, count);
    if (refusal !== undefined) throw new InputError("limit", span, refusal);
  }

  /** Checks the budget in the same way, and then charges it. */
  spend(kind: Cost, count: number, span: Span): void {
    this.require(kind, count, span);
    this.spent[kind] += count;
    this.heap += count * kinds[kind].heap;
  }
}
