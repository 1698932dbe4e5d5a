/**
 * Delays the resolution of a type's bindings and procedure components. Their dummy arguments have the type itself, so
 * they must wait until its components are known.
 */
import type { DerivedType } from "../../model/index.ts";

const waiting = new WeakMap<DerivedType, (() => void)[]>();

export function delayBindings(derived: DerivedType, resolve: () => void): void {
  waiting.set(derived, [resolve]);
}

/** Delays the resolution of a procedure component until just before that of the bindings. */
export function delayUntilBindings(derived: DerivedType, work: () => void): void {
  const pending = waiting.get(derived);
  if (pending) pending.unshift(work);
  else work();
}

/** Resolves what was delayed. Call it before reading a type's bindings while declarations are still being resolved. */
export function completeBindings(derived: DerivedType): void {
  const work = waiting.get(derived);
  waiting.delete(derived);
  for (const each of work ?? []) each();
}
