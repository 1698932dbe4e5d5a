/** The `routine` directive. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import type { InitialOf } from "../../ir/definition.ts";
import { append } from "../../source/maps.ts";
import type { ClauseName } from "../clauses.ts";
import { namedDevices } from "../devices.ts";
import { GANG, gangDimension, isLevelClause, levelName, type Level } from "../levels.ts";
import type { Argument, Directive } from "../model.ts";
import type { KeyOf } from "./evaluated.ts";
import { withStarSettled } from "./star.ts";

export type RoutineFields = Omit<InitialOf<typeof acc.RoutineOp>, "sym_name" | "func_name">;

/** The op has a default level or levels by device, but not both. A directive may have both if they have one name. */
function withDefaultLevelSpelled<E>(directive: Directive<E>): Directive<E> {
  const levels = directive.clauses.filter(isLevelClause);
  const fallback = levels.find(({ devices }) => devices[0] === "none");
  if (!fallback || levels.length === 1) return directive;
  const groups = new Set<DeviceType>([...namedDevices(directive), "star"]);
  const devices = [...groups].filter((device) => !levels.some((level) => level.devices.includes(device)));
  return { ...directive, clauses: directive.clauses.map((each) => (each === fallback ? { ...each, devices } : each)) };
}

type Add = (device: DeviceType) => void;

/** `symbolOf` gives the symbol of a procedure that `bind` names. */
export function routineFields<E>(directive: Directive<E>, symbolOf: (procedure: E) => string): RoutineFields {
  const fields: Record<string, unknown> = {};
  const levels = new Map<string, DeviceType[]>();
  const level =
    (name: string): Add =>
    (device) => {
      append(levels, name, device);
      fields[name] = levels.get(name);
    };
  const valued =
    (name: string, value: unknown): Add =>
    (device) =>
      acc.addForDevice(fields, name, value, device);
  const adders: Record<KeyOf<"routine">, (argument: Argument<E> | undefined) => Add> = {
    gang: (dim) => (dim?.operand ? valued("gangDim", dim.operand.constant) : level("gang")),
    worker: () => level("worker"),
    vector: () => level("vector"),
    seq: () => level("seq"),
    bind: (name) =>
      name?.operand ? valued("bindIdName", symbolOf(name.operand.expr)) : valued("bindStrName", name?.word),
    nohost: () => () => Object.assign(fields, { nohost: true }),
  };
  const byName: Partial<Record<ClauseName, (argument: Argument<E> | undefined) => Add>> = adders;
  for (const { name, devices, arguments: given } of withStarSettled(withDefaultLevelSpelled(directive)).clauses) {
    for (const device of devices) byName[name]?.(given.at(0))(device);
  }
  return fields;
}

export function implicitRoutineFields(level: Level): RoutineFields {
  const dimension = level > GANG ? gangDimension(level) : undefined;
  if (dimension) return { implicit: true, gangDim: [dimension], gangDimDeviceType: ["none"] };
  return { implicit: true, [levelName(level)]: ["none"] };
}
