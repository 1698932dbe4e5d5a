// Seeded choices.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";

export class Random {
  constructor(seed) {
    this.source = mersenne(seed);
  }

  between(low, high) {
    return uniformInt(this.source, low, high);
  }

  /** A seed for choices that are made later, and that must not change when another part of the program is removed. */
  seed() {
    return this.between(0, 2 ** 31 - 1);
  }

  chance(percent) {
    return this.between(0, 99) < percent;
  }

  /** Returns undefined if there are no items. */
  pick(items) {
    return items.length > 0 ? items[this.between(0, items.length - 1)] : undefined;
  }

  /** Up to `count` different items. */
  sample(items, count) {
    const rest = [...items];
    return Array.from({ length: Math.min(count, items.length) }, () => {
      return rest.splice(this.between(0, rest.length - 1), 1)[0];
    });
  }

  /**
   * Calls one of the `[weight, make]` choices. A weight of `false` rules its choice out, and a choice that returns
   * undefined gives way to another.
   */
  either(...choices) {
    const rest = choices.filter(([weight]) => weight);
    while (rest.length > 0) {
      const tickets = rest.flatMap(([weight], position) => Array(weight).fill(position));
      const [[, make]] = rest.splice(this.pick(tickets), 1);
      const made = make();
      if (made !== undefined) return made;
    }
    return undefined;
  }
}
