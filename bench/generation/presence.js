// Follows where each variable is fresh and which queue is using it, and writes the `update` and `wait` directives that
// a use needs. A program that reads only fresh data, and never copies stale data over fresh, gives the same results
// with separate memory as with shared.
import { wholeRange } from "./model.js";

export const QUEUES = ["1", "2", "7"];

export const directive = (name, clauses) => ({ kind: "directive", name, clauses });

export const asyncClauses = (queue) => (queue ? [{ name: "async", text: queue }] : []);

/** A directive that names a member also changes its parent's copy, so a queue holds them together. */
const lockOf = (root) => root.parent ?? root;

export class Presence {
  /** For each variable on the device: its reference count, the side that is `stale`, and the stale subscripts. */
  states = new Map();
  /** The queue that last used each variable, until something waits for it. */
  busy = new Map();
  activeQueues = new Set();
  /** The statements written so far, and the source of the choices in writing them. */
  output = [];
  random = undefined;

  isPresent(root) {
    return this.states.has(root);
  }

  staleSide(root) {
    return this.states.get(root)?.stale;
  }

  /** `stale` counts only if the variable was absent. */
  enter(root, stale) {
    const state = this.states.get(root) ?? { count: 0, stale, ...wholeRange(root) };
    this.states.set(root, { ...state, count: state.count + 1 });
  }

  leave(root) {
    const state = this.states.get(root);
    if (state.count === 1) this.states.delete(root);
    else this.states.set(root, { ...state, count: state.count - 1 });
  }

  snapshot() {
    return { states: new Map(this.states), busy: new Map(this.busy), activeQueues: new Set(this.activeQueues) };
  }

  restore(snapshot) {
    Object.assign(this, snapshot);
  }

  /** Collects the statements that `write` writes. */
  collect(write) {
    const outer = this.output;
    this.output = [];
    write();
    const inner = this.output;
    this.output = outer;
    return inner;
  }

  maybeQueue(percent) {
    return this.random.chance(percent) ? this.random.pick(QUEUES) : undefined;
  }

  waitFor(queues) {
    if (queues.length === 0) return;
    const isAll = this.random.chance(30);
    this.output.push({ ...directive("wait", []), text: isAll ? undefined : queues.join(", ") });
    for (const queue of isAll ? [...this.activeQueues] : queues) this.activeQueues.delete(queue);
    this.busy = new Map([...this.busy].filter(([, queue]) => this.activeQueues.has(queue)));
  }

  waitForAll() {
    this.waitFor([...this.activeQueues]);
  }

  queuesUsing(roots) {
    return [...new Set(roots.flatMap((root) => this.busy.get(lockOf(root)) ?? []))];
  }

  /** Orders a directive on a queue, or on none, after the earlier uses of its variables. Returns the clauses for it. */
  order(roots, queue) {
    const others = this.queuesUsing(roots).filter((other) => other !== queue);
    const clauses = [];
    const way = others.length > 0 && this.random.pick(["clause", "clause", "queued", "host", "host"]);
    if (way === "clause") {
      clauses.push({ name: "wait", text: others.join(", ") });
    } else if (way === "queued" && queue) {
      this.output.push({ ...directive("wait", asyncClauses(queue)), text: others.join(", ") });
    } else {
      this.waitFor(others);
    }
    for (const root of roots) {
      if (queue) this.busy.set(lockOf(root), queue);
      else this.busy.delete(lockOf(root));
    }
    if (queue) this.activeQueues.add(queue);
    return [...clauses, ...asyncClauses(queue)];
  }

  /** Makes one side of a variable fresh, though perhaps only once a queue gets that far. */
  refresh(root, side) {
    const state = this.states.get(root);
    if (state?.stale !== side) return;
    const { count, low, high } = state;
    const operand = this.random.chance(70) ? { variable: root, low, high } : { variable: root };
    const name = side === "device" ? "device" : this.random.pick(["self", "host"]);
    const order = this.order([root], this.maybeQueue(25));
    this.output.push(directive("update", [{ name, operands: [operand] }, ...order]));
    this.states.set(root, { count });
  }

  refreshBoth(root) {
    this.refresh(root, "host");
    this.refresh(root, "device");
  }

  /** Lets the host read and write the variables at once. */
  takeToHost(roots) {
    for (const root of roots) this.refresh(root, "host");
    this.waitFor(this.queuesUsing(roots));
  }

  /** Notes a write on one side, which must have been fresh unless all of it was written. */
  write(root, side, { low, high } = wholeRange(root)) {
    const state = this.states.get(root);
    if (!state) return;
    const stale = side === "host" ? "device" : "host";
    const hull = state.stale === stale ? { low: Math.min(low, state.low), high: Math.max(high, state.high) } : {};
    this.states.set(root, { count: state.count, stale, low, high, ...hull });
  }
}
