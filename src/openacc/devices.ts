/** `device_type`: the names of devices, and the clauses that each device gets (OpenACC 2.4). */
import type { DeviceType } from "../dialects/acc/attributes.ts";
import { closest } from "fastest-levenshtein";
import type { Clause, Directive } from "./model.ts";

export type Device = Exclude<DeviceType, "none" | "star" | "default">;
export const devices: readonly Device[] = ["host", "multicore", "nvidia", "radeon"];

export const isGpu = (device: Device): boolean => device === "nvidia" || device === "radeon";

/** By lower-case spelling. */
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

/** A device gets its own group, or else that of `*`, and each default that has no clause of the same name there. */
export function clausesFor<E>(directive: Directive<E>, device: DeviceType): Clause<E>[] {
  const group = device === "none" || namedDevices(directive).includes(device) ? device : "star";
  const clauses = directive.clauses.filter(({ name }) => name !== "device_type");
  const own = clauses.filter(({ devices }) => devices.includes(group));
  return clauses.filter(
    (clause) => own.includes(clause) || (clause.devices[0] === "none" && !own.some(({ name }) => name === clause.name)),
  );
}
