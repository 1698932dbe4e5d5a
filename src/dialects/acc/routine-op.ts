/** The `routine` directive. */
import { IntegerAttr, StringAttr, SymbolRefAttr } from "../../ir/attributes.ts";
import { defineOp, optional, type CustomSyntax, type Fields } from "../../ir/definition.ts";
import { listIn } from "../../ir/fields.ts";
import { quote, symbolName } from "../../ir/literals.ts";
import type { Operation } from "../../ir/operation.ts";
import { arrayOf, flag, int64, string, symbol, symbolDefinition, symbolPath } from "../../ir/properties.ts";
import type { DeviceType } from "./attributes.ts";
import { anyOrder, own } from "./clauses.ts";
import {
  deviceList,
  devicesOfKeyword,
  isForLlvm22,
  isDefaultOnly,
  parseDevices,
  parseDeviceSuffix,
  printDevices,
  printDeviceSuffix,
} from "./per-device.ts";
import { routine } from "./rules/symbols.ts";

/** The attribute that joins a function to its `acc.routine` ops with a `RoutineInfoAttr`. */
export const ROUTINE_INFO = "acc.routine_info";
/** The attribute that holds a `SpecializedRoutineAttr`. */
export const SPECIALIZED_ROUTINE = "acc.specialized_routine";

export function isSpecializedRoutine(op: Operation): boolean {
  return op.attributes?.has(SPECIALIZED_ROUTINE) ?? false;
}

/** Adds a value and its device to a property and to the one beside it, whose name ends in `DeviceType`. */
export function addForDevice(fields: Partial<Fields>, name: string, value: unknown, device: DeviceType): void {
  const devices = `${name}DeviceType`;
  Object.assign(fields, { [name]: [...listIn(fields, name), value], [devices]: [...listIn(fields, devices), device] });
}

/** Returns the values of such a property, each with its device. */
export function withDevices<T>(fields: Fields, name: string): { value: T; device: DeviceType }[] {
  const devices = listIn<DeviceType>(fields, `${name}DeviceType`);
  return listIn<T>(fields, name).map((value, position) => ({ value, device: devices[position] }));
}

const bind: CustomSyntax<Fields> = {
  fields: ["bindIdName", "bindStrName", "bindIdNameDeviceType", "bindStrNameDeviceType"],
  print({ fields }, printer) {
    const names = (field: string, spell: (name: string) => string): string[] =>
      withDevices<string>(fields, field).map(({ value, device }) => spell(value) + printDeviceSuffix(device, printer));
    return `(${[...names("bindIdName", symbolName), ...names("bindStrName", quote)].join(", ")})`;
  },
  parse(parser, { fields }) {
    Object.assign(fields, { bindIdName: [], bindStrName: [], bindIdNameDeviceType: [], bindStrNameDeviceType: [] });
    parser.delimited("(", ")", () => {
      const target = parser.attribute();
      const name = target.as(StringAttr) ?? target.as(SymbolRefAttr)?.[0] ?? parser.fail("expected a symbol or string");
      addForDevice(fields, target.as(SymbolRefAttr) ? "bindIdName" : "bindStrName", name, parseDeviceSuffix(parser));
    });
  },
};

const gang: CustomSyntax<Fields> = {
  fields: ["gang", "gangDim", "gangDimDeviceType"],
  // LLVM 22 cannot read a list of devices that no `dim` follows.
  unshown(fields, op, syntax) {
    if (!isForLlvm22(op, syntax)) return undefined;
    const bare = listIn<DeviceType>(fields, "gang");
    return bare.length > 0 && !isDefaultOnly(bare) && listIn(fields, "gangDim").length === 0 ? "gang" : undefined;
  },
  print({ fields }, printer) {
    const bare = listIn<DeviceType>(fields, "gang");
    const dims = withDevices<number>(fields, "gangDim").map(
      ({ value, device }) => `dim: ${value} : i64${printDeviceSuffix(device, printer)}`,
    );
    if (dims.length === 0 && isDefaultOnly(bare)) return "";
    return `(${(bare.length > 0 ? [printDevices(bare, printer), ...dims] : dims).join(", ")})`;
  },
  parse(parser, { fields }) {
    if (!parser.at("(")) return void Object.assign(fields, { gang: ["none"] });
    Object.assign(fields, { gang: [] });
    parser.delimited("(", ")", () => {
      if (parser.at("[")) return void Object.assign(fields, { gang: parseDevices(parser) });
      parser.expect("dim");
      parser.expect(":");
      const dim = parser.attribute().as(IntegerAttr) ?? parser.fail("expected an integer");
      addForDevice(fields, "gangDim", Number(dim.value), parseDeviceSuffix(parser));
    });
  },
};

const CLAUSES = anyOrder(...["bind", "gang", "worker", "vector", "seq"].map(own), "nohost$nohost", "implicit$implicit");

export const RoutineOp = defineOp("acc.routine", {
  summary: "The `routine` directive.",
  verify: routine,
  properties: {
    sym_name: symbolDefinition,
    func_name: symbolPath,
    bindIdName: optional(arrayOf(symbol)),
    bindStrName: optional(arrayOf(string)),
    bindIdNameDeviceType: deviceList,
    bindStrNameDeviceType: deviceList,
    worker: deviceList,
    vector: deviceList,
    seq: deviceList,
    nohost: flag,
    implicit: flag,
    gang: deviceList,
    gangDim: optional(arrayOf(int64)),
    gangDimDeviceType: deviceList,
  },
  format: `$sym_name func($func_name) ${CLAUSES} attr-dict-with-keyword`,
  custom: {
    bind,
    gang,
    worker: devicesOfKeyword("worker"),
    vector: devicesOfKeyword("vector"),
    seq: devicesOfKeyword("seq"),
  },
});
