/** Maps that fill themselves. */

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Makes one value for each key, on first use. */
export class Interned<Key, Value> extends Map<Key, Value> {
  constructor(private readonly make: (key: Key) => Value) {
    super();
  }

  of(key: Key): Value {
    let value = this.get(key);
    if (value === undefined) this.set(key, (value = this.make(key)));
    return value;
  }
}
