/** The rule of `device_type` (OpenACC 2.4), for the clauses of a directive in the source and for those of an op. */
import type { DeviceType } from "./attributes.ts";

/**
 * Of the occurrences of one clause, those that apply on a device: its own; or those for `*`, unless the directive names
 * the device somewhere; or else the defaults, which are for `none`.
 */
export function chooseForDevice<T>(
  occurrences: readonly T[],
  device: DeviceType,
  isFor: (occurrence: T, device: DeviceType) => boolean,
  isNamed: () => boolean,
): T[] {
  const given = (wanted: DeviceType): T[] => occurrences.filter((occurrence) => isFor(occurrence, wanted));
  const own = given(device);
  if (own.length > 0) return own;
  const forOthers = given("star");
  return forOthers.length > 0 && !isNamed() ? forOthers : given("none");
}
