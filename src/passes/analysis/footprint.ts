/**
 * A set of effects that answers, in constant time, whether any of them may alias another effect.
 *
 * Whether two effects may alias depends only on their families, their reaches and their type classes. So the set files
 * each effect in a bucket for each of those, and a query looks in a fixed number of buckets. A bucket keeps just two
 * effects, from different groups, since at least one of them lies outside whichever group a query excludes.
 */
import type { Effect } from "./effects.ts";
import { overlapping } from "./origins.ts";

interface Member {
  readonly effect: Effect;
  readonly group: unknown;
}

/** Keeps up to two members of different groups, which is enough to find one outside any given group. */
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

/** A bucket of effects, divided by type class. */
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

/** The keys of the buckets for effects on public memory, and for effects that may touch any public memory. */
const PUBLIC = Symbol("public");
const UNPLACED = Symbol("unplaced");

export class Footprint {
  private readonly byFamily = new Map<unknown, ByType>();
  private readonly byReach = new Map<unknown, ByType>();

  /** Creates a footprint in which each effect's group is its family. */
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
    if (origin) addToBucket(this.byFamily, origin.family, member);
    addToBucket(this.byReach, origin?.reach ?? UNPLACED, member);
    if (!origin || origin.isPublic) addToBucket(this.byReach, PUBLIC, member);
  }

  /** Finds an effect in the set that may overlap the given one, and that is not in the group `except`. */
  overlap({ origin, typeClass }: Effect, except?: unknown): Effect | undefined {
    const { byFamily, byReach } = this;
    if (!origin) return byReach.get(PUBLIC)?.find(undefined, except);
    const buckets = [byFamily.get(origin.family), ...overlapping[origin.reach].map((reach) => byReach.get(reach))];
    if (origin.isPublic) buckets.push(byReach.get(UNPLACED));
    for (const bucket of buckets) {
      const found = bucket?.find(typeClass, except);
      if (found) return found;
    }
    return undefined;
  }
}

function addToBucket(buckets: Map<unknown, ByType>, key: unknown, member: Member): void {
  const bucket = buckets.get(key) ?? new ByType();
  buckets.set(key, bucket);
  bucket.add(member);
}
