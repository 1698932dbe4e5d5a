/** A set of effects that says, in constant time, whether one of them may touch the same memory as another effect. */
import type { Effect } from "./effects.ts";
import { overlapping } from "./origins.ts";

interface Member {
  readonly effect: Effect;
  readonly group: unknown;
}

/** Two members of different groups are enough to find one outside any given group. */
class Sample {
  private readonly members: Member[] = [];

  add(member: Member): void {
    const { members } = this;
    if (members.length === 0 || (members.length === 1 && members[0].group !== member.group)) members.push(member);
  }

  outside(group: unknown): Effect | undefined {
    return this.members.find((member) => group === undefined || member.group !== group)?.effect;
  }
}

/** Effects by the class of their type. */
class ByType {
  private readonly all = new Sample();
  private readonly byClass = new Map<unknown, Sample>();

  add(member: Member): void {
    const sample = this.byClass.get(member.effect.typeClass) ?? new Sample();
    this.byClass.set(member.effect.typeClass, sample);
    sample.add(member);
    this.all.add(member);
  }

  find(typeClass: unknown, except: unknown): Effect | undefined {
    if (typeClass === undefined) return this.all.outside(except);
    return this.byClass.get(typeClass)?.outside(except) ?? this.byClass.get(undefined)?.outside(except);
  }
}

/** The shelves for the effects on public memory, and for those that may be on any of it. */
const PUBLIC = Symbol("public");
const UNPLACED = Symbol("unplaced");

export class Footprint {
  private readonly byFamily = new Map<unknown, ByType>();
  private readonly byReach = new Map<unknown, ByType>();

  /** Each effect is in the group of its family. */
  static of(effects: Iterable<Effect>): Footprint {
    const footprint = new Footprint();
    for (const effect of effects) footprint.add(effect, effect.origin?.family);
    return footprint;
  }

  static ofWrites(effects: readonly Effect[]): Footprint {
    return Footprint.of(effects.filter(({ writes }) => writes));
  }

  add(effect: Effect, group: unknown): void {
    const member = { effect, group };
    const { origin } = effect;
    if (origin) shelve(this.byFamily, origin.family, member);
    shelve(this.byReach, origin?.reach ?? UNPLACED, member);
    if (!origin || origin.isPublic) shelve(this.byReach, PUBLIC, member);
  }

  /** An effect here that may overlap this one, and that is not in the group `except`. */
  overlap({ origin, typeClass }: Effect, except?: unknown): Effect | undefined {
    const { byFamily, byReach } = this;
    if (!origin) return byReach.get(PUBLIC)?.find(undefined, except);
    const shelves = [byFamily.get(origin.family), ...overlapping[origin.reach].map((reach) => byReach.get(reach))];
    if (origin.isPublic) shelves.push(byReach.get(UNPLACED));
    for (const shelf of shelves) {
      const found = shelf?.find(typeClass, except);
      if (found) return found;
    }
    return undefined;
  }
}

function shelve(shelves: Map<unknown, ByType>, key: unknown, member: Member): void {
  const shelf = shelves.get(key) ?? new ByType();
  shelves.set(key, shelf);
  shelf.add(member);
}
