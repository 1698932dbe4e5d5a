/** The `routine` directive. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import type { InitialOf } from "../../ir/definition.ts";
import { namedDevices } from "../devices.ts";
import { GANG, gangDimension, isLevelClause, levelName, type Level } from "../levels.ts";
import type { Directive } from "../model.ts";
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

/** `symbolOf` gives the symbol of a procedure that `bind` names. */
export function routineFields<E>(directive: Directive<E>, symbolOf: (procedure: E) => string): RoutineFields {
  const fields: Record<string, unknown> = {};
  const addLevel = (level: string, device: DeviceType): void => {
    fields[level] = [...((fields[level] as DeviceType[] | undefined) ?? []), device];
  };
  for (const { name, devices, arguments: given } of withStarSettled(withDefaultLevelSpelled(directive)).clauses) {
    const [argument] = given;
    for (const device of name === "device_type" ? [] : devices) {
      if (name === "nohost") fields.nohost = true;
      else if (given.length === 0) addLevel(name, device);
      else if (name === "gang") acc.addForDevice(fields, "gangDim", argument.operand!.constant, device);
      else if (argument.word !== undefined) acc.addForDevice(fields, "bindStrName", argument.word, device);
      else acc.addForDevice(fields, "bindIdName", symbolOf(argument.operand!.expr), device);
    }
  }
  return fields;
}

export function implicitRoutineFields(level: Level): RoutineFields {
  if (level > GANG) return { implicit: true, gangDim: [gangDimension(level)!], gangDimDeviceType: ["none"] };
  return { implicit: true, [levelName(level)]: ["none"] };
}
