/** `device_type`: the names of devices, and the clauses that each device gets (OpenACC 2.4). */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import { chooseForDevice } from "../dialects/acc/device-choice.ts";
import { append } from "../source/maps.ts";
import { closest } from "fastest-levenshtein";
import type { Clause, Directive } from "./model.ts";

export type Device = Exclude<DeviceType, "none" | "star" | "default">;
export const devices: readonly Device[] = ["host", "multicore", "nvidia", "radeon"];

/** What is checked for and decided for when no option or clause names another. */
export const defaultDeviceType: Device = "nvidia";

export const isGpu = (device: Device): boolean => device === "nvidia" || device === "radeon";

/** The device types, by their lower-case spellings. */
export const deviceNames: ReadonlyMap<string, DeviceType> = new Map([
  ["*", "star"],
  ["default", "default"],
  ["host", "host"],
  ["multicore", "multicore"],
  ["nvidia", "nvidia"],
  ["acc_device_nvidia", "nvidia"],
  ["radeon", "radeon"],
]);

/** What other compilers, and people, call them. */
const otherNames: Readonly<Record<string, DeviceType>> = {
  cuda: "nvidia",
  gpu: "nvidia",
  nvptx: "nvidia",
  tesla: "nvidia",
  amd: "radeon",
  amdgpu: "radeon",
  gcn: "radeon",
  cpu: "host",
};

/** The known name that an unknown one, in lower case, most likely stands for. */
export function nearestDevice(word: string): string {
  const candidates = [...deviceNames.keys(), ...Object.keys(otherNames)].filter((name) => name !== "*");
  const best = closest(word.replace(/^acc_device_/, ""), candidates);
  return otherNames[best] ?? best;
}

/** The end of a message about what holds for one device only. */
export function forDevice(device: DeviceType): string {
  return device === "none" ? "" : ` for ${device === "star" ? "'*'" : device}`;
}

/** The devices that a directive's `device_type` clauses name, `star` included. */
export function namedDevices(directive: Directive<unknown>): DeviceType[] {
  const named = directive.clauses.filter(({ name }) => name === "device_type").flatMap(({ devices }) => devices);
  return [...new Set(named)];
}

/** The clauses that apply on a device, in the order written. `none` gets the defaults alone. */
export function clausesFor<E>(directive: Directive<E>, device: DeviceType): Clause<E>[] {
  const clauses = directive.clauses.filter(({ name }) => name !== "device_type");
  if (clauses.length === directive.clauses.length) return clauses;
  const isNamed = (): boolean => device === "none" || namedDevices(directive).includes(device);
  const isFor = (clause: Clause<E>, wanted: DeviceType): boolean => clause.devices.includes(wanted);
  const byName = new Map<string, Clause<E>[]>();
  for (const clause of clauses) append(byName, clause.name, clause);
  const chosen = new Set([...byName.values()].flatMap((each) => chooseForDevice(each, device, isFor, isNamed)));
  return clauses.filter((clause) => chosen.has(clause));
}
